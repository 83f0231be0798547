#include "ir/stage.hpp"
#include "ir/fold/fold.hpp"

namespace relane::ir {

Value fold_interpolation(Builder& b, const Inst& inst) {
  const Inst& first = b[inst.args[0]];
  if (first.op != Op::InterpolateI || first.imm != inst.imm) return {};
  const Inst& i = b[first.args[0]];
  const Inst& j = b[inst.args[1]];
  if (i.op != Op::Barycentric || j.op != Op::Barycentric) return {};

  Varying weights = Varying::unpack(i.imm);
  if (weights.vertex != 1) return {};
  weights.vertex = 2;
  if (weights.pack() != j.imm) return {};

  Varying input = Varying::unpack(inst.imm);
  input.interpolation = weights.interpolation;
  input.at = weights.at;
  return b.op_imm(Op::LoadInput, input.pack());
}

}  // namespace relane::ir
