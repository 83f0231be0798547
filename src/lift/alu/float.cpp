// Float arithmetic whose results the guest defines to the last bit.
#include <bit>
#include <utility>

#include "ir/image.hpp"
#include "lift/alu/alu.hpp"
#include "lift/alu/bits.hpp"
#include "lift/alu/float_range.hpp"
#include "lift/alu/float_unit.hpp"

namespace relane::lift {

using ir::Builder;
using ir::Op;
using ir::Value;
using isa::Opcode;

namespace {

[[gnu::flatten]] Value lift_rounded(Operands& operands, Op op, u32 first = 0) {
  FloatUnit unit(operands, operands.instruction.dst.type);
  const Value x = unit.source(first);
  const Value y = unit.source(1 - first);
  return unit.finish(unit.rounded(op, x, y));
}

/// By way of the magnitude, since Mesa 22's lavapipe leaves large f64s as they are and loses -0.
Value whole_double(const FloatUnit& unit, Op op, Value x) {
  const ir::FloatMath math(unit.b, ir::kB64);
  const Value size = math.abs(x);
  if (op == Op::Trunc) return math.signed_like(math.op(Op::Floor, size), math.top(x));
  const Value least_without_fraction = math.constant(0x1p52);
  const Value nearest = math.sub(math.add(size, least_without_fraction), least_without_fraction);
  const Value has_fraction = math.less(size, least_without_fraction);
  return math.signed_like(unit.b.select(has_fraction, nearest, size), math.top(x));
}

Value lift_to_whole(Operands& operands, Op op) {
  FloatUnit unit(operands, operands.instruction.dst.type);
  const Value x = unit.source(0);
  const bool is_symmetric = op == Op::Trunc || op == Op::RoundEven;
  return unit.finish(unit.wide() && is_symmetric ? whole_double(unit, op, x) : unit.op(op, x));
}

enum class Product : u8 { Ieee, ZeroWins };

/// Makes both factors +0 if either is a zero, so that not even a NaN survives it.
[[gnu::noinline]] void let_zero_win(FloatUnit& unit, Value& x, Value& y) {
  Builder& b = unit.b;
  const Value x_is_zero = unit.equal(x, 0);
  const Value either = b.bit_or(x_is_zero, unit.equal(y, 0));
  x = b.select(either, unit.constant(0), x);
  y = b.select(either, unit.constant(0), y);
}

Value legacy_product(FloatUnit& unit, Value x, Value y) {
  const Value x_is_zero = unit.equal(x, 0);
  const Value either = unit.b.bit_or(x_is_zero, unit.equal(y, 0));
  const Value product = unit.rounded(Op::FMul, x, y);
  return unit.b.select(either, unit.constant(0), product);
}

Value lift_legacy_multiply(Operands& operands) {
  FloatUnit unit(operands, isa::Type::F32);
  const Value x = unit.source(0);
  return unit.finish(legacy_product(unit, x, unit.source(1)));
}

Value lift_lighting_multiply(Operands& operands) {
  FloatUnit unit(operands, isa::Type::F32);
  Builder& b = unit.b;
  const Value x = unit.source(0);
  const Value y = unit.source(1);
  const Value lowest = unit.neg(unit.largest());
  const Value facing = unit.less(unit.constant(0), unit.source(2));
  const Value lit = b.bit_and(facing, unit.less(lowest, y));
  return unit.finish(b.select(lit, legacy_product(unit, x, y), lowest));
}

[[gnu::flatten]] Value lift_fused(Operands& operands, isa::Type type,
                                  Product product = Product::Ieee) {
  FloatUnit unit(operands, type);
  Value x = unit.source(0);
  Value y = unit.source(1);
  const Value z = unit.source(2);
  if (product == Product::ZeroWins) let_zero_win(unit, x, y);
  const isa::Instruction& instruction = operands.instruction;
  if (!FloatUnit::is_half(instruction.dst.type)) {
    return unit.finish(unit.rounded(Op::Fma, x, y, z));
  }
  if (const isa::Rounding rounding = unit.rounding(isa::Type::F16); rounding != isa::Rounding{}) {
    const ir::SoftFloat soft(unit.b, 32, {.rounding = static_cast<ir::Rounding>(rounding)});
    return unit.finish(unit.overflowing(soft.fma(x, y, z), {x, y, z}));
  }
  // A product of halves is exact in an f32.
  const bool is_exact =
      FloatUnit::is_half(instruction.src[0].type) && FloatUnit::is_half(instruction.src[1].type);
  const Value sum =
      is_exact ? unit.add_rounding_to_odd(unit.mul(x, y), z) : unit.fma_rounding_to_odd(x, y, z);
  return unit.finish(unit.overflowing(sum, {x, y, z}));
}

[[gnu::flatten]] Value lift_unfused(Operands& operands, isa::Type type,
                                    Product product = Product::Ieee) {
  FloatUnit unit(operands, type, Denormals::Flushed);
  Builder& b = unit.b;
  Value x = unit.source(0);
  Value y = unit.source(1);
  const Value z = unit.source(2);
  if (product == Product::ZeroWins) let_zero_win(unit, x, y);
  if (type != isa::Type::F32) {
    const Value half = unit.to_half(unit.mul(x, y), unit.rounding(type));
    return unit.finish(unit.rounded(Op::FAdd, b.op(Op::HalfToFloat, half), z));
  }
  if (unit.is_directed()) {
    const Value sum = unit.rounded(Op::FAdd, unit.rounded(Op::FMul, x, y), z);
    return unit.finish(unit.overflowing(sum, {x, y, z}));
  }
  // Maths libraries work out the error of a product, so in IEEE mode it never fuses.
  const u8 flags = unit.strict || unit.mode.ieee() ? ir::kFlushes | ir::kExact : ir::kFlushes;
  const Value sum = b.make({.op = Op::FMad, .flags = flags, .args = {x, y, z}});
  return unit.finish(unit.overflowing(sum, {x, y, z}));
}

Value lift_dot_of_floats(Operands& operands) {
  FloatUnit unit(operands, isa::Type::F32, Denormals::Flushed);
  FloatUnit halves(operands, isa::Type::F16);
  const Value addend = unit.source(2);
  const auto product = [&](bool high) {
    operands.high_half = high;
    const Value x = halves.source(0);
    return halves.mul(x, halves.source(1));
  };
  const Value low = product(false);
  const Value high = product(true);
  operands.high_half = false;
  return unit.finish(unit.is_directed() ? unit.soft().sum_of_three(low, high, addend)
                                        : unit.sum_of_three(low, high, addend));
}

/// Minimum, maximum and median. Without `mode_flushes_min_max` they let denormals through.
class Ranking {
 public:
  explicit Ranking(Operands& operands)
      : unit_(operands, operands.instruction.dst.type,
              operands.instruction.traits().mode_flushes_min_max ? Denormals::KeptInResult
                                                                 : Denormals::Kept),
        b_(operands.b) {}

