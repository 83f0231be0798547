#pragma once

#include "isa/launch/launch.hpp"
#include "isa/opcodes.hpp"
#include "support/bits.hpp"

namespace relane::interp {

/// What an atomic of `width` bits leaves in memory. A compare-swap stores `data` if memory equals
/// `other`; for a mask-or, `data` is the mask.
u64 atomic_result(isa::AtomicOp op, u32 width, u64 old, u64 data, u64 other, isa::Mode mode);

}  // namespace relane::interp
