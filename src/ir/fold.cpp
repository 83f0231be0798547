#include "ir/fold.hpp"

namespace relane::ir {

Value fold(Builder& b, const Inst& inst) {
  if (inst.op < Op::And) {
    if (const Value folded = fold_structure(b, inst)) return folded;
    const bool of_pair = inst.op == Op::Pack || inst.op == Op::Low || inst.op == Op::High;
    return of_pair ? fold_wide(b, inst) : Value{};
  }
  if (inst.op == Op::InterpolateJ) return fold_interpolation(b, inst);
  if (inst.op > Op::Insert) return fold_float(b, inst);
  const Type operand = b.type_of(inst.args[0]);
  if (operand == kB32) return fold_integer(b, inst);
  if (operand == kBool) return fold_logic(b, inst);
  return operand == kB64 ? fold_wide(b, inst) : Value{};
}

}  // namespace relane::ir
