#include "ir/fold/fold.hpp"

namespace relane::ir {

Value fold(Builder& b, const Inst& inst) {
  if (has(inst.op, kInteger)) {
    const Type operand = b.type_of(inst.args[0]);
    if (operand == kB32) return fold_integer(b, inst);
    if (operand == kBool) return fold_logic(b, inst);
    return operand == kB64 ? fold_wide(b, inst) : Value{};
  }
  if (group_of(inst.op) == Group::Core) {
    if (const Value folded = fold_structure(b, inst)) return folded;
    const bool of_pair = inst.op == Op::Pack || inst.op == Op::Low || inst.op == Op::High;
    return of_pair ? fold_wide(b, inst) : Value{};
  }
  return inst.op == Op::InterpolateJ ? fold_interpolation(b, inst) : fold_float(b, inst);
}

}  // namespace relane::ir
