// Pointers into memory with a layout: buffers, push constants, device addresses, and shared and
// scratch memory.
#pragma once

#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {

Entry buffer_variable(Context& c, const Instruction& inst, Id pointee);
Entry packed_variable(Context& c, const Instruction& inst, Id pointee, ir::Space space);
/// Applies the first index of an OpPtrAccessChain.
void step_over_elements(Context& c, Entry& pointer, Value index);
/// Applies one index of an access chain.
void step_in_buffer(Context& c, Entry& pointer, Value index);
Values load_buffer(Context& c, const Entry& pointer);
void store_buffer(Context& c, const Entry& pointer, const Values& values);
/// Atomics, array lengths and addresses. False for anything else.
bool read_buffer_instruction(Context& c, const Instruction& inst);

}  // namespace relane::spirv_reader
