#pragma once

#include <bit>
#include <span>

#include "ir/function.hpp"

namespace relane::ir {

/// The only way to make a Function. It folds each instruction, and reuses an equal one that is in
/// scope, before it appends anything. Any call may move the array, so copy an Inst to keep it.
class Builder {
 public:
  explicit Builder(const Header& header, u32 expected_size = 64);

  const Function& function() const { return function_; }
  Header& header() { return function_.header; }
  const Inst& operator[](Value value) const { return function_[value]; }
  Type type_of(Value value) const { return function_[value].type; }
  Function finish() {
    function_.offsets.truncate(function_.size());
    return std::move(function_);
  }
  /// A pass that multiplies code stops once this holds, and ends with finish_pass().
  bool is_full() const { return function_.size() > kMaxInstructions; }
  Function finish_pass(const Function& source);

  /// The guest instruction that what follows comes from.
  void set_offset(u32 offset) { offset_ = offset; }
  u32 offset() const { return offset_; }
  /// Whether `value` may be used at the current place.
  bool in_scope(Value value) const {
    return value.id >= closed_.size() || closed_[value.id] == 0 || is_constant(function_[value].op);
  }

  /// `inst.type` may be left Void unless the operation's result is Given.
  Value make(const Inst& given);
  /// As `make`, for a typed, pure instruction that is known not to fold.
  Value make_folded(const Inst& inst);
  /// Cheaper still, but an equal one is not looked for, and one made later does not find this.
  [[gnu::always_inline]] Value append_folded(const Inst& inst) {
    const size_t id = function_.code.size();
    new (draft()) Inst(inst);
    return accept_draft(id, inst.op);
  }
  Value op(Op op, Value a, Value b);
  /// The same, where both are known to be B32 and the operation to be on integers.
  [[gnu::always_inline]] Value dword_op(Op op, Value a, Value b) {
    const bool second_is_constant = function_[b].op == Op::Const;
    if (function_[a].op != Op::Const)
      return second_is_constant ? op_with_constant(op, a, b) : op_of_variables(op, a, b);
    if (!second_is_constant && has(op, kCommutes)) return op_with_constant(op, b, a);
    return make({.op = op, .args = {a, b}});
  }
  Value op(Op op, Value a = {}) { return make({.op = op, .args = {a}}); }
  Value op(Op op, Value a, Value b, Value c, Value d = {}) {
    return make({.op = op, .args = {a, b, c, d}});
  }
  Value op_imm(Op op, u32 imm, Value a = {}, Value b = {}) {
    return make({.op = op, .imm = imm, .args = {a, b}});
  }

  Value constant(u32 bits) {
    const NumberedConstant& first = constants_[home_of_constant(bits)];
    return first.bits == bits && first.value ? first.value : find_or_append_constant(bits);
  }
  Value constant64(u64 bits) { return pack(constant(low_half(bits)), constant(high_half(bits))); }
  Value f32(float value) { return constant(std::bit_cast<u32>(value)); }
  Value f64(double value) { return constant64(std::bit_cast<u64>(value)); }
  static constexpr Value boolean(bool value) { return value ? kTrue : kFalse; }
  Value undef(Type type) {
    return type == kB32 && undef32_ ? undef32_ : make({.op = Op::Undef, .type = type});
  }
  /// The same in every function.
  static constexpr Value kFalse{1};
  static constexpr Value kTrue{2};

