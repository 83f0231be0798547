#include "ir/builder.hpp"

#include <algorithm>

#include "ir/fold/fold.hpp"
#include "ir/result_type.hpp"

namespace relane::ir {
namespace {

/// A constant goes second, so that a folding rule looks on one side; otherwise the older is first.
void order_operands(const Function& function, Inst& inst) {
  const bool first_constant = function[inst.args[0]].op == Op::Const;
  const bool second_constant = function[inst.args[1]].op == Op::Const;
  if (first_constant != second_constant ? first_constant : inst.args[0].id > inst.args[1].id) {
    std::swap(inst.args[0], inst.args[1]);
  }
}

}  // namespace

Builder::Builder(const Header& header, u32 expected_size)
    : table_(std::bit_ceil(std::max(expected_size / 2, 128U))),
      constants_(std::bit_ceil(std::max(expected_size / 4, 64U))),
      constant_shift_(32 - std::countr_zero(constants_.size())) {
  function_.header = header;
  function_.events.reserve(expected_size / 8);
  room_ = expected_size / 2;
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
  room_ = 2 * room_ + 8;
  function_.code.reserve(room_);
  function_.offsets.reserve(room_);
  first_user_.reserve(room_);
}

Value Builder::make(const Inst& given) {
  Inst inst = given;
  inst.type = result_type(function_, inst);
  const u32 properties = properties_of(inst.op);
  if ((properties & kPure) == 0) {
    if (has(inst.op, kPredicated) && inst.args[0] == kFalse && !has(inst.op, kNeedsQuad)) {
      return inst.type == kVoid ? Value{} : undef(inst.type);
    }
    return function_.events.push_back(append_folded(inst));
  }
  if (!inst.args[0]) {
    if (inst.op == Op::Const)
      return inst.type == kBool ? boolean(inst.imm != 0) : constant(inst.imm);
    const Value leaf = find_in_table(inst);
    if (inst.op == Op::Undef && inst.type == kB32) undef32_ = leaf;
    return leaf;
  }
  if ((properties & kCommutes) != 0) order_operands(function_, inst);
  if (const Value folded = fold(*this, inst)) return folded;
  return make_folded(inst);
}

Value Builder::op(Op op, Value a, Value b) {
  const Inst& first = function_[a];
  if (!has(op, kInteger) || first.type != kB32 || first.op == Op::Const || !b) {
    return make({.op = op, .args = {a, b}});
  }
  // The commonest case by far: integer arithmetic on dwords.
  const bool constant = function_[b].op == Op::Const;
  if (!constant && a.id > b.id && has(op, kCommutes)) std::swap(a, b);
  const Inst inst{
      .op = op, .type = info(op).result == ResultRule::Bool ? kBool : kB32, .args = {a, b}};
  if (const Value folded =
          constant ? fold_with_constant(*this, inst) : fold_variables(*this, inst)) {
    return folded;
  }
  return make_folded(inst);
}

Value Builder::compose(std::span<const Value> components) {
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

void Builder::close_scope(Value first) {
  if (closed_.size() < function_.size()) closed_.resize(room_, 0);
  std::fill(closed_.begin() + first.id, closed_.begin() + function_.size(), 1);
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

Value Builder::phi(Value from_then, Value from_else) {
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
