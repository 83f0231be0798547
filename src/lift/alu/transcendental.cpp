// Functions that the guest only approximates, to about 1 ULP. The host's own exp2, log2 and sin are
// as fast as a shader expects, but Vulkan lets them be far worse than a maths library counts on. So
// in IEEE mode, which is how compute kernels run, and under the strict policy they are series.
#include <array>
#include <bit>
#include <numbers>

#include "ir/turns.hpp"
#include "lift/alu/alu.hpp"
#include "lift/alu/float_range.hpp"
#include "lift/alu/float_unit.hpp"

namespace relane::lift {

using ir::Builder;
using ir::FloatMath;
using ir::Op;
using ir::Value;
using isa::Opcode;

namespace {

/// The coefficients start with the constant term.
template <size_t kTerms>
Value polynomial(const FloatMath& math, Value x, const std::array<double, kTerms>& terms) {
  Value sum = math.constant(terms.back());
  for (size_t i = kTerms - 1; i-- > 0;) sum = math.mul_add(sum, x, math.constant(terms[i]));
  return sum;
}

/// A result below the normal numbers comes out as some denormal, which the caller flushes.
Value series_exp2(const FloatMath& math, Builder& b, Value x) {
  // The minimax polynomial for a relative error within a half of zero, where that is 2e-9.
  constexpr std::array kTerms{1.0,           0.693147203,   0.240226479,   0.0555033247,
                              0.00961843736, 0.00133988746, 0.000153533621};
  const Value bounded = math.clamp(x, -127, 128);
  const Value whole = math.op(Op::RoundEven, bounded);
  const Value power = polynomial(math, math.sub(bounded, whole), kTerms);
  // Adding 1.5 * 2^23 leaves a whole number in the low bits, quicker than a conversion would.
  const Value exponent = b.shl(math.add(whole, math.constant(0x1.8p23)), ir::kF32.fraction_bits);
  return b.select(math.is_nan(x), x, b.add(power, exponent));
}

/// With x as 2^k * (1 + f) and s as f / (2 + f), ln(1 + f) is f - s * (f - r), where r is
/// 2 s^2 / 3 + 2 s^4 / 5 and so on. The rest keeps the leading bits exact until the last addition.
Value series_log2(const FloatMath& math, Builder& b, Value x) {
  constexpr u32 kRootHalf = std::bit_cast<u32>(std::numbers::sqrt2_v<float> / 2);
  const Value k = b.sar(b.add(x, 0 - kRootHalf), ir::kF32.fraction_bits);
  const Value mantissa = b.sub(x, b.shl(k, ir::kF32.fraction_bits));
  const Value f = math.sub(mantissa, math.constant(1));
  const Value s = math.op(Op::FDiv, f, math.add(f, math.constant(2)));
  const Value square = math.mul(s, s);
  const Value r =
      math.mul(square, polynomial(math, square, std::array{2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9}));
  const Value shortfall = math.mul(s, math.sub(f, r));

  constexpr double kShortLog2e = 1.4375;
  const Value head = b.bit_and(math.sub(f, shortfall), ~low_mask(12));
  const Value tail = math.sub(math.sub(f, head), shortfall);
  const Value scaled_tail = math.mul(tail, std::numbers::log2e);
  const Value rest =
      math.mul_add(head, math.constant(std::numbers::log2e - kShortLog2e), scaled_tail);
  const Value fraction = math.mul_add(head, math.constant(kShortLog2e), rest);
  const Value result = math.add(fraction, math.from_signed(k));

  const u32 smallest = ir::kF32.smallest_normal();
  const Value normal = b.below(b.add(x, 0 - smallest), ir::kF32.infinity() - smallest);
  const Value negative = math.less(x, 0);
  const Value unbounded = b.select(negative, math.nan(), x);
  const Value zero = b.eq(math.biased_exponent(x), 0);
  return b.select(normal, result, b.select(zero, math.neg(math.infinity()), unbounded));
}

/// The sine of at most a quarter of a turn.
Value series_sine(const FloatMath& math, Value turns) {
  // The minimax polynomial for a relative error, which is 5e-9. Of its first term 4 is added apart
  // and exactly, so that the rounded part is the smaller.
  constexpr std::array kTerms{6.283185274 - 4, -41.34167748, 81.60223144, -76.5749962, 39.71094549};
  const Value rest = math.mul(turns, polynomial(math, math.mul(turns, turns), kTerms));
  return math.add(rest, math.mul(turns, 4));
}

class Transcendental {
 public:
  /// Of the f32 functions, only sine and cosine know denormals.
  explicit Transcendental(Operands& operands, bool knows_denormals = false)
      : unit_(operands, operands.instruction.dst.type,
              operands.instruction.dst.type == isa::Type::F32 && !knows_denormals
                  ? Denormals::Flushed
                  : Denormals::AsModeSays),
        b_(operands.b),
        x_(unit_.source(0)) {}

