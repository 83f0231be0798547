#pragma once

#include "ir/function.hpp"

namespace relane::ir {

/// What the row of its operation says that `inst` gives.
inline Type result_type(const Function& function, const Inst& inst) {
  const ResultRule rule = result_rule(inst.op);
  if (rule == ResultRule::First) return function[inst.args[0]].type;
  if (rule == ResultRule::Given) return inst.type;
  return rule == ResultRule::Second ? function[inst.args[1]].type : Type{static_cast<Scalar>(rule)};
}

}  // namespace relane::ir
