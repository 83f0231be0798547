#include "ir/builder.hpp"

#include <algorithm>

#include "ir/fold/fold.hpp"
#include "ir/result_type.hpp"

namespace relane::ir {
namespace {

/// A constant goes second, so that a folding rule looks on one side; otherwise the older is first.
void order_operands(const Function& function, Inst& inst) {
  auto& [x, y, z, w] = inst.args;
  const auto is_number = [&](Value value) { return function[value].op == Op::Const; };
  if (x.id > y.id ? !is_number(y) || is_number(x) : is_number(x) && !is_number(y)) std::swap(x, y);
}

Inst dword_inst(Op op, Value a, Value b) {
  const Scalar scalar = result_rule(op) == ResultRule::Bool ? Scalar::Bool : Scalar::B32;
  return {.op = op, .type = {scalar}, .args = {a, b}};
}

}  // namespace

Builder::Builder(const Header& header, u32 expected_size)
    : constants_(std::bit_ceil(std::max(expected_size / 8, 64U))),
      constant_shift_(32 - std::countr_zero(constants_.size())) {
  function_.header = header;
  function_.events.reserve(expected_size / 4);
  function_.code.reserve(expected_size + 8);
  make_room();
  append_folded({});
  append_folded({.op = Op::Const, .type = kBool, .imm = 0});
  append_folded({.op = Op::Const, .type = kBool, .imm = 1});
}

Function Builder::finish_pass(const Function& source) {
  if (!is_full() && !source.too_large) return finish();
  Function empty = Builder(source.header).finish();
  empty.too_large = true;
  return empty;
}

[[gnu::noinline]] void Builder::make_room() {
  function_.code.reserve(function_.code.size() + 1);
  const size_t room = function_.code.capacity();
  function_.offsets.extend(room - function_.offsets.size());
  users_.resize(room);
}

// Flattened, it chooses a rule, numbers and appends with no further call.
[[gnu::flatten, gnu::noinline]] Value Builder::make(const Inst& given) {
  Inst inst = given;
  inst.type = result_type(function_, inst);
  const u32 properties = properties_of(inst.op);
  if ((properties & kPure) == 0) {
    if (inst.args[0] == kFalse && (properties & (kPredicated | kNeedsQuad)) == kPredicated) {
      return inst.type == kVoid ? Value{} : undef(inst.type);
    }
    return function_.events.push_back(append_folded(inst));
  }
  if (!inst.args[0]) return make_leaf(inst);
  if ((properties & kCommutes) != 0) order_operands(function_, inst);
  if (const Value folded = fold(*this, inst)) return folded;
  return make_folded(inst);
}

[[gnu::noinline]] Value Builder::op(Op op, Value a, Value b) {
  const Type type = type_of(a);
  if (has(op, kInteger) && b) {
    if (type == kB32) return dword_op(op, a, b);
    if (type == kBool && has(op, kBitwise)) return op_of_masks(op, a, b);
  }
  return make({.op = op, .args = {a, b}});
}

[[gnu::flatten, gnu::noinline]] Value Builder::op_of_masks(Op op, Value a, Value b) {
  Inst inst{.op = op, .type = kBool, .args = {a, b}};
  order_operands(function_, inst);
  const Value folded = fold_logic(*this, inst);
  return folded ? folded : make_folded(inst);
}

[[gnu::flatten, gnu::noinline]] Value Builder::make_select(Value condition, Value a, Value b) {
  const Inst inst{.op = Op::Select, .type = type_of(a), .args = {condition, a, b}};
  const Value folded = fold(*this, inst);
  return folded ? folded : make_folded(inst);
}

[[gnu::flatten, gnu::noinline]] Value Builder::op_with_constant(Op op, Value a, Value b) {
  const Inst inst = dword_inst(op, a, b);
  const Value folded = fold_with_constant(*this, inst);
  return folded ? folded : make_folded(inst);
}

[[gnu::flatten, gnu::noinline]] Value Builder::op_of_variables(Op op, Value a, Value b) {
  const Inst inst = a.id > b.id && has(op, kCommutes) ? dword_inst(op, b, a) : dword_inst(op, a, b);
  const Value folded = fold_variables(*this, inst);
  return folded ? folded : make_folded(inst);
}

[[gnu::noinline]] Value Builder::make_leaf(const Inst& inst) {
  if (inst.op == Op::Const) return inst.type == kBool ? boolean(inst.imm != 0) : constant(inst.imm);
  const Value leaf = make_folded(inst);
  if (inst.op == Op::Undef && inst.type == kB32) undef32_ = leaf;
  return leaf;
}

[[gnu::noinline]] Value Builder::compose(std::span<const Value> components) {
  if (components.size() == 1) return components[0];
  Inst inst{.op = Op::Compose,
            .type = vector_of(type_of(components[0]), static_cast<u32>(components.size()))};
  if (components.size() <= inst.args.size()) {
    for (size_t i = 0; i < components.size(); ++i) inst.args[i] = components[i];
    return function_[components[0]].op == Op::Component ? make(inst) : make_folded(inst);
  }
  const size_t step = inst.args.size();
  for (size_t first = 0; first < components.size(); first += step) {
    inst.args[first / step] =
        compose(components.subspan(first, std::min(step, components.size() - first)));
  }
  return make(inst);
}

[[gnu::noinline]] void Builder::close_scope(Value first) {
  const Span whole{first.id, function_.size()};
  if (closed_.size() < whole.end) closed_.resize(function_.code.capacity(), 0);
  u32 end = whole.end;
  for (; !closed_spans_.empty() && closed_spans_.back().first >= whole.first;
       closed_spans_.pop_back()) {
    std::fill(closed_.begin() + closed_spans_.back().end, closed_.begin() + end, 1);
    end = closed_spans_.back().first;
  }
  std::fill(closed_.begin() + whole.first, closed_.begin() + end, 1);
  closed_spans_.push_back(whole);
}

Value Builder::begin_if(Value condition) {
  return regions_.push_back(append_folded({.op = Op::If, .args = {condition}}));
}

void Builder::begin_else() {
  const Value head = regions_.back();
  close_scope(Value{head.id + 1});
  const Value marker = append_folded({.op = Op::Else});
  function_.code[head.id].imm = marker.id;
}

void Builder::end_if() {
  const Value head = regions_.back();
  if (function_[head].imm == 0) begin_else();
  regions_.pop_back();
  const Value else_marker{function_[head].imm};
  if (else_marker.id + 1 < function_.size()) close_scope(else_marker);
  const Value marker = append_folded({.op = Op::EndIf, .imm = head.id});
  function_.code[else_marker.id].imm = marker.id;
  last_closed_ = head;
}

[[gnu::flatten]] Value Builder::phi(Value from_then, Value from_else) {
  if ((from_then == from_else || function_[from_else].op == Op::Undef) && in_scope(from_then)) {
    return from_then;
  }
  if (function_[from_then].op == Op::Undef && in_scope(from_else)) return from_else;
  if (from_then == kTrue && from_else == kFalse) return function_[last_closed_].args[0];
  return make_folded({.op = Op::Phi,
                      .type = type_of(from_then),
                      .imm = last_closed_.id,
                      .args = {from_then, from_else}});
}

Value Builder::begin_loop() { return regions_.push_back(append_folded({.op = Op::Loop})); }

Value Builder::loop_phi(Value initial, u8 flags) {
  return append_folded(
      {.op = Op::LoopPhi, .flags = flags, .type = type_of(initial), .args = {initial, initial}});
}

void Builder::end_loop(Value repeat) {
  const Value head = regions_.back();
  regions_.pop_back();
  const Value marker = append_folded({.op = Op::EndLoop, .imm = head.id, .args = {repeat}});
  function_.code[head.id].imm = marker.id;
  close_scope(Value{head.id + 1});
  last_closed_ = head;
}

Value Builder::exit(Value from_last_trip) {
  if (in_scope(from_last_trip)) return from_last_trip;
  return make_folded({.op = Op::Exit,
                      .type = type_of(from_last_trip),
                      .imm = last_closed_.id,
                      .args = {from_last_trip}});
}

}  // namespace relane::ir
