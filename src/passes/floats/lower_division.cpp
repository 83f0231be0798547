#include "passes/floats/lower_division.hpp"

#include <cmath>

#include "ir/float_math.hpp"
#include "ir/rewriter.hpp"
#include "ir/soft_float.hpp"
#include "passes/floats/integer_division.hpp"

namespace relane::passes {

using ir::Builder;
using ir::FloatMath;
using ir::Op;
using ir::Value;

namespace {

ir::SoftFloat soft_step(Builder& b, const ir::Inst& step) {
  return {b, step.type == ir::kB64 ? 64U : 32U, ir::RoundingRule::unpack(step.imm)};
}

/// What v_div_scale finds out about a division, from the exponent fields alone. It keeps every
/// step's result normal, by scaling both operands, or one of them and then the quotient back.
class DivisionRange {
 public:
  DivisionRange(Builder& builder, const FloatMath& math, Value denominator, Value numerator)
      : b_(builder), math_(math), denominator_(denominator), numerator_(numerator) {
    const Value top = math.biased_exponent(numerator);
    const Value bottom = math.biased_exponent(denominator);
    const Value widest_gap = b_.constant(math.wide() ? 768 : 96);
    huge_quotient_ = b_.op(Op::LeS, widest_gap, b_.sub(top, bottom));
    tiny_quotient_ = b_.op(Op::LeS, widest_gap, b_.sub(bottom, top));
  }

  Value rescales() const { return b_.bit_or(huge_quotient_, tiny_quotient_); }

  Value scaled(const ir::Inst& step) const {
    const Value x = step.args[0];
    const Value one = math_.constant(1);
    const Value up = math_.constant(std::ldexp(1.0, scale_log2(math_)));
    const Value down = math_.constant(std::ldexp(1.0, -scale_log2(math_)));
    const Value bottom = math_.biased_exponent(denominator_);
    const Value modest_denominator =
        b_.below(bottom, static_cast<u32>(2 * math_.format().bias() - 1));
    const Value tiny_numerator =
        b_.below(math_.biased_exponent(numerator_), static_cast<u32>(math_.precision() + 1));
    const Value raises_both = b_.bit_or(tiny_numerator, b_.eq(bottom, 0));
    const Value for_both = b_.select(modest_denominator, b_.select(raises_both, up, one), down);

    const Value for_denominator =
        b_.select(huge_quotient_, up, b_.select(modest_denominator, one, down));
    const Value for_numerator = b_.select(b_.bit_and(tiny_quotient_, modest_denominator), up, one);
    const Value for_one = b_.select(b_.eq(x, denominator_), for_denominator, for_numerator);
    const Value factor = b_.select(rescales(), for_one, for_both);
    const Value product = step.imm != 0 ? soft_step(b_, step).mul(x, factor) : math_.mul(x, factor);
    const Value by_zero = math_.is_zero(denominator_);
    const Value invalid = b_.bit_or(by_zero, math_.is_zero(numerator_));
    return b_.select(invalid, math_.nan(), product);
  }

  static i32 scale_log2(const FloatMath& math) { return math.wide() ? 128 : 64; }

