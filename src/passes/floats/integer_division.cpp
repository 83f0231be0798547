#include "passes/floats/integer_division.hpp"

#include <bit>

namespace relane::passes {

using ir::Op;
using ir::Value;

namespace {

/// Each function takes one step of the sequence apart, and gives none where it is something else.
class DivisionMatcher {
 public:
  explicit DivisionMatcher(const ir::Function& function) : f_(function) {}

  IntegerDivision match(Value last) {
    const ir::Inst& select = f_[last];
    if (select.op != Op::Select) return {};
    const Value second_test = select.args[0];
    const Value once = read_test(second_test);
    if (!once || f_[once].op != Op::Select) return {};
    const Value first_test = f_[once].args[0];
    const Value rough = before_correction(once, first_test, true);
    if (!rough || remainder_tested_by(first_test) != rough || f_[rough].op != Op::Sub) return {};
    const Value dividend = f_[rough].args[0];
    const Value quotient = partner(f_[rough].args[1], Op::Mul, divisor_);
    if (!is_improved_reciprocal(partner(quotient, Op::MulHighU, dividend))) return {};

    if (before_correction(last, second_test, true) == once) return {dividend, divisor_, true};
    const Value earlier = before_correction(last, second_test, false);
    if (before_correction(earlier, first_test, false) != quotient) return {};
    return {dividend, divisor_, false};
  }

 private:
  Value partner(Value value, Op op, Value known) const {
    const ir::Inst& inst = f_[value];
    if (inst.op != op || !known) return {};
    return inst.args[0] == known ? inst.args[1] : inst.args[1] == known ? inst.args[0] : Value{};
  }

  Value operand_of(Value value, Op op) const {
    return f_[value].op == op ? f_[value].args[0] : Value{};
  }

  Value beside_constant(Value value, Op op, u32 bits) const {
    return f_.is_constant(f_[value].args[1], bits) ? operand_of(value, op) : Value{};
  }

  Value negated(Value value) const {
    const ir::Inst& inst = f_[value];
    return inst.op == Op::Sub && f_.is_constant(inst.args[0], 0) ? inst.args[1] : Value{};
  }

  /// A test that the remainder is still at least the divisor, which it notes.
  Value read_test(Value test) {
    if (f_[test].op == Op::LeU) {
      divisor_ = f_[test].args[0];
      return f_[test].args[1];
    }
    const ir::Inst& less = f_[operand_of(test, Op::Not)];
    if (less.op != Op::LtU) return {};
    divisor_ = less.args[1];
    return less.args[0];
  }

  Value remainder_tested_by(Value test) {
    const Value expected = divisor_;
    const Value remainder = read_test(test);
    return divisor_ == expected ? remainder : Value{};
  }

  /// A remainder loses the divisor where `test` holds, and a quotient gains one.
  Value before_correction(Value value, Value test, bool is_remainder) const {
    const ir::Inst& select = f_[value];
    if (select.op != Op::Select || select.args[0] != test) return {};
    const Value before = select.args[2];
    const ir::Inst& step = f_[select.args[1]];
    const bool corrects =
        is_remainder ? step.op == Op::Sub && step.args[0] == before && step.args[1] == divisor_
                     : beside_constant(select.args[1], Op::Add, 1) == before;
    return corrects ? before : Value{};
  }

  /// estimate + high(estimate * -divisor * estimate)
  bool is_improved_reciprocal(Value value) const {
    const ir::Inst& sum = f_[value];
    if (sum.op != Op::Add) return false;
    const Value estimate = sum.args[0];
    const Value error = partner(sum.args[1], Op::MulHighU, estimate);
    const bool measures_error = partner(negated(error), Op::Mul, estimate) == divisor_ ||
                                negated(partner(error, Op::Mul, estimate)) == divisor_;
    return measures_error && is_estimate(estimate);
  }

  /// Just under 2^32 over the divisor, converted with saturation.
  bool is_estimate(Value value) const {
    const ir::Inst& select = f_[value];
    if (select.op != Op::Select || !f_.is_constant(select.args[1], ~0U)) return false;
    const Value scaled = beside_constant(operand_of(select.args[2], Op::FloatToU), Op::FMax, 0);
    const ir::Inst& test = f_[select.args[0]];
    if (test.op != Op::FLe || !f_.is_constant(test.args[0], std::bit_cast<u32>(0x1p32F)) ||
        test.args[1] != scaled) {
      return false;
    }
    Value reciprocal = beside_constant(scaled, Op::FMul, std::bit_cast<u32>(0x1p32F - 512));
    if (const Value unflushed = operand_of(reciprocal, Op::FlushDenormal)) reciprocal = unflushed;
    return operand_of(operand_of(reciprocal, Op::RcpTight), Op::UToFloat) == divisor_;
  }

  const ir::Function& f_;
  Value divisor_;
};

}  // namespace

IntegerDivision division_ending_in(const ir::Function& function, Value value) {
  return DivisionMatcher(function).match(value);
}

}  // namespace relane::passes
