// Makes a private array again of the registers that a guest's compiler indexed with ladders of
// selects, where that saves work. A host indexes such an array in one instruction.
//
// Requires: the lane form. It hides what is known of the elements' values, so it comes late.
// Guarantees: the same values, and every index in range.
//
//     Select (LtS i 1) a (Select (LtS i 2) b ...)      becomes      ArrayLoad (i clamped)
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function recover_arrays(ir::Function function);

}  // namespace relane::passes
