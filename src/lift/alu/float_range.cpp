#include "lift/alu/float_range.hpp"

#include <algorithm>
#include <bit>

#include "ir/float_math.hpp"
#include "ir/known_bits/possible_bits.hpp"

namespace relane::lift {

using ir::kF32;
using ir::Op;

namespace {

/// Tiny bounds are of no use, and large ones may overflow.
FloatRange range_within(i32 exponent, bool may_be_negative, bool may_be_nan) {
  if (exponent >= kF32.bias()) return {};
  return {std::max(exponent, -kF32.bias() / 2), may_be_negative, may_be_nan};
}

FloatRange range_of_constant(u32 bits) {
  const u32 rounded_up = (bits & ~kF32.sign()) + kF32.smallest_normal() - 1;
  return range_within(static_cast<i32>(rounded_up >> kF32.fraction_bits) - kF32.bias(),
                      bits > kF32.sign(), false);
}

FloatRange either_range(FloatRange x, FloatRange y, i32 extra_bits = 0) {
  return range_within(std::max(x.exponent, y.exponent) + extra_bits,
                      x.may_be_negative || y.may_be_negative, x.may_be_nan || y.may_be_nan);
}

FloatRange product_range(FloatRange x, FloatRange y) {
  return range_within(x.exponent + y.exponent, x.may_be_negative || y.may_be_negative,
                      x.may_be_nan || y.may_be_nan);
}

FloatRange signed_range(FloatRange x, bool may_be_negative) {
  return range_within(x.exponent, may_be_negative, x.may_be_nan);
}

/// No framebuffer comes near this size.
constexpr i32 kPixelsAcrossLog2 = 24;

bool is_pixel_coordinate(const ir::Inst& system) {
  using enum ir::SystemValue;
  const auto which = static_cast<ir::SystemValue>(system.imm);
  return which == FragCoordX || which == FragCoordY || which == CentreX || which == CentreY;
}

/// Of a minimum and a maximum of anything, with constants, in either order.
FloatRange range_of_clamp(const ir::Function& function, const ir::Inst& outer) {
  const ir::Inst& inner = function[outer.args[0]];
  if (inner.op != (outer.op == Op::FMin ? Op::FMax : Op::FMin)) return {};
  const auto one = function.constant(outer.args[1]);
  const auto other = function.constant(inner.args[1]);
  return one && other ? either_range(range_of_constant(*one), range_of_constant(*other))
                      : FloatRange{};
}

}  // namespace

ir::Value number_of_fraction(const ir::Function& function, ir::Value value) {
  constexpr u32 kAlmostOne = std::bit_cast<u32>(1.0F) - 1;
  const ir::Inst& capped = function[value];
  if (capped.op != Op::Select || !function.is_constant(capped.args[1], kAlmostOne)) return {};
  const ir::Inst& test = function[capped.args[0]];
  const ir::Inst& difference = function[capped.args[2]];
  const ir::Inst& whole = function[difference.args[1]];
  const bool caps =
      test.op == Op::FLt && test.args[0] == capped.args[1] && test.args[1] == capped.args[2];
  const bool takes_whole =
      difference.op == Op::FSub && whole.op == Op::Floor && whole.args[0] == difference.args[0];
  return caps && takes_whole ? whole.args[0] : ir::Value{};
}

[[gnu::flatten, gnu::noinline]] FloatRange range_of_float(const ir::Function& function,
                                                          ir::Value value, u32 depth) {
  const ir::Inst& inst = function[value];
  if (inst.op == Op::Const) return range_of_constant(inst.imm);
  if (depth == 0 || inst.type != ir::kB32) return {};
  const auto of = [&](u32 i) {
    const ir::Inst& operand = function[inst.args[i]];
    return operand.op == Op::Const ? range_of_constant(operand.imm)
                                   : range_of_float(function, inst.args[i], depth - 1);
  };
  switch (inst.op) {
    case Op::UToFloat:
    case Op::SToFloat: {
      const auto width =
          static_cast<i32>(std::bit_width(ir::possible_bits(function, inst.args[0])));
      return range_within(width, inst.op == Op::SToFloat && width == 32, false);
    }
    case Op::System:
      return is_pixel_coordinate(inst) ? range_within(kPixelsAcrossLog2, false, false)
                                       : FloatRange{};
    case Op::Saturate: return range_within(0, false, false);
    // A host's may be just over one.
    case Op::SinTurns:
    case Op::CosTurns: return range_within(1, true, true);
    case Op::FlushDenormal: return range_of_float(function, inst.args[0], depth);
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
    case Op::RoundEven: return either_range(of(0), range_within(0, false, false));
    case Op::FAbs: return signed_range(of(0), false);
    case Op::FNeg: return signed_range(of(0), true);
    case Op::FAdd: return either_range(of(0), of(1), 1);
    case Op::FSub: return signed_range(either_range(of(0), of(1), 1), true);
    case Op::FMul: {
      const FloatRange first = of(0);
      return product_range(first, inst.args[0] == inst.args[1] ? first : of(1));
    }
    case Op::Fma:
    case Op::FMad: return either_range(product_range(of(0), of(1)), of(2), 1);
    case Op::FMin:
    case Op::FMax: {
      const FloatRange clamped = range_of_clamp(function, inst);
      return clamped.bounded() ? clamped : either_range(of(0), of(1));
    }
    case Op::Select:
      return number_of_fraction(function, value) ? range_within(0, false, true)
                                                 : either_range(of(1), of(2));
    default: return {};
  }
}

bool is_computed(const ir::Function& function, ir::Value value, u32 depth) {
  const ir::Inst& inst = function[value];
  const auto of = [&](u32 i) {
    return depth > 0 && is_computed(function, inst.args[i], depth - 1);
  };
  switch (inst.op) {
    case Op::Const:
      return (inst.imm & ~kF32.sign()) <= kF32.infinity() || inst.imm == kF32.quiet_nan();
    case Op::FNeg:
    case Op::FAbs:
    case Op::FlushDenormal: return of(0);
    case Op::Select: return of(1) && of(2);
    case Op::LoadInput:
      return ir::Varying::unpack(inst.imm).interpolation < ir::Interpolation::Flat;
    default: return has(inst.op, ir::kGivesFloat);
  }
}

}  // namespace relane::lift
