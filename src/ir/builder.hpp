#pragma once

#include <bit>
#include <span>
#include <vector>

#include "ir/function.hpp"

namespace relane::ir {

/// The only way to make a Function. It folds each instruction, and reuses an equal one that is in
/// scope, before it appends anything. Any call may move the array, so copy an Inst to keep it.
class Builder {
 public:
  explicit Builder(const Header& header, u32 expected_size = 64)
      : Builder(header, expected_size, expected_size) {}
  /// For when only `expected_made` of the instructions will not come through append_folded().
  Builder(const Header& header, u32 expected_size, u32 expected_made);

  const Function& function() const { return function_; }
  Header& header() { return function_.header; }
  const Inst& operator[](Value value) const { return function_[value]; }
  Type type_of(Value value) const { return function_[value].type; }
  Function finish() { return std::move(function_); }

  /// The guest instruction that what follows comes from.
  void set_offset(u32 offset) { offset_ = offset; }
  u32 offset() const { return offset_; }
  /// Whether `value` may be used at the current place.
  bool in_scope(Value value) const { return scope_open_[scope_of_[value.id]] != 0; }

  /// `inst.type` may be left Void unless the operation's result is Given.
  Value make(Inst inst);
  /// For a typed instruction that is known not to fold. An equal one made later does not find it.
  Value append_folded(const Inst& inst);
  Value op(Op op, Value a = {}, Value b = {}, Value c = {}, Value d = {}) {
    return make({.op = op, .args = {a, b, c, d}});
  }
  Value op_imm(Op op, u32 imm, Value a = {}, Value b = {}) {
    return make({.op = op, .imm = imm, .args = {a, b}});
  }

  Value constant(u32 bits);
  Value constant64(u64 bits) { return pack(constant(low_half(bits)), constant(high_half(bits))); }
  Value f32(float value) { return constant(std::bit_cast<u32>(value)); }
  Value f64(double value) { return constant64(std::bit_cast<u64>(value)); }
  static constexpr Value boolean(bool value) { return value ? kTrue : kFalse; }
  Value undef(Type type) { return make({.op = Op::Undef, .type = type}); }
  /// The same in every function.
  static constexpr Value kFalse{1};
  static constexpr Value kTrue{2};

  Value add(Value a, Value b) { return op(Op::Add, a, b); }
  Value add(Value a, u32 b) { return add(a, constant(b)); }
  Value sub(Value a, Value b) { return op(Op::Sub, a, b); }
  Value mul(Value a, Value b) { return op(Op::Mul, a, b); }
  Value mul(Value a, u32 b) { return mul(a, constant(b)); }
  Value bit_and(Value a, Value b) { return op(Op::And, a, b); }
  Value bit_and(Value a, u32 b) { return bit_and(a, constant(b)); }
  Value bit_or(Value a, Value b) { return op(Op::Or, a, b); }
  Value bit_or(Value a, u32 b) { return bit_or(a, constant(b)); }
  Value bit_xor(Value a, Value b) { return op(Op::Xor, a, b); }
  Value bit_xor(Value a, u32 b) { return bit_xor(a, constant(b)); }
  Value bit_not(Value a) { return op(Op::Not, a); }
  Value shl(Value a, u32 count) { return op(Op::Shl, a, constant(count)); }
  Value shr(Value a, u32 count) { return op(Op::ShrU, a, constant(count)); }
  Value sar(Value a, u32 count) { return op(Op::ShrS, a, constant(count)); }
  Value field(Value a, u32 first, u32 count) {
    return op(Op::ExtractU, a, constant(first), constant(count));
  }
  Value signed_field(Value a, u32 first, u32 count) {
    return op(Op::ExtractS, a, constant(first), constant(count));
  }
  Value eq(Value a, Value b) { return op(Op::Eq, a, b); }
  Value eq(Value a, u32 b) { return eq(a, constant(b)); }
  Value ne(Value a, Value b) { return op(Op::Ne, a, b); }
  Value ne(Value a, u32 b) { return ne(a, constant(b)); }
  Value below(Value a, Value b) { return op(Op::LtU, a, b); }
  Value below(Value a, u32 b) { return below(a, constant(b)); }
  Value select(Value condition, Value a, Value b) { return op(Op::Select, condition, a, b); }
  Value pack(Value low, Value high) { return op(Op::Pack, low, high); }
  Value low(Value a) { return op(Op::Low, a); }
  Value high(Value a) { return op(Op::High, a); }
  /// One to 16 scalars of one type. One scalar stays a scalar.
  Value compose(std::span<const Value> components);
  Value component(Value vector, u32 index) {
    return make(
        {.op = Op::Component, .type = type_of(vector).element(), .imm = index, .args = {vector}});
  }

  /// begin_if, begin_else (which may be left out), end_if, then at once the phis.
  Value begin_if(Value condition);
  void begin_else();
  void end_if();
  Value phi(Value from_then, Value from_else);

  /// begin_loop, at once the loop phis, the body, set_next for each, end_loop, at once the exits.
  Value begin_loop();
  Value loop_phi(Value initial, u8 flags = 0);
  void set_next(Value loop_phi, Value next) { function_.code[loop_phi.id].args[1] = next; }
  void end_loop(Value repeat);
  Value exit(Value from_last_trip);

  /// Gives a meaning to the undefined else side of a Phi. `value` must come before the Phi's If.
  void define_else(Value phi, Value value) { function_.code[phi.id].args[1] = value; }

 private:
  struct OpenRegion {
    Value head;
    u32 outer_scope;
  };

  Value append(const Inst& inst, u32 scope);
  Value find_or_append(const Inst& inst, u32 scope);
  void grow_table();
  void open_scope();

  Function function_;
  u32 offset_ = kNoOffset;

  /// Open addressing. An entry whose scope has closed is overwritten by its next equal.
  std::vector<Value> table_;
  u32 table_used_ = 0;

  std::vector<u32> scope_of_;
  std::vector<u8> scope_open_;
  u32 scope_ = 0;
  std::vector<OpenRegion> regions_;
  Value last_closed_;
};

}  // namespace relane::ir
