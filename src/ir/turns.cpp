#include "ir/turns.hpp"

#include <bit>
#include <numbers>

#include "ir/float_math.hpp"

namespace relane::ir {
namespace {

constexpr double kRadiansOfATurn = 2 * std::numbers::pi;

/// Less the nearest whole number. Rounding by way of the floor leaves -0 as it is for less than a
/// select would cost, but it may leave a whole turn of a number that has no fraction.
Value less_whole_turns(Builder& b, const Inst& function_of_turns, bool may_leave_a_turn) {
  const FloatMath math(b, kB32);
  const Value turns = function_of_turns.args[0];
  const bool keeps_minus_zero = (function_of_turns.imm & kLosesMinusZero) == 0;
  if (keeps_minus_zero && may_leave_a_turn) {
    return math.sub(turns, math.op(Op::Floor, math.add(turns, math.constant(0.5))));
  }
  const Value rest = math.sub(turns, math.op(Op::RoundEven, turns));
  if (!keeps_minus_zero || function_of_turns.op == Op::CosTurns) return rest;
  return b.select(math.equal(turns, 0), turns, rest);
}

/// Compilers make turns of a shader's radians.
Value radians_of(const Builder& b, Value turns) {
  const Inst& product = b[turns];
  const bool scales =
      product.op == Op::FMul &&
      b.function().is_constant(product.args[1],
                               std::bit_cast<u32>(static_cast<float>(1 / kRadiansOfATurn)));
  return scales ? product.args[0] : Value{};
}

}  // namespace

Value in_radians(Builder& b, const Inst& function_of_turns, const Host& host) {
  const FloatMath math(b, kB32);
  const Op op = function_of_turns.op == Op::SinTurns ? Op::Sin : Op::Cos;
  const bool takes_many_turns = host.features.has(Feature::IeeeFunctions32);
  const u32 relevant = op == Op::Sin ? kFewTurns | kLosesMinusZero : kFewTurns;
  Value turns = function_of_turns.args[0];
  if (!takes_many_turns || (function_of_turns.imm & relevant) != kFewTurns) {
    turns = less_whole_turns(b, function_of_turns, takes_many_turns);
  } else if (const Value radians = radians_of(b, turns)) {
    return math.op(op, radians);
  }
  return math.op(op, math.mul(turns, kRadiansOfATurn));
}

}  // namespace relane::ir
