#pragma once

#include "ir/function.hpp"

namespace relane::ir {

/// What the row of its operation says that `inst` gives.
inline Type result_type(const Function& function, const Inst& inst) {
  const ResultRule rule = info(inst.op).result;
  if (rule == ResultRule::Given) return inst.type;
  if (rule < ResultRule::First) return {static_cast<Scalar>(rule)};
  return function[inst.args[rule == ResultRule::First ? 0 : 1]].type;
}

}  // namespace relane::ir