  // General code often asks for what changes nothing, so these answer that without a call.
  Value add(Value a, Value b) { return op(Op::Add, a, b); }
  Value add(Value a, u32 b) { return b == 0 ? a : add(a, constant(b)); }
  Value sub(Value a, Value b) { return op(Op::Sub, a, b); }
  Value mul(Value a, Value b) { return op(Op::Mul, a, b); }
  Value mul(Value a, u32 b) { return mul(a, constant(b)); }
  Value bit_and(Value a, Value b) { return a == kTrue ? b : b == kTrue ? a : op(Op::And, a, b); }
  Value bit_and(Value a, u32 b) { return b == ~0U ? a : bit_and(a, constant(b)); }
  Value bit_or(Value a, Value b) { return op(Op::Or, a, b); }
  Value bit_or(Value a, u32 b) { return bit_or(a, constant(b)); }
  Value bit_xor(Value a, Value b) { return op(Op::Xor, a, b); }
  Value bit_xor(Value a, u32 b) { return bit_xor(a, constant(b)); }
  Value bit_not(Value a) { return a == kFalse ? kTrue : op(Op::Not, a); }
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
  Value select(Value condition, Value a, Value b) {
    return condition == kTrue ? a : make_select(condition, a, b);
  }
  Value pack(Value low, Value high) { return op(Op::Pack, low, high); }
  Value low(Value a) { return op(Op::Low, a); }
  Value high(Value a) { return op(Op::High, a); }
  /// One to 16 scalars of one type. One scalar stays a scalar.
  Value compose(std::span<const Value> components);
  Value component(Value vector, u32 index) {
    const Inst& whole = function_[vector];
    if (whole.type.count == 1) return vector;
    const bool of_scalars = whole.op == Op::Compose && whole.type.count <= whole.args.size() &&
                            whole.args[whole.type.count - 1];
    if (of_scalars && index < whole.type.count) return whole.args[index];
    return make(
        {.op = Op::Component, .type = whole.type.element(), .imm = index, .args = {vector}});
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
  struct NumberedConstant {
    u32 bits = 0;
    Value value;
  };

  friend class Rewriter;

  using Users = std::array<Value, 2>;

  struct Span {
    u32 first;
    u32 end;
  };

  /// Where the next instruction goes. A Rewriter fills it in before it knows whether to keep it.
  Inst* draft() { return function_.code.end(); }
  [[gnu::always_inline]] Value accept_draft(size_t id, Op op) {
    function_.offsets[id] = offset_;
    function_.ops[static_cast<u8>(op)] = true;
    function_.code.take_reserved(id + 1);
    if (id + 1 == function_.code.capacity()) [[unlikely]]
      make_room();
    return Value{static_cast<u32>(id)};
  }
  /// Integer arithmetic on dwords, of which `a` is no constant, and `b` is or is not.
  Value op_with_constant(Op op, Value a, Value b);
  Value op_of_variables(Op op, Value a, Value b);
  Value op_of_masks(Op op, Value a, Value b);
  Value make_select(Value condition, Value a, Value b);
  Value make_leaf(const Inst& inst);
  u32 home_of_constant(u32 bits) const { return bits * 0x9e3779b1U >> constant_shift_; }
  Value find_or_append_constant(u32 bits);
  void grow_constants();
  Value find_or_append(const Inst& inst, Users& users);
  Value& place_in_table(const Inst& inst);
  void grow_table();
  void make_room();
  void close_scope(Value first);

  /// Its code always has room for one more, and `offsets` and `users_` are as long as that room.
  Function function_;
  u32 offset_ = kNoOffset;

  /// Value numbering. An instruction is filed under its youngest operand, and goes to the table
  /// only if both places there are taken, which they seldom are. An entry whose scope has closed is
  /// overwritten by its next equal.
  SmallVector<Users, 640> users_;
  SmallVector<Value, 64> table_;
  u32 table_used_ = 0;
  SmallVector<NumberedConstant, 64> constants_;
  u32 constant_shift_ = 0;
  u32 constant_count_ = 0;
  Value undef32_;

  /// Nonzero for the instructions of arms and loops that have ended.
  SmallVector<u8, 640> closed_;
  /// Those that no other of them holds, so that none is marked twice.
  SmallVector<Span> closed_spans_;
  /// The If or Loop of each open region.
  SmallVector<Value, 16> regions_;
  Value last_closed_;
};

}  // namespace relane::ir
