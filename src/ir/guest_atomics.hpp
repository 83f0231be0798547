#pragma once

#include "ir/access.hpp"
#include "isa/opcodes.hpp"

namespace relane::ir {

/// Every one but ConditionalSwap has a twin.
AtomicOp atomic_of(isa::AtomicOp op);

}  // namespace relane::ir
