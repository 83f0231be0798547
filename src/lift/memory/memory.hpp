#pragma once

#include "ir/access.hpp"
#include "ir/guest_atomics.hpp"
#include "isa/instruction.hpp"
#include "lift/context.hpp"

namespace relane::lift {

/// A scalar, buffer, flat, global or scratch load, store or atomic.
void lift_memory(Context& context, const isa::Instruction& instruction);
void lift_scalar_memory(Context& context, const isa::Instruction& instruction);
/// Any hint. Only those that invalidate a cache have an effect.
void lift_cache_control(Context& context, const isa::Instruction& instruction);

/// The IR's float atomics flush denormals by the MODE of the launch. Under any other, this gives
/// an atomic's `data` a proviso.
ir::Value under_launch_mode(Context& context, const isa::Instruction& instruction, ir::Value data);

/// A store's dwords, or an atomic's one or two values, as a vector.
ir::Value read_memory_data(Context& context, const isa::Instruction& instruction);
/// The four dwords of a V#.
ir::Value read_buffer_descriptor(Context& context, const isa::Instruction& instruction);

}  // namespace relane::lift