  /// What becomes of an infinite result.
  enum class Infinity : u8 { Kept, Largest, Zero };

  Value reciprocal(Infinity infinity = Infinity::Kept) {
    // Integer division goes wrong if its first estimate is too large.
    const bool divides_integers = unit_.operands.instruction.opcode == Opcode::v_rcp_iflag_f32 ||
                                  (!unit_.wide() && comes_from_integers());
    return finish(
        divides_integers ? unit_.op(Op::RcpTight, x_) : unit_.op(Op::FDiv, unit_.constant(1), x_),
        infinity);
  }
  Value reciprocal_root(Infinity infinity = Infinity::Kept) {
    const Value result = unit_.op(Op::Rsq, x_);
    // NVIDIA's takes a NaN whose payload is all in the low word for infinity.
    return finish(unit_.wide() ? b_.select(unit_.is_nan(x_), x_, result) : result, infinity);
  }
  Value root() { return finish(unit_.op(Op::Sqrt, x_)); }
  Value exp2() {
    return finish(wants_series() ? series_exp2(unit_, b_, x_) : unit_.op(Op::Exp2, x_));
  }
  Value log2(Infinity infinity = Infinity::Kept) {
    return finish(wants_series() ? series_log2(unit_, b_, x_) : unit_.op(Op::Log2, x_), infinity);
  }
  Value sine_or_cosine(Op op);

 private:
  Value within_limit(Value turns);
  Value host_sine_or_cosine(Op op);
  bool wants_series() const { return unit_.strict || unit_.mode.ieee(); }

  /// A 32-bit divisor, or a 64-bit one as high * 2^32 + low.
  bool comes_from_integers() const {
    const auto is_converted = [&](Value v) {
      return b_[v].op == Op::UToFloat || b_[v].op == Op::SToFloat;
    };
    const ir::Inst& inst = b_[x_];
    const bool sums = inst.op == Op::Fma || inst.op == Op::FMad;
    return is_converted(x_) || (sums && is_converted(inst.args[0]) && is_converted(inst.args[2]));
  }

  Value finish(Value result, Infinity infinity = Infinity::Kept) {
    if (infinity == Infinity::Kept)
      return unit_.finish_approximate(unit_.overflowing(result, {x_}));
    const Value magnitude = infinity == Infinity::Largest ? unit_.largest() : unit_.constant(0);
    const Value substitute = unit_.signed_like(magnitude, unit_.top(result));
    return unit_.finish_approximate(b_.select(unit_.is_infinite(result), substitute, result));
  }

