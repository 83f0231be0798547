#include "passes/floats/keep_denormals.hpp"

#include <cmath>

#include "ir/denormals.hpp"
#include "ir/float_math.hpp"
#include "passes/floats/fma_by_parts.hpp"

namespace relane::passes {

using ir::Builder;
using ir::FloatMath;
using ir::Op;
using ir::Value;

namespace {

/// The host's own operation serves unless a denormal is near, which is rare enough for a branch.
class DenormalKeeper {
 public:
  DenormalKeeper(Builder& builder, const ir::Inst& inst, const Host& host)
      : b_(builder), inst_(inst), host_(host), math_(builder, builder.type_of(inst.args[0])) {}

  Value result() {
    const auto [x, y, z, w] = inst_.args;
    switch (inst_.op) {
      case Op::FNeg: return math_.with_top(x, b_.bit_xor(math_.top(x), kSign));
      case Op::FAbs: return math_.with_top(x, b_.bit_and(math_.top(x), ~kSign));
      case Op::Floor:
      case Op::Ceil: return on_host(as_tiny_normal(x));
      case Op::Saturate: {
        const Value positive = b_.below(math_.top(x), kSign);
        const Value stays = b_.bit_and(positive, is_denormal(x));
        return b_.select(stays, x, on_host(x));
      }
      case Op::FEq:
      case Op::FNe:
      case Op::FLt:
      case Op::FLe: return comparison(x, y);
      case Op::FMin:
      case Op::FMax: return extreme(x, y);
      case Op::FAdd:
      case Op::FSub: return sum(x, y);
      case Op::FMul:
      case Op::Fma: return product(x, y, z);
      case Op::FDiv: return quotient(x, y);
      case Op::Sqrt:
      case Op::Rsq: return root(x);
      case Op::FloatToDouble: return widened(x);
      case Op::DoubleToFloat: return narrowed(x);
      default: return b_.make(without_request(inst_));
    }
  }

 private:
  static constexpr u32 kSign = 1U << 31;

  Value on_host(Value x, Value y = {}, Value z = {}) const {
    ir::Inst inst = without_request(inst_);
    inst.args = {x, y, z};
    return b_.make(inst);
  }

  template <typename Make>
  Value unless(Value is_rare, Value usual, const Make& make_rare) const {
    if (is_rare == Builder::kFalse) return usual;
    if (is_rare == Builder::kTrue) return make_rare();
    b_.begin_if(is_rare);
    const Value rare = make_rare();
    b_.end_if();
    return b_.phi(rare, usual);
  }

  Value is_denormal(Value x) const { return x ? passes::is_denormal(b_, x) : Builder::kFalse; }
  Value has_exponent_below(Value x, i32 limit) const {
    const Value field = b_.bit_and(math_.top(x), math_.format().infinity());
    return b_.below(field, static_cast<u32>(limit) << math_.format().fraction_bits);
  }
  Value as_tiny_normal(Value x) const {
    const Value normal = b_.bit_or(math_.top(x), math_.format().smallest_normal());
    return b_.select(is_denormal(x), math_.with_top(x, normal), x);
  }

  /// As a signed integer, in the order of the floats, with -0 just below +0.
  Value rank(Value x) const {
    const Value negative = b_.sar(math_.top(x), 31);
    const Value top = b_.bit_xor(math_.top(x), b_.shr(negative, 1));
    return math_.wide() ? b_.pack(b_.bit_xor(b_.low(x), negative), top) : top;
  }

  Value comparison(Value x, Value y) const {
    if (ir::dwarfs_denormals(b_.function(), x)) return on_host(x, as_tiny_normal(y));
    if (ir::dwarfs_denormals(b_.function(), y)) return on_host(as_tiny_normal(x), y);
    const Value x_is_tiny = has_exponent_below(x, 1);
    const Value both_tiny = b_.bit_and(x_is_tiny, has_exponent_below(y, 1));
    const Value first = b_.select(both_tiny, math_.in_smallest_normals(x), x);
    return on_host(first, b_.select(both_tiny, math_.in_smallest_normals(y), y));
  }

  Value extreme(Value x, Value y) const {
    const Value x_rank = rank(x);
    const Value less = b_.op(Op::LtS, x_rank, rank(y));
    const Value chosen = inst_.op == Op::FMin ? b_.select(less, x, y) : b_.select(less, y, x);
    const Value unless_y_is_nan = b_.select(math_.is_nan(y), x, chosen);
    return b_.select(math_.is_nan(x), y, unless_y_is_nan);
  }

