// Loops whose end depends on memory that others may write, and which yet wait for nobody.
#pragma once

#include "analysis/truth.hpp"

namespace relane::passes {

/// Whether `access` is a compare-and-swap that `loop` repeats only after it has failed, and with
/// what it found. The loop then ends as soon as the others leave that address alone.
bool is_retried_swap(const ir::Function& function, analysis::Truth& truth, ir::Value loop,
                     ir::Value access);

/// Whether `access` moves on by a few bytes in every trip of `loop`, as a search does.
bool moves_on(const ir::Function& function, analysis::Truth& truth, ir::Value loop,
              ir::Value access);

}  // namespace relane::passes
