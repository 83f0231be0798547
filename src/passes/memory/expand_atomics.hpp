// Turns the atomics that Vulkan lacks into compare-and-swap loops.
//
// Requires: the lane or host form, since lanes leave these loops one by one.
// Guarantees: each atomic is one that Vulkan has. One on scratch, which no other lane can see, is a
// load and a store.
//
//     Atomic f      becomes      do { guess = old; old = CompareSwap guess f(guess) }
//                                while (old != guess)
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function expand_atomics(ir::Function function);

}  // namespace relane::passes
