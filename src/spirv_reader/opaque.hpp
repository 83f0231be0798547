// Variables that are images and samplers, and where descriptors lie in shared registers.
#pragma once

#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {

Entry opaque_variable(Context& c, const Instruction& inst, Id pointee);
/// Applies one index of an access chain.
void step_in_descriptors(Context& c, Entry& pointer, Value index);
Values load_opaque(Context& c, const Entry& pointer);
/// The number of the first shared register of the descriptor that the pointer goes through.
Value descriptor_state(Context& c, const Entry& pointer, usc::Content content);

}  // namespace relane::spirv_reader