  Value extreme(Op op) {
    const Entrant x = entrant(0);
    const Entrant best = pick(op, x, entrant(1));
    const bool of_three = unit_.operands.instruction.src[2].present();
    return unit_.finish((of_three ? pick(op, best, entrant(2)) : best).value);
  }

  Value median() {
    const Entrant x = entrant(0);
    const Entrant y = entrant(1);
    const Entrant z = entrant(2);
    for (const auto& [free, one, other] : {std::array{x, y, z}, {y, x, z}, {z, x, y}}) {
      if (const Value clamped = clamp_between_constants(free, one, other))
        return unit_.finish(clamped);
    }

    const Value middle = unit_.operands.instruction.traits().ranks_median
                             ? middle_by_order(x, y, z)
                             : middle_by_equality(x, y, z);
    Value any_nan = Builder::kFalse;
    for (const Entrant& one : {x, y, z}) any_nan = b_.bit_or(any_nan, unit_.is_nan(one.value));
    return unit_.finish(b_.select(any_nan, pick(Op::FMin, pick(Op::FMin, x, y), z).value, middle));
  }

  /// Whatever a plain compare does not choose is the second source.
  Value legacy(Op op) {
    const Value x = unit_.source(0);
    const Value y = unit_.source(1);
    return unit_.finish(b_.select(op == Op::FMin ? unit_.less(x, y) : unit_.at_least(x, y), x, y));
  }

