// Makes one 64-bit operation again of the two that the guest has for its words. A host's compiler
// would otherwise do the low word's work twice.
//
// Requires: a host with 64-bit integers. Folding takes the words apart again, so it comes last.
// Guarantees: the same values.
//
//     Mul x y, MulHighU x y      become      Low p, High p      where p = Mul (Pack x 0) (Pack y 0)
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function rejoin_words(ir::Function function);

}  // namespace relane::passes
