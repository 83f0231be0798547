#include "ir/rewriter.hpp"
#include "support/work.hpp"
#include "usc/passes.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Value;

/// Interpolation is affine in the weights. So if both weights come from the launch's by one sum
/// whose factors add up to 1, the result is that sum over the varying.
class WeightFollower {
 public:
  WeightFollower(ir::Builder& builder, ir::Varying varying, bool has_whole_quads)
      : b_(builder), varying_(varying), has_whole_quads_(has_whole_quads) {}

  Value interpolate(Value i, Value j) {
    const Sum sum = follow(i, j, 0);
    return sum.total == 1 ? sum.value : Value{};
  }

 private:
  struct Sum {
    /// None if the two weights are not one sum.
    Value value;
    /// Of its factors.
    int total = 0;
  };

  Sum follow(Value i, Value j, u32 depth) {
    constexpr u32 kMostDepth = 12;
    WorkBudget::spend(16);
    const ir::Inst left = b_[i];
    const ir::Inst right = b_[j];
    if (left.op != right.op || depth > kMostDepth) return {};
    if (left.op == Op::Barycentric) return at_launch(left.imm, right.imm);
    const auto operand = [&](u32 n) { return follow(left.args[n], right.args[n], depth + 1); };
    switch (left.op) {
      case Op::QuadRead:
      case Op::QuadSwap: {
        const Sum read = left.imm == right.imm && has_whole_quads_ ? operand(0) : Sum{};
        return read.value ? Sum{b_.op_imm(left.op, left.imm, read.value), read.total} : Sum{};
      }
      case Op::FAdd:
      case Op::FSub: return combined(left.op, operand(0), operand(1));
      case Op::FMul: return product(left, right, depth);
      case Op::Fma:
      case Op::FMad: return combined(Op::FAdd, product(left, right, depth), operand(2));
      // The weights are no denormals, and to flush the varying would change it.
      case Op::FlushDenormal: return operand(0);
      case Op::FNeg: {
        const Sum negated = operand(0);
        return negated.value ? Sum{b_.op(Op::FNeg, negated.value), -negated.total} : Sum{};
      }
      default: return {};
    }
  }

  Sum at_launch(u32 i, u32 j) {
    auto weight = ir::Varying::unpack(i);
    if (weight.vertex != 1) return {};
    weight.vertex = 2;
    if (weight.pack() != j) return {};
    const ir::Varying input{varying_.location, varying_.component, 0, weight.interpolation,
                            weight.at};
    return {b_.op_imm(Op::LoadInput, input.pack()), 1};
  }

  Sum combined(Op op, Sum x, Sum y) {
    if (!x.value || !y.value) return {};
    return {b_.op(op, x.value, y.value), op == Op::FAdd ? x.total + y.total : x.total - y.total};
  }

  /// Only a difference may be scaled, by a factor that both weights share.
  Sum product(const ir::Inst& left, const ir::Inst& right, u32 depth) {
    for (u32 sides = 0; sides < 4; ++sides) {
      const Value factor = left.args[sides % 2];
      if (factor != right.args[sides / 2]) continue;
      const Sum scaled = follow(left.args[1 - sides % 2], right.args[1 - sides / 2], depth + 1);
      if (!scaled.value || scaled.total != 0) return {};
      return {b_.op(Op::FMul, scaled.value, factor)};
    }
    return {};
  }

  ir::Builder& b_;
  ir::Varying varying_;
  bool has_whole_quads_;
};

}  // namespace

ir::Function interpolate_without_weights(ir::Function function) {
  if (!function.uses(Op::InterpolateJ)) return function;
  ir::ValueMap<u8> is_in_region(function);
  u32 depth = 0;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const Op op = function[value].op;
    if (op == Op::If || op == Op::Loop) ++depth;
    if (op == Op::EndIf || op == Op::EndLoop) --depth;
    is_in_region[value] = depth != 0;
  }
  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  return ir::simplify(rewriter.run([&](Value old, const ir::Inst& inst) {
    const ir::Inst first = b[inst.args[0]];
    if (inst.op != Op::InterpolateJ || first.op != Op::InterpolateI || first.imm != inst.imm) {
      return b.make(inst);
    }
    const bool has_whole_quads = function.header.form == ir::Form::Wave || is_in_region[old] == 0;
    const Value value = WeightFollower(b, ir::Varying::unpack(inst.imm), has_whole_quads)
                            .interpolate(first.args[0], inst.args[1]);
    return value ? value : b.make(inst);
  }));
}

}  // namespace relane::usc
