// An f32 denormal is a normal f64, and an f64 is so much longer that rounding twice does no harm.
#include "ir/float_math.hpp"
#include "ir/rewriter.hpp"
#include "passes/lower_for_host.hpp"

namespace relane::passes {

using ir::Builder;
using ir::FloatMath;
using ir::Op;
using ir::Value;

namespace {

class DenormalLowering {
 public:
  explicit DenormalLowering(Builder& builder)
      : b_(builder), single_(builder, ir::kB32), double_(builder, ir::kB64) {}

  Value lower(ir::Inst inst) {
    const auto [x, y, z, w] = inst.args;
    switch (inst.op) {
      case Op::FloatToDouble: return widened(x);
      case Op::DoubleToFloat: return narrowed(x);
      case Op::FMin: return ranked(x, y, x, y);
      case Op::FMax: return ranked(x, y, y, x);
      default: break;
    }
    inst.flags &= static_cast<u8>(~ir::kKeepDenormals);
    for (Value& operand : inst.args) {
      if (operand) operand = widened(operand);
    }
    if (inst.op == Op::Fma) {
      const Value product = double_.mul(inst.args[0], inst.args[1]);
      return narrowed(double_.add_rounding_to_odd(product, inst.args[2]));
    }
    const Value result = b_.make(inst);
    return has(inst.op, ir::kGivesFloat) ? narrowed(result) : result;
  }

 private:
  Value widened(Value x) {
    const Value steps = double_.from_unsigned(b_.field(x, 0, ir::kF32.fraction_bits));
    const Value tiny = double_.signed_like(double_.mul(steps, 0x1p-149), x);
    const Value normal = b_.op(Op::FloatToDouble, x);
    return b_.select(b_.eq(single_.biased_exponent(x), 0), tiny, normal);
  }

  Value narrowed(Value x) {
    const Value size = double_.abs(x);
    // Adding 2^52 leaves the nearest whole number in the low bits.
    const Value steps = double_.add(double_.mul(size, 0x1p149), double_.constant(0x1p52));
    const Value tiny = single_.signed_like(b_.low(steps), double_.top(x));
    const Value normal = b_.op(Op::DoubleToFloat, x);
    return b_.select(double_.less(size, 0x1p-126), tiny, normal);
  }

  /// Compares bits, so that it needs no f64.
  Value ranked(Value x, Value y, Value if_less, Value otherwise) {
    const auto rank = [&](Value v) { return b_.bit_xor(v, b_.shr(b_.sar(v, 31), 1)); };
    const Value x_rank = rank(x);
    const Value chosen = b_.select(b_.op(Op::LtS, x_rank, rank(y)), if_less, otherwise);
    const Value unless_y_is_nan = b_.select(single_.is_nan(y), x, chosen);
    return b_.select(single_.is_nan(x), y, unless_y_is_nan);
  }

  Builder& b_;
  FloatMath single_;
  FloatMath double_;
};

}  // namespace

ir::Function lower_denormals(const ir::Function& function) {
  ir::Rewriter rewriter(function);
  Builder& b = rewriter.builder();
  DenormalLowering lowering(b);
  return rewriter.run([&](Value old, const ir::Inst& inst) {
    return (inst.flags & ir::kKeepDenormals) != 0 ? lowering.lower(inst) : rewriter.keep(old, inst);
  });
}

}  // namespace relane::passes
