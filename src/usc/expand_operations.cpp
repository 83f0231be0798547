#include <bit>
#include <numbers>

#include "ir/rewriter.hpp"
#include "usc/passes.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Value;

class Expander {
 public:
  explicit Expander(ir::Builder& builder) : b_(builder) {}

  /// Nothing if the instruction can stay.
  Value expand(const ir::Inst& inst) {
    const auto [x, y, z, w] = inst.args;
    if (x && b_.type_of(x) == ir::kB64) return wide(inst.op, x, y);
    switch (inst.op) {
      case Op::Launched: return ir::Builder::kTrue;
      case Op::LocalId: return local_id(inst.imm);
      case Op::DivU: return quotient(x, y);
      case Op::RemU: return b_.sub(x, b_.mul(quotient(x, y), y));
      case Op::DivS: return with_sign(quotient(with_sign(x, x), with_sign(y, y)), b_.bit_xor(x, y));
      case Op::Carry: return b_.below(b_.bit_not(x), y);
      case Op::FindLsb: return b_.op(Op::FindMsbU, b_.bit_and(x, b_.sub(b_.constant(0), x)));
      case Op::FindMsbS: return b_.op(Op::FindMsbU, b_.bit_xor(x, b_.sar(x, 31)));
      case Op::ExtractU:
      case Op::ExtractS: return b_.select(b_.eq(z, 0), b_.constant(0), b_.make(inst));
      case Op::Insert: return b_.select(b_.eq(w, 0), x, b_.make(inst));
      case Op::FMad:
        return (inst.flags & ir::kExact) != 0 ? exact(Op::FAdd, exact(Op::FMul, x, y), z) : Value{};
      case Op::FDiv: return x == b_.f32(1) ? Value{} : exact(Op::FMul, x, reciprocal(y));
      case Op::Sqrt: return reciprocal(b_.op(Op::Rsq, x));
      case Op::FMin: return b_.select(is_number(y), b_.select(b_.op(Op::FLt, x, y), x, y), x);
      case Op::FMax: return b_.select(is_number(y), b_.select(b_.op(Op::FLt, y, x), x, y), x);
      case Op::FNe: return b_.bit_or(b_.op(Op::FLt, x, y), b_.op(Op::FLt, y, x));
      case Op::Ceil: return b_.op(Op::FNeg, b_.op(Op::Floor, b_.op(Op::FNeg, x)));
      case Op::Trunc: return copy_sign(b_.op(Op::Floor, b_.op(Op::FAbs, x)), x);
      case Op::RoundEven: return round_even(x);
      case Op::Fract: return exact(Op::FSub, x, b_.op(Op::Floor, x));
      case Op::Ldexp: return scale(x, y);
      case Op::Sin: return sine(x, 0);
      case Op::Cos: return sine(x, 0.25F);
      default: return {};
    }
  }

 private:
  Value exact(Op op, Value x, Value y, Value z = {}) {
    return b_.make({.op = op, .flags = ir::kExact, .args = {x, y, z}});
  }
  Value reciprocal(Value x) { return b_.op(Op::FDiv, b_.f32(1), x); }
  Value is_number(Value x) { return b_.bit_not(b_.op(Op::IsNan, x)); }
  Value copy_sign(Value magnitude, Value sign) {
    return b_.op(Op::Insert, sign, magnitude, b_.constant(0), b_.constant(31));
  }
  /// `x`, negated if `sign` is negative.
  Value with_sign(Value x, Value sign) {
    return b_.sub(b_.bit_xor(x, b_.sar(sign, 31)), b_.sar(sign, 31));
  }

