#pragma once

#include "ir/function.hpp"

namespace relane::ir {

/// What the row of its operation says that `inst` gives.
inline Type result_type(const Function& function, const Inst& inst) {
  switch (info(inst.op).result) {
    case ResultRule::Void: return kVoid;
    case ResultRule::Bool: return kBool;
    case ResultRule::B32: return kB32;
    case ResultRule::B64: return kB64;
    case ResultRule::First: return function[inst.args[0]].type;
    case ResultRule::Second: return function[inst.args[1]].type;
    case ResultRule::Given: break;
  }
  return inst.type;
}

}  // namespace relane::ir