 private:
  struct Entrant {
    Value value;
    /// In IEEE mode a signalling NaN wins.
    Value signals = Builder::kFalse;
  };

  Entrant entrant(u32 i) {
    const Value value = unit_.source(i);
    const isa::Type type = unit_.operands.instruction.src[i].type;
    if (!unit_.mode.ieee() || (!FloatUnit::is_half(type) && is_computed(b_.function(), value)))
      return {value};
    return {value, is_in_class(b_, type, unit_.operands.integer(i), b_.constant(1))};
  }

  Entrant pick(Op op, const Entrant& x, const Entrant& y) {
    const Value best = unit_.op(op, x.value, y.value);
    if (x.signals == Builder::kFalse && y.signals == Builder::kFalse) return {best};
    return {b_.select(b_.bit_or(x.signals, y.signals), unit_.nan(), best)};
  }

  Value middle_by_order(const Entrant& x, const Entrant& y, const Entrant& z) const {
    const Value low = unit_.op(Op::FMin, x.value, y.value);
    const Value high = unit_.op(Op::FMax, x.value, y.value);
    return unit_.op(Op::FMax, low, unit_.op(Op::FMin, high, z.value));
  }

  /// The greater of what is left without the first that equals the top, be it -0 or +0.
  Value middle_by_equality(const Entrant& x, const Entrant& y, const Entrant& z) {
    const Entrant max_xy = pick(Op::FMax, x, y);
    const Value top = pick(Op::FMax, max_xy, z).value;
    Value middle = max_xy.value;
    for (const auto& [candidate, other] : {std::pair{y, x}, std::pair{x, y}}) {
      const Value is_top = unit_.equal(top, candidate.value);
      middle = b_.select(is_top, pick(Op::FMax, other, z).value, middle);
    }
    return middle;
  }

  Value clamp_between_constants(const Entrant& x, Entrant low, Entrant high) {
    auto low_bits = b_.function().constant(low.value);
    auto high_bits = b_.function().constant(high.value);
    if (!low_bits || !high_bits || x.signals != Builder::kFalse) return {};
    if (std::bit_cast<float>(*high_bits) < std::bit_cast<float>(*low_bits)) {
      std::swap(low, high);
      std::swap(low_bits, high_bits);
    }
    const auto upper = std::bit_cast<float>(*high_bits);
    if (!(std::bit_cast<float>(*low_bits) < upper) || upper == 0) return {};
    if (*low_bits == 0 && upper == 1) return unit_.op(Op::Saturate, x.value);
    return pick(Op::FMin, pick(Op::FMax, x, low), high).value;
  }