  Value local_id(u32 axis) {
    const std::array<u32, 3> size = b_.header().workgroup_size;
    // Exact for the 128 invocations that a workgroup can have.
    const auto over = [&](u32 divisor) {
      const Value index = b_.op(Op::LocalIndex);
      if (divisor == b_.header().thread_count()) return b_.constant(0);
      if (std::has_single_bit(divisor)) return b_.shr(index, std::countr_zero(divisor));
      return b_.shr(b_.mul(index, divide_up(1U << 16, divisor)), 16);
    };
    const u32 below = axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1];
    return b_.sub(over(below), b_.mul(over(below * size[axis]), size[axis]));
  }

  Value quotient(Value x, Value y) {
    if (const u32 divisor = b_.function().constant(y).value_or(0); divisor != 0) {
      if (std::has_single_bit(divisor)) return b_.shr(x, std::countr_zero(divisor));
      // Granlund and Montgomery's multiplier, which has 33 bits.
      const u32 bits = std::bit_width(divisor);
      const u64 multiplier = (((u64{1} << bits) - divisor) << 32) / divisor + 1;
      const Value high = b_.op(Op::MulHighU, x, b_.constant(low_half(multiplier)));
      return b_.shr(b_.add(b_.shr(b_.sub(x, high), 1), high), bits - 1);
    }
    // An underestimate of 2^32 / y and one Newton step leave the quotient at most two short.
    const Value real = b_.make({.op = Op::UToFloat, .type = ir::kB32, .args = {y}});
    Value inverse = b_.op(Op::FloatToU, exact(Op::FMul, reciprocal(real), b_.f32(0x1p32F - 512)));
    const Value error = b_.sub(b_.constant(0), b_.mul(y, inverse));
    inverse = b_.add(inverse, b_.op(Op::MulHighU, inverse, error));
    Value result = b_.op(Op::MulHighU, x, inverse);
    for (u32 i = 0; i < 2; ++i) {
      result = b_.select(b_.below(b_.sub(x, b_.mul(result, y)), y), result, b_.add(result, 1));
    }
    return result;
  }

  Value round_even(Value x) {
    const Value magnitude = b_.op(Op::FAbs, x);
    const Value first_whole = b_.f32(0x1p23F);
    const Value rounded = exact(Op::FSub, exact(Op::FAdd, magnitude, first_whole), first_whole);
    return b_.select(b_.op(Op::FLt, magnitude, first_whole), copy_sign(rounded, x), x);
  }

  /// Three normal powers of two span every exponent that matters.
  Value scale(Value x, Value exponent) {
    for (u32 i = 0; i < 3; ++i) {
      const Value part =
          b_.op(Op::MinS, b_.op(Op::MaxS, exponent, b_.constant(static_cast<u32>(-126))),
                b_.constant(127));
      x = exact(Op::FMul, x, b_.shl(b_.add(part, 127), 23));
      exponent = b_.sub(exponent, part);
    }
    return x;
  }

  /// No source says what the hardware's own range reduction computes, so this is a Taylor series
  /// on a quarter turn.
  Value sine(Value radians, float phase) {
    constexpr float kTurn = 2 * std::numbers::pi_v<float>;
    Value turns = exact(Op::Fma, radians, b_.f32(1 / kTurn), b_.f32(phase));
    turns = exact(Op::FSub, turns, b_.op(Op::Floor, exact(Op::FAdd, turns, b_.f32(0.5F))));
    turns = b_.select(b_.op(Op::FLt, b_.f32(0.25F), b_.op(Op::FAbs, turns)),
                      exact(Op::FSub, copy_sign(b_.f32(0.5F), turns), turns), turns);
    const Value angle = exact(Op::FMul, turns, b_.f32(kTurn));
    const Value square = exact(Op::FMul, angle, angle);
    Value sum = b_.f32(-1.0F / 39916800.0F);
    for (const float factorial : {362880.0F, -5040.0F, 120.0F, -6.0F, 1.0F}) {
      sum = exact(Op::Fma, sum, square, b_.f32(1 / factorial));
    }
    return exact(Op::FMul, sum, angle);
  }

  Value wide(Op op, Value x, Value y) {
    switch (op) {
      case Op::Sub: {
        const Value borrow =
            b_.select(b_.below(b_.low(x), b_.low(y)), b_.constant(1), b_.constant(0));
        return b_.pack(b_.sub(b_.low(x), b_.low(y)),
                       b_.sub(b_.sub(b_.high(x), b_.high(y)), borrow));
      }
      case Op::Mul: {
        const Value crossed = b_.add(b_.mul(b_.low(x), b_.high(y)), b_.mul(b_.high(x), b_.low(y)));
        return b_.pack(b_.mul(b_.low(x), b_.low(y)),
                       b_.add(b_.op(Op::MulHighU, b_.low(x), b_.low(y)), crossed));
      }
      case Op::Shl:
      case Op::ShrU:
      case Op::ShrS: return wide_shift(op, x, y);
      case Op::Eq:
      case Op::Ne: {
        const Value differences =
            b_.bit_or(b_.bit_xor(b_.low(x), b_.low(y)), b_.bit_xor(b_.high(x), b_.high(y)));
        return b_.op(op, differences, b_.constant(0));
      }
      case Op::LtU:
      case Op::LtS:
      case Op::LeU:
      case Op::LeS: {
        const Op low_test = op == Op::LtU || op == Op::LtS ? Op::LtU : Op::LeU;
        return b_.select(b_.eq(b_.high(x), b_.high(y)), b_.op(low_test, b_.low(x), b_.low(y)),
                         b_.op(op, b_.high(x), b_.high(y)));
      }
      default: return {};
    }
  }

  Value wide_shift(Op op, Value x, Value count) {
    const bool left = op == Op::Shl;
    const Op forward = left ? Op::Shl : Op::ShrU;
    const Op backward = left ? Op::ShrU : Op::Shl;
    const Value giving = left ? b_.low(x) : b_.high(x);
    const Value taking = left ? b_.high(x) : b_.low(x);
    // Counts are taken modulo 32, so ~n is 31 - n.
    const Value carried =
        b_.op(backward, b_.op(backward, giving, b_.constant(1)), b_.bit_not(count));
    const Value shifted = b_.op(op, giving, count);
    const Value short_way = b_.eq(b_.bit_and(count, 32), 0);
    const Value gave =
        b_.select(short_way, shifted, op == Op::ShrS ? b_.sar(giving, 31) : b_.constant(0));
    const Value took =
        b_.select(short_way, b_.bit_or(b_.op(forward, taking, count), carried), shifted);
    return left ? b_.pack(gave, took) : b_.pack(took, gave);
  }

  ir::Builder& b_;
};

}  // namespace

ir::Function expand_operations(const ir::Function& function) {
  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  Expander expander(b);
  return ir::simplify(rewriter.run([&](Value, const ir::Inst& inst) {
    const Value expanded = expander.expand(inst);
    return expanded ? expanded : b.make(inst);
  }));
}

}  // namespace relane::usc