  /// Beside a larger number a denormal is lost in rounding, and cancelling can't make one.
  Value sum(Value x, Value y) const {
    const i32 near = math_.precision() + 3;
    const Value x_is_near = has_exponent_below(x, near);
    const Value both_near = b_.bit_and(x_is_near, has_exponent_below(y, near));
    return unless(both_near, on_host(x, y), [&] {
      const Value first = math_.in_smallest_normals(x);
      return math_.from_smallest_normals(on_host(first, math_.in_smallest_normals(y)));
    });
  }

  Value product(Value x, Value y, Value z) const {
    const auto exactly = [&] {
      if (math_.wide() || !host_.features.has(Feature::Float64)) {
        ir::Inst fused = inst_;
        fused.args[2] = z ? z : math_.constant(-0.0);
        return fma_by_parts(b_, fused);
      }
      // An f32 denormal is a normal f64, in which a product is exact.
      const Value wide_x = widened(x);
      const Value wide_y = widened(y);
      return narrowed(z ? fma_of_widened(b_, wide_x, wide_y, widened(z))
                        : FloatMath(b_, ir::kB64).mul(wide_x, wide_y));
    };
    if (z && !host_.features.has(Feature::FusedMultiplyAdd)) return exactly();
    const Value usual = on_host(x, y, z);
    Value is_rare = has_exponent_below(usual, 1);
    for (const Value operand : {x, y, z}) is_rare = b_.bit_or(is_rare, is_denormal(operand));
    return unless(is_rare, usual, exactly);
  }

  Value quotient(Value x, Value y) const {
    const FloatMath::Parts top = math_.split(x);
    const FloatMath::Parts bottom = math_.split(y);
    const Value simple_x = b_.select(math_.is_ordinary(x), top.fraction, x);
    const Value simple = on_host(simple_x, b_.select(math_.is_ordinary(y), bottom.fraction, y));
    return math_.scale_by_bits(simple, b_.sub(top.exponent, bottom.exponent));
  }

  Value root(Value x) const {
    const Value tiny = is_denormal(x);
    const Value result = on_host(b_.select(tiny, math_.in_smallest_normals(x), x));
    const i32 half = (math_.format().bias() - 1) / 2;
    const double factor = std::ldexp(1.0, inst_.op == Op::Sqrt ? -half : half);
    return b_.select(tiny, math_.mul(result, factor), result);
  }

  Value widened(Value x) const {
    const FloatMath single(b_, ir::kB32);
    const FloatMath wide(b_, ir::kB64);
    const Value normal = b_.op(Op::FloatToDouble, x);
    if (ir::is_never_denormal(b_.function(), x)) return normal;
    const Value units = wide.from_unsigned(b_.field(x, 0, ir::kF32.fraction_bits));
    const Value tiny = wide.signed_like(wide.mul(units, 0x1p-149), x);
    return b_.select(b_.eq(single.biased_exponent(x), 0), tiny, normal);
  }

  Value narrowed(Value x) const {
    const FloatMath single(b_, ir::kB32);
    const FloatMath wide(b_, ir::kB64);
    const Value size = wide.abs(x);
    // Adding 2^52 leaves the nearest whole number in the low bits.
    const Value units = wide.add(wide.mul(size, 0x1p149), wide.constant(0x1p52));
    const Value tiny = single.signed_like(b_.low(units), wide.top(x));
    const Value normal = b_.op(Op::DoubleToFloat, x);
    return b_.select(wide.less(size, 0x1p-126), tiny, normal);
  }

  Builder& b_;
  const ir::Inst& inst_;
  const Host& host_;
  FloatMath math_;
};

}  // namespace

Value with_denormals_kept(Builder& b, const ir::Inst& inst, const Host& host) {
  return DenormalKeeper(b, inst, host).result();
}

Value is_denormal(Builder& b, Value x) {
  if (ir::is_never_denormal(b.function(), x)) return Builder::kFalse;
  const FloatMath math(b, b.type_of(x));
  const Value doubled = b.shl(math.summary(x), 1);
  return b.below(b.add(doubled, ~0U), 2 * math.format().smallest_normal() - 1);
}

}  // namespace relane::passes
