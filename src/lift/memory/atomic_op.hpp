#pragma once

#include "ir/access.hpp"
#include "isa/opcodes.hpp"

namespace relane::lift {

/// Every one but ConditionalSwap has a twin.
ir::AtomicOp atomic_in_ir(isa::AtomicOp op);

}  // namespace relane::lift
