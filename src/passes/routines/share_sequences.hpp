// Makes routines of the long sequences that a shader has many of.
//
// Requires a specialised function. A sequence is one load, store or atomic, or the arithmetic of
// one guest instruction. Those of one form become calls of one routine, so the passes that remain
// expand it once, and it is one function in the module. A shader that would be small anyway is left
// as it is.
#pragma once

#include "ir/function.hpp"
#include "relane/relane.hpp"

namespace relane::passes {

/// It shares nothing unless that saves `least_saving` instructions.
ir::Function share_sequences(ir::Function function, const Host& host, const Layout& layout,
                             u32 least_saving);

}  // namespace relane::passes
