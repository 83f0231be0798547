#pragma once

#include "ir/builder.hpp"

namespace relane::passes {

/// The product of the first two operands of `inst` plus the third,
/// rounded once. It needs only multiplies and adds, and takes about 150 instructions.
ir::Value fma_by_parts(ir::Builder& b, const ir::Inst& inst);

/// x * y + z for three f32s that have been widened, as an f64 that rounds to the right f32.
ir::Value fma_of_widened(ir::Builder& b, ir::Value x, ir::Value y, ir::Value z);

}  // namespace relane::passes
