// Splits integer operations on B64 into operations on its halves, for a host without Int64.
//
// Requires: any function. It follows the passes that make 64-bit arithmetic.
// Guarantees: no integer arithmetic, shift or comparison takes a B64.
//
//     Xor x y      becomes      Pack (Xor (Low x) (Low y)) (Xor (High x) (High y))
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function lower_int64(const ir::Function& function);

}  // namespace relane::passes