 private:
  Builder& b_;
  const FloatMath& math_;
  Value denominator_;
  Value numerator_;
  Value huge_quotient_;
  Value tiny_quotient_;
};

/// The estimate's size tells which way the quotient was scaled.
Value rescaled_fma(Builder& b, const FloatMath& math, const ir::Inst& inst) {
  const auto [x, y, z, rescales] = inst.args;
  const Value modest = b.below(math.biased_exponent(z), static_cast<u32>(math.format().bias() + 1));
  const auto scale_log2 = static_cast<u32>(DivisionRange::scale_log2(math));
  const Value down = b.constant(0 - scale_log2);
  const Value scale = b.select(modest, down, b.constant(scale_log2));
  return soft_step(b, inst).fma(x, y, z, b.select(rescales, scale, b.constant(0)));
}

Value refined_reciprocal(const FloatMath& math, Value x, Value estimate) {
  const Value error = math.fma(math.neg(x), estimate, math.constant(1));
  return math.fma(error, estimate, estimate);
}

/// Divides the fractions, where nothing can overflow or underflow, and puts the exponent back.
Value rounded_quotient(Builder& b, const FloatMath& outer, Value numerator, Value denominator) {
  const FloatMath math(b, outer.type());
  const FloatMath::Parts top = math.split(numerator);
  const FloatMath::Parts bottom = math.split(denominator);
  const Value top_is_ordinary = math.is_ordinary(numerator);
  const Value bottom_is_ordinary = math.is_ordinary(denominator);
  const Value x = b.select(top_is_ordinary, top.fraction, numerator);
  const Value y = b.select(bottom_is_ordinary, bottom.fraction, denominator);

  const Value rough = math.op(Op::FDiv, math.constant(1), y);
  Value reciprocal = refined_reciprocal(math, y, rough);
  if (math.wide()) reciprocal = refined_reciprocal(math, y, reciprocal);
  // The reciprocal of a fraction of all ones is just past a tie, which Newton's iteration stops
  // short of.
  const double last_place = std::ldexp(1.0, -math.precision());
  const Value all_ones = math.equal(math.abs(y), 1 - last_place);
  reciprocal = b.select(all_ones, math.signed_like(math.constant(1 + 2 * last_place), math.top(y)),
                        reciprocal);
  Value quotient = math.mul(x, reciprocal);
  const auto remainder = [&] { return math.fma(math.neg(y), quotient, x); };
  for (u32 i = 0; i < 2; ++i) quotient = math.fma(remainder(), reciprocal, quotient);

  const Value error = math.mul(remainder(), reciprocal);
  const Value ordinary = outer.scale_inexact(quotient, error, b.sub(top.exponent, bottom.exponent));
  const Value special = math.mul(x, rough);
  return b.select(b.bit_and(top_is_ordinary, bottom_is_ordinary), ordinary, special);
}

Value tight_reciprocal(Builder& b, const FloatMath& math, Value x) {
  const Value rough = math.op(Op::FDiv, math.constant(1), x);
  const Value refined = refined_reciprocal(math, x, rough);
  return b.select(math.is_nan(refined), rough, refined);
}

/// The guest's steps, but from an estimate that is too low even if the host's reciprocal is off by
/// all that Vulkan allows. That is quicker than a tight reciprocal, and than any host's own
/// division. An error of 2^-20 is squared by the next step, so two corrections still suffice.
Value divided(Builder& b, Value dividend, Value divisor, bool gives_remainder) {
  const FloatMath math(b, ir::kB32);
  const Value reciprocal = math.op(Op::FDiv, math.constant(1), math.from_unsigned(divisor));
  const Value scaled = b.op(Op::FloatToU, math.mul(reciprocal, 0x1p32 - 2048));
  const Value estimate = b.select(b.eq(divisor, 0), b.constant(~0U), scaled);
  const Value error = b.mul(b.sub(b.constant(0), divisor), estimate);
  const Value improved = b.add(estimate, b.op(Op::MulHighU, estimate, error));
  Value quotient = b.op(Op::MulHighU, dividend, improved);
  Value remainder = b.sub(dividend, b.mul(quotient, divisor));
  for (u32 correction = 0; correction < 2; ++correction) {
    const Value is_short = b.op(Op::LeU, divisor, remainder);
    quotient = b.select(is_short, b.add(quotient, 1), quotient);
    remainder = b.select(is_short, b.sub(remainder, divisor), remainder);
  }
  return gives_remainder ? remainder : quotient;
}

}  // namespace

ir::Function lower_division_steps(const ir::Function& function) {
  ir::Rewriter rewriter(function);
  Builder& b = rewriter.builder();
  static constexpr ir::Shown kSteps{Op::DivScale, Op::DivRescales, Op::DivFmas};
  return rewriter.run_on(kSteps, [&](Value old, const ir::Inst& inst) {
    const auto [x, y, z, w] = inst.args;
    const FloatMath math(b, b.type_of(x), inst.flags);
    switch (inst.op) {
      case Op::DivScale: return DivisionRange(b, math, y, z).scaled(inst);
      case Op::DivRescales: return DivisionRange(b, math, x, y).rescales();
      case Op::DivFmas: return rescaled_fma(b, math, inst);
      default: return rewriter.keep(old, inst);
    }
  });
}

ir::Function lower_division(const ir::Function& function, const Host& host) {
  const bool exact = host.features.has(Feature::ExactDivide);
  ir::Rewriter rewriter(function);
  Builder& b = rewriter.builder();
  static constexpr ir::Shown kDivisions{Op::FDivRounded, Op::RcpTight, Op::Select};
  return rewriter.run_on(kDivisions, [&](Value old, const ir::Inst& inst) {
    const auto [x, y, z, w] = inst.args;
    const FloatMath math(b, inst.type, inst.flags);
    switch (inst.op) {
      case Op::FDivRounded:
        return exact && (inst.flags & ir::kKeepDenormals) == 0 ? math.op(Op::FDiv, x, y)
                                                               : rounded_quotient(b, math, x, y);
      case Op::RcpTight:
        return exact ? math.op(Op::FDiv, math.constant(1), x) : tight_reciprocal(b, math, x);
      case Op::Select: {
        const IntegerDivision found = exact ? IntegerDivision{} : division_ending_in(function, old);
        if (!found.divisor) return rewriter.keep(old, inst);
        const Value dividend = rewriter.mapped(found.dividend);
        return divided(b, dividend, rewriter.mapped(found.divisor), found.gives_remainder);
      }
      default: return rewriter.keep(old, inst);
    }
  });
}

}  // namespace relane::passes