  FloatUnit unit_;
  Builder& b_;
  Value x_;
};

/// Past 256 turns such a guest takes a finite angle for zero.
Value Transcendental::within_limit(Value turns) {
  if (!unit_.operands.instruction.traits().limits_angles) return turns;
  const Value far = unit_.less(unit_.constant(256), unit_.abs(turns));
  return b_.select(far, unit_.sub(turns, turns), turns);
}

Value Transcendental::host_sine_or_cosine(Op op) {
  // A denormal is far below the host's error.
  Value turns = unit_.coarse_source(0);
  u32 known = 0;
  // Where the guest `limits_angles`, compilers take the fraction first. That changes a sine less
  // than the host's error does.
  if (const Value whole = number_of_fraction(b_.function(), turns)) {
    turns = b_[whole].op == Op::FlushDenormal ? b_[whole].args[0] : whole;
    known = ir::kLosesMinusZero;
  }
  if (range_of_float(b_.function(), turns).exponent <= ir::kFewTurnsLog2) {
    known |= ir::kFewTurns;
  } else if (known == 0) {
    turns = within_limit(turns);
  }
  return b_.op_imm(op == Op::Sin ? Op::SinTurns : Op::CosTurns, known, turns);
}

Value Transcendental::sine_or_cosine(Op op) {
  if (!wants_series()) return finish(host_sine_or_cosine(op));

  // The argument counts turns, so reducing it is exact.
  const Value x = within_limit(x_);
  const Value turns = unit_.sub(x, unit_.op(Op::RoundEven, x));
  const Value size = unit_.abs(turns);
  if (op == Op::Cos) return finish(series_sine(unit_, unit_.sub(unit_.constant(0.25), size)));
  const Value mirrored = unit_.sub(unit_.constant(0.5), size);
  const Value folded = b_.select(unit_.less(mirrored, size), mirrored, size);
  const Value sine = unit_.signed_like(series_sine(unit_, folded), turns);
  return finish(b_.select(unit_.equal(x, 0), x, sine));
}

/// 53 bits of 2 / pi, from where they start to matter in reducing the first source.
Value lift_two_over_pi(Operands& operands) {
  FloatUnit unit(operands, isa::Type::F64);
  Builder& b = unit.b;
  const Value exponent = unit.biased_exponent(unit.source(0));
  const Value skipped = b.add(b.op(Op::MaxU, exponent, b.constant(1077)), 0U - 1077);
  const Value first = b.add(skipped, b.mul(b.bit_and(operands.integer(1), 31), 53));

  const Value index = b.shr(first, 5);
  std::array<Value, 3> words;
  for (u32 i = 0; i < words.size(); ++i) words[i] = b.op(Op::TwoOverPi, b.add(index, i));
  const Value offset = b.bit_and(first, 31);
  const Value upper = b.high(b.op(Op::Shl, b.pack(words[1], words[0]), offset));
  const Value lower = b.high(b.op(Op::Shl, b.pack(words[2], words[1]), offset));
  const Value high_part = unit.mul(unit.from_unsigned(upper), 0x1p21);
  const Value bits = unit.add(high_part, unit.from_unsigned(b.shr(lower, 11)));

  const Value modest = b.below(exponent, 1968);
  const Value scale = b.select(modest, b.constant(0U - 53), b.constant(128 - 53));
  return unit.finish(unit.scale(bits, b.sub(scale, first)));
}

}  // namespace

Value transcendental_result(Operands& operands) {
  using Infinity = Transcendental::Infinity;
  switch (operands.instruction.opcode) {
    case Opcode::v_rcp_f16:
    case Opcode::v_rcp_f32:
    case Opcode::v_rcp_f64:
    case Opcode::v_rcp_iflag_f32: return Transcendental(operands).reciprocal();
    case Opcode::v_rcp_clamp_f32:
    case Opcode::v_rcp_clamp_f64: return Transcendental(operands).reciprocal(Infinity::Largest);
    case Opcode::v_rcp_legacy_f32: return Transcendental(operands).reciprocal(Infinity::Zero);
    case Opcode::v_rsq_f16:
    case Opcode::v_rsq_f32:
    case Opcode::v_rsq_f64: return Transcendental(operands).reciprocal_root();
    case Opcode::v_rsq_clamp_f32:
    case Opcode::v_rsq_clamp_f64:
      return Transcendental(operands).reciprocal_root(Infinity::Largest);
    case Opcode::v_rsq_legacy_f32: return Transcendental(operands).reciprocal_root(Infinity::Zero);
    case Opcode::v_sqrt_f16:
    case Opcode::v_sqrt_f32:
    case Opcode::v_sqrt_f64: return Transcendental(operands).root();
    case Opcode::v_exp_f16:
    case Opcode::v_exp_f32:
    case Opcode::v_exp_legacy_f32: return Transcendental(operands).exp2();
    case Opcode::v_log_f16:
    case Opcode::v_log_f32:
    case Opcode::v_log_legacy_f32: return Transcendental(operands).log2();
    case Opcode::v_log_clamp_f32: return Transcendental(operands).log2(Infinity::Largest);
    case Opcode::v_sin_f16:
    case Opcode::v_sin_f32: return Transcendental(operands, true).sine_or_cosine(Op::Sin);
    case Opcode::v_cos_f16:
    case Opcode::v_cos_f32: return Transcendental(operands, true).sine_or_cosine(Op::Cos);
    case Opcode::v_trig_preop_f64: return lift_two_over_pi(operands);
    default: return {};
  }
}

}  // namespace relane::lift
