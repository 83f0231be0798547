#include "analysis/helpers.hpp"

namespace relane::analysis {

using ir::Op;
using ir::Value;

Helpers find_helpers(const ir::Function& function, const ir::Liveness& live) {
  Helpers helpers;
  if (!function.uses(Op::IsHelper) || !function.uses(Op::Loop)) return helpers;
  u32 depth = 0;
  u32 loops = 0;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const Op op = function[value].op;
    if (live[value] == 0) continue;
    if (op == Op::IsHelper && !helpers.is_helper) helpers.is_helper = value;
    if (!has(op, ir::kControl | ir::kNeedsQuad | ir::kWithinQuad)) continue;
    if (op == Op::If || op == Op::Loop) {
      if (depth++ == 0 && helpers.stop_at == ~0U && helpers.is_helper) helpers.stop_at = value.id;
    }
    if (op == Op::EndIf || op == Op::EndLoop) --depth;
    if (op == Op::Loop) ++loops;
    if (op == Op::EndLoop) --loops;
    if (!has(op, ir::kControl)) helpers.stop_at = ~0U;
    helpers.votes_in_loop |= op == Op::QuadAny && loops != 0;
  }
  return helpers;
}

}  // namespace relane::analysis
