#include "ir/halves.hpp"

#include <algorithm>

#include "ir/float_math.hpp"

namespace relane::ir {
namespace {

/// Lavapipe takes x + 0 for x and x * 0 for 0 whatever it is told.
bool takes_constant_zero(const Function& function, const Inst& halves) {
  const auto how = HalvesOp::unpack(halves.imm);
  for (u32 i = 0; halves.args[i]; ++i) {
    const auto bits = function.constant(halves.args[i]);
    for (u32 half = 0; bits && half < 2U - how.is_single; ++half) {
      if (bit_field(*bits, 16 * how.source_half(i, half), 15) == 0) return true;
    }
  }
  return false;
}

}  // namespace

bool is_exact_in_halves(const Function& function, const Inst& halves, const Host& host) {
  if (!converts_halves(host)) return false;
  const Op op = HalvesOp::unpack(halves.imm).operation();
  if (op == Op::FMin || op == Op::FMax) return host.features.has(Feature::OrderedMinMax);
  return (op != Op::Fma || host.features.has(Feature::FusedMultiplyAdd)) &&
         !takes_constant_zero(function, halves);
}

Value in_wider_floats(Builder& b, const Inst& halves) {
  const auto how = HalvesOp::unpack(halves.imm);
  const FloatMath math(b, kB32);
  const auto result_in = [&](u32 half) {
    std::array<Value, 3> x;
    for (u32 i = 0; halves.args[i]; ++i) {
      x[i] = b.op_imm(Op::HalfToFloat, how.source_half(i, half), halves.args[i]);
      if (test_bit(u32{how.absolute}, i)) x[i] = math.abs(x[i]);
      if (test_bit(u32{how.negated}, i)) x[i] = math.neg(x[i]);
    }
    // An f32 is long enough that rounding twice harms only an fma, whose product it holds exactly.
    return b.op(Op::FloatToHalf, how.operation() == Op::Fma
                                     ? math.add_rounding_to_odd(math.mul(x[0], x[1]), x[2])
                                     : math.op(how.operation(), x[0], x[1]));
  };
  const Value low = result_in(0);
  if (how.is_single != 0) return low;
  const Value high = result_in(1);
  const Value width = b.constant(16);
  return b.op(Op::Insert, low, high, width, width);
}

}  // namespace relane::ir
