// Outlines the long sequences that a shader has many of. A sequence is one load, store or atomic,
// or the arithmetic of one guest instruction.
//
// Requires: a specialised function.
// Guarantees: sequences that differ only in their inputs are calls of one routine, which the passes
// that remain expand once. A shader that would be small anyway is left as it is.
//
//     Load [p]; Load [q]      becomes      routine f(a) { Load [a] }; f(p); f(q)
#pragma once

#include "ir/function.hpp"
#include "relane/relane.hpp"

namespace relane::passes {

/// It shares nothing unless that saves `least_saving` instructions.
ir::Function share_sequences(ir::Function function, const Host& host, const Layout& layout,
                             u32 least_saving);

}  // namespace relane::passes
