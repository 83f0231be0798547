// Pointers into memory with an explicit layout: buffers, push constants and device addresses.
#pragma once

#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {

Entry buffer_variable(Context& c, const Instruction& inst, Id pointee);
/// Applies one index of an access chain.
void step_in_buffer(Context& c, Entry& pointer, Value index);
Values load_buffer(Context& c, const Entry& pointer);
void store_buffer(Context& c, const Entry& pointer, const Values& values);
/// Atomics, array lengths and addresses. False for anything else.
bool read_buffer_instruction(Context& c, const Instruction& inst);

}  // namespace relane::spirv_reader