  FloatUnit unit_;
  Builder& b_;
};

/// The fraction of a tiny negative number would round to one, and stops just short.
Value lift_fraction(Operands& operands) {
  const isa::Type type = operands.instruction.dst.type;
  FloatUnit unit(operands, type);
  const Value x = unit.source(0);
  const Value fraction = unit.rounded(Op::FSub, x, unit.op(Op::Floor, x));
  const u32 precision = FloatUnit::is_half(type) ? 11 : static_cast<u32>(unit.precision());
  const Value almost_one = unit.constant(1 - 1 / static_cast<double>(u64{1} << precision));
  return unit.finish(unit.b.select(unit.less(almost_one, fraction), almost_one, fraction));
}

Value lift_scale(Operands& operands) {
  const isa::Type type = operands.instruction.dst.type;
  FloatUnit unit(operands, type);
  const Value x = unit.source(0);
  const Value exponent = operands.integer(1);
  if (!FloatUnit::is_half(type)) return unit.finish(unit.rounded_scale(x, exponent));
  return unit.finish(unit.mul(x, unit.power_of_two(clamp_signed(unit.b, exponent, -64, 64))));
}

Value lift_split(Operands& operands) {
  FloatUnit unit(operands, operands.instruction.src[0].type);
  Builder& b = unit.b;
  const Value x = unit.source(0);
  const Value ordinary = unit.is_ordinary(x);
  const ir::FloatMath::Parts parts = unit.split(x);
  if (isa::is_float(operands.instruction.dst.type)) {
    return unit.finish(b.select(ordinary, parts.fraction, x));
  }
  return b.select(ordinary, parts.exponent, b.constant(0));
}

/// Whatever MODE says, a denormal counts as zero in choosing the face, and is kept in a coordinate.
Value cube_result(Operands& operands) {
  FloatUnit unit(operands, isa::Type::F32, Denormals::Flushed);
  Builder& b = unit.b;
  const Value x = unit.source(0);
  const Value y = unit.source(1);
  const Value z = unit.source(2);
  const auto outweighs = [&](Value axis, Value other) {
    const Value length = unit.abs(axis);
    return unit.at_least(length, unit.abs(other));
  };
  const Value z_over_x = outweighs(z, x);
  const Value z_major = b.bit_and(z_over_x, outweighs(z, y));
  const Value y_major = outweighs(y, x);
  const auto by_axis = [&](const std::array<Value, 3>& choices) {
    return b.select(z_major, choices[2], b.select(y_major, choices[1], choices[0]));
  };
  const Value major = by_axis({x, y, z});
  const Value negative = unit.less(major, 0);
  const Opcode opcode = operands.instruction.opcode;
  if (opcode == Opcode::v_cubema_f32) {
    const Value twice =
        unit.is_directed() ? unit.soft().scale(major, b.constant(1)) : unit.mul(major, 2);
    return unit.finish(unit.add(twice, unit.constant(0)));
  }
  if (opcode == Opcode::v_cubeid_f32) {
    const Value face = by_axis({unit.constant(0), unit.constant(2), unit.constant(4)});
    return unit.finish(b.select(negative, unit.add(face, unit.constant(1)), face));
  }

  FloatUnit copier(operands, isa::Type::F32, Denormals::Kept);
  const std::array raw{copier.source(0), copier.source(1), copier.source(2)};
  const auto signed_by_major = [&](Value v) { return b.select(negative, copier.neg(v), v); };
  const Value coordinate =
      opcode == Opcode::v_cubesc_f32
          ? by_axis({signed_by_major(copier.neg(raw[2])), raw[0], signed_by_major(raw[0])})
          : by_axis({copier.neg(raw[1]), signed_by_major(raw[2]), copier.neg(raw[1])});
  const bool scales = operands.instruction.omod != isa::OutputModifier::None && !unit.mode.ieee();
  return (scales ? unit : copier).finish(coordinate);
}

/// Marks the result, so that a sample can go back to the direction.
Value lift_cube(Operands& operands, ir::CubePart part) {
  const Value result = cube_result(operands);
  const isa::Instruction& instruction = operands.instruction;
  if (instruction.clamp || instruction.omod != isa::OutputModifier::None) return result;
  FloatUnit unit(operands, isa::Type::F32);
  const std::array xyz{unit.coarse_source(0), unit.coarse_source(1), unit.coarse_source(2)};
  const Value direction = unit.b.op(Op::CubeDirection, xyz[0], xyz[1], xyz[2]);
  return unit.b.op_imm(Op::OfCube, static_cast<u32>(part), result, direction);
}

}  // namespace

Value float_result(Operands& operands) {
  using isa::Type;
  switch (operands.instruction.opcode) {
    case Opcode::v_add_f16:
    case Opcode::v_add_f32:
    case Opcode::v_add_f64:
    case Opcode::v_pk_add_f16: return lift_rounded(operands, Op::FAdd);
    case Opcode::v_sub_f16:
    case Opcode::v_sub_f32: return lift_rounded(operands, Op::FSub);
    case Opcode::v_subrev_f16:
    case Opcode::v_subrev_f32: return lift_rounded(operands, Op::FSub, 1);
    case Opcode::v_mul_f16:
    case Opcode::v_mul_f32:
    case Opcode::v_mul_f64:
    case Opcode::v_pk_mul_f16: return lift_rounded(operands, Op::FMul);
    case Opcode::v_mul_legacy_f32: return lift_legacy_multiply(operands);
    case Opcode::v_mullit_f32: return lift_lighting_multiply(operands);

    case Opcode::v_fma_f16:
    case Opcode::v_fmac_f16:
    case Opcode::v_fmaak_f16:
    case Opcode::v_fmamk_f16:
    case Opcode::v_pk_fma_f16:
    case Opcode::v_pk_fmac_f16: return lift_fused(operands, Type::F16);
    case Opcode::v_fma_f32:
    case Opcode::v_fmac_f32:
    case Opcode::v_fmaak_f32:
    case Opcode::v_fmamk_f32:
    case Opcode::v_fma_mix_f32:
    case Opcode::v_fma_mixlo_f16:
    case Opcode::v_fma_mixhi_f16: return lift_fused(operands, Type::F32);
    case Opcode::v_fma_f64: return lift_fused(operands, Type::F64);
    case Opcode::v_fma_legacy_f32:
    case Opcode::v_fmac_legacy_f32: return lift_fused(operands, Type::F32, Product::ZeroWins);
    case Opcode::v_mad_f16: return lift_unfused(operands, Type::F16);
    case Opcode::v_mad_f32:
    case Opcode::v_mac_f32:
    case Opcode::v_madak_f32:
    case Opcode::v_madmk_f32:
    case Opcode::v_mad_mix_f32:
    case Opcode::v_mad_mixlo_f16:
    case Opcode::v_mad_mixhi_f16: return lift_unfused(operands, Type::F32);
    case Opcode::v_mad_legacy_f32:
    case Opcode::v_mac_legacy_f32: return lift_unfused(operands, Type::F32, Product::ZeroWins);
    case Opcode::v_dot2_f32_f16:
    case Opcode::v_dot2c_f32_f16: return lift_dot_of_floats(operands);

    case Opcode::v_min_f16:
    case Opcode::v_min_f32:
    case Opcode::v_min_f64:
    case Opcode::v_min3_f16:
    case Opcode::v_min3_f32:
    case Opcode::v_pk_min_f16: return Ranking(operands).extreme(Op::FMin);
    case Opcode::v_max_f16:
    case Opcode::v_max_f32:
    case Opcode::v_max_f64:
    case Opcode::v_max3_f16:
    case Opcode::v_max3_f32:
    case Opcode::v_pk_max_f16: return Ranking(operands).extreme(Op::FMax);
    case Opcode::v_med3_f16:
    case Opcode::v_med3_f32: return Ranking(operands).median();
    case Opcode::v_min_legacy_f32: return Ranking(operands).legacy(Op::FMin);
    case Opcode::v_max_legacy_f32: return Ranking(operands).legacy(Op::FMax);

    case Opcode::v_floor_f16:
    case Opcode::v_floor_f32:
    case Opcode::v_floor_f64: return lift_to_whole(operands, Op::Floor);
    case Opcode::v_ceil_f16:
    case Opcode::v_ceil_f32:
    case Opcode::v_ceil_f64: return lift_to_whole(operands, Op::Ceil);
    case Opcode::v_trunc_f16:
    case Opcode::v_trunc_f32:
    case Opcode::v_trunc_f64: return lift_to_whole(operands, Op::Trunc);
    case Opcode::v_rndne_f16:
    case Opcode::v_rndne_f32:
    case Opcode::v_rndne_f64: return lift_to_whole(operands, Op::RoundEven);
    case Opcode::v_fract_f16:
    case Opcode::v_fract_f32:
    case Opcode::v_fract_f64: return lift_fraction(operands);

    case Opcode::v_ldexp_f16:
    case Opcode::v_ldexp_f32:
    case Opcode::v_ldexp_f64: return lift_scale(operands);
    case Opcode::v_frexp_mant_f16:
    case Opcode::v_frexp_mant_f32:
    case Opcode::v_frexp_mant_f64:
    case Opcode::v_frexp_exp_i16_f16:
    case Opcode::v_frexp_exp_i32_f32:
    case Opcode::v_frexp_exp_i32_f64: return lift_split(operands);

    case Opcode::v_cubeid_f32: return lift_cube(operands, ir::CubePart::Face);
    case Opcode::v_cubesc_f32: return lift_cube(operands, ir::CubePart::Across);
    case Opcode::v_cubetc_f32: return lift_cube(operands, ir::CubePart::Down);
    case Opcode::v_cubema_f32: return lift_cube(operands, ir::CubePart::Major);
    default: return {};
  }
}

}  // namespace relane::lift
