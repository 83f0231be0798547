// About how many instructions an instruction becomes in the passes that remain. Only the choice of
// what to share or to loop over rests on these figures, never a result.
#pragma once

#include "ir/function.hpp"
#include "ir/known_bits/alignment.hpp"
#include "relane/relane.hpp"

namespace relane::passes {

/// Of arithmetic, once it has been lowered for `host`.
u32 expected_size_of_arithmetic(const ir::Inst& inst, const Host& host);

/// Of a load, store or atomic whose address has `alignment`, once it is legal and confined.
u32 expected_size_of_access(const ir::Function& function, const ir::Inst& inst,
                            ir::Alignment alignment, const Host& host, const Layout& layout);

}  // namespace relane::passes
