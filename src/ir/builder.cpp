#include "ir/builder.hpp"

#include <algorithm>
#include <cstring>

#include "ir/fold.hpp"
#include "ir/result_type.hpp"

namespace relane::ir {
namespace {

constexpr u32 kOutermostScope = 0;

using InstWords = std::array<u64, 3>;

u32 hash_inst(const InstWords& words) {
  constexpr u64 kGolden = 0x9e3779b97f4a7c15;
  return high_half(((words[0] * kGolden + words[1]) * kGolden + words[2]) * kGolden >> 7);
}

/// A constant goes second, so that a folding rule looks on one side; otherwise the older is first.
void order_operands(const Function& function, Inst& inst) {
  const bool first_constant = function[inst.args[0]].op == Op::Const;
  const bool second_constant = function[inst.args[1]].op == Op::Const;
  if (first_constant != second_constant ? first_constant : inst.args[0].id > inst.args[1].id) {
    std::swap(inst.args[0], inst.args[1]);
  }
}

}  // namespace

Builder::Builder(const Header& header, u32 expected_size, u32 expected_made)
    : table_(std::bit_ceil(std::max(expected_made * 2, 128U))), scope_open_{1} {
  function_.header = header;
  function_.code.reserve(expected_size);
  function_.offsets.reserve(expected_size);
  scope_of_.reserve(expected_size);
  append({}, kOutermostScope);
  find_or_append({.op = Op::Const, .type = kBool, .imm = 0}, kOutermostScope);
  find_or_append({.op = Op::Const, .type = kBool, .imm = 1}, kOutermostScope);
}

Value Builder::make(Inst inst) {
  inst.type = result_type(function_, inst);
  const u16 properties = info(inst.op).properties;
  if ((properties & kPure) == 0) {
    if (has(inst.op, kPredicated) && inst.args[0] == kFalse && !has(inst.op, kNeedsQuad)) {
      return inst.type == kVoid ? Value{} : undef(inst.type);
    }
    return append(inst, scope_);
  }
  if (inst.op == Op::Const || inst.op == Op::Undef) return find_or_append(inst, kOutermostScope);
  if ((properties & kCommutes) != 0) order_operands(function_, inst);
  if (const Value folded = fold(*this, inst)) return folded;
  return find_or_append(inst, scope_);
}

[[gnu::flatten]] Value Builder::append_folded(const Inst& inst) { return append(inst, scope_); }

[[gnu::flatten]] Value Builder::constant(u32 bits) {
  return find_or_append({.op = Op::Const, .type = kB32, .imm = bits}, kOutermostScope);
}

Value Builder::compose(std::span<const Value> components) {
  if (components.size() == 1) return components[0];
  Inst inst{.op = Op::Compose,
            .type = vector_of(type_of(components[0]), static_cast<u32>(components.size()))};
  const size_t step = components.size() > inst.args.size() ? inst.args.size() : 1;
  for (size_t first = 0; first < components.size(); first += step) {
    inst.args[first / step] =
        compose(components.subspan(first, std::min(step, components.size() - first)));
  }
  return make(inst);
}

Value Builder::begin_if(Value condition) {
  const Value head = append({.op = Op::If, .args = {condition}}, scope_);
  regions_.push_back({head, scope_});
  open_scope();
  return head;
}

void Builder::begin_else() {
  scope_open_[scope_] = 0;
  const Value marker = append({.op = Op::Else}, scope_);
  function_.code[regions_.back().head.id].imm = marker.id;
  open_scope();
}

void Builder::end_if() {
  const OpenRegion region = regions_.back();
  if (function_[region.head].imm == 0) begin_else();
  regions_.pop_back();
  scope_open_[scope_] = 0;
  scope_ = region.outer_scope;
  const Value marker = append({.op = Op::EndIf, .imm = region.head.id}, scope_);
  function_.code[function_[region.head].imm].imm = marker.id;
  last_closed_ = region.head;
}

Value Builder::phi(Value from_then, Value from_else) {
  if (in_scope(from_then) && (from_then == from_else || function_[from_else].op == Op::Undef)) {
    return from_then;
  }
  if (in_scope(from_else) && function_[from_then].op == Op::Undef) return from_else;
  if (from_then == kTrue && from_else == kFalse) return function_[last_closed_].args[0];
  return find_or_append({.op = Op::Phi,
                         .type = type_of(from_then),
                         .imm = last_closed_.id,
                         .args = {from_then, from_else}},
                        scope_);
}

Value Builder::begin_loop() {
  const Value head = append({.op = Op::Loop}, scope_);
  regions_.push_back({head, scope_});
  open_scope();
  return head;
}

Value Builder::loop_phi(Value initial, u8 flags) {
  return append(
      {.op = Op::LoopPhi, .flags = flags, .type = type_of(initial), .args = {initial, initial}},
      scope_);
}

void Builder::end_loop(Value repeat) {
  const OpenRegion region = regions_.back();
  regions_.pop_back();
  const Value marker = append({.op = Op::EndLoop, .imm = region.head.id, .args = {repeat}}, scope_);
  function_.code[region.head.id].imm = marker.id;
  scope_open_[scope_] = 0;
  scope_ = region.outer_scope;
  last_closed_ = region.head;
}

Value Builder::exit(Value from_last_trip) {
  if (in_scope(from_last_trip)) return from_last_trip;
  return find_or_append({.op = Op::Exit,
                         .type = type_of(from_last_trip),
                         .imm = last_closed_.id,
                         .args = {from_last_trip}},
                        scope_);
}

Value Builder::append(const Inst& inst, u32 scope) {
  const Value value{static_cast<u32>(scope_of_.size())};
  function_.code.push_back(inst);
  function_.offsets.push_back(offset_);
  function_.ops[static_cast<u8>(inst.op)] = true;
  scope_of_.push_back(scope);
  return value;
}

[[gnu::flatten]] Value Builder::find_or_append(const Inst& inst, u32 scope) {
  const auto words = std::bit_cast<InstWords>(inst);
  const u32 mask = static_cast<u32>(table_.size()) - 1;
  u32 slot = hash_inst(words) & mask;
  for (; table_[slot]; slot = (slot + 1) & mask) {
    const Value found = table_[slot];
    if (std::memcmp(&function_[found], &words, sizeof(Inst)) != 0) continue;
    return in_scope(found) ? found : table_[slot] = append(inst, scope);
  }
  const Value value = table_[slot] = append(inst, scope);
  if (++table_used_ * 2 > mask) grow_table();
  return value;
}

[[gnu::noinline]] void Builder::grow_table() {
  std::vector<Value> larger(table_.size() * 4);
  const u32 mask = static_cast<u32>(larger.size()) - 1;
  for (const Value value : table_) {
    if (!value) continue;
    u32 slot = hash_inst(std::bit_cast<InstWords>(function_[value])) & mask;
    while (larger[slot]) slot = (slot + 1) & mask;
    larger[slot] = value;
  }
  table_ = std::move(larger);
}

void Builder::open_scope() {
  scope_ = static_cast<u32>(scope_open_.size());
  scope_open_.push_back(1);
}

}  // namespace relane::ir
