#include "resources/trace/recipe_writer.hpp"

#include <algorithm>
#include <utility>

#include "isa/launch/launch.hpp"
#include "resources/trace/known_values.hpp"

namespace relane::resources {

using ir::Op;
using ir::Value;

Temp Recipe::temp(const ir::Function& function, Value vector, u32 index) const {
  const ir::Inst& inst = function[vector];
  if (inst.op == Op::Undef) return kZeroTemp;
  if (inst.op != Op::Compose) return temp_of[vector.id] + index;
  for (const Value part : inst.args) {
    const u32 count = function[part].type.count;
    if (index < count) return temp(function, part, index);
    index -= count;
  }
  return kZeroTemp;
}

RecipeWriter::RecipeWriter(const ir::Function& function, Recipe& recipe)
    : function_(function), recipe_(recipe), table_(64) {
  high_.extend(function.size());
  high_[0] = kZeroTemp;
  recipe.temp_of.assign(function.size(), kNoTemp);
  recipe.temp_of[0] = kZeroTemp;
  recipe.initial_temps.assign(kUserDataTemp + isa::kMaxUserSgprs, 0);
}

void RecipeWriter::write(Value value) {
  const auto [low_temp, high_temp] = derive(function_[value]);
  recipe_.temp_of[value.id] = low_temp;
  high_[value.id] = high_temp;
}

Temp RecipeWriter::write_input(Value value) {
  recipe_.initial_temps.push_back(0);
  high_[value.id] = kZeroTemp;
  return recipe_.temp_of[value.id] = static_cast<Temp>(recipe_.initial_temps.size() - 1);
}

RecipeWriter::Halves RecipeWriter::derive(const ir::Inst& inst) {
  if (const Value passed = passed_operand(function_, inst)) return {low(passed), high(passed)};
  const auto [a, b, c, d] = inst.args;
  switch (inst.op) {
    case Op::Const: return {add_constant(inst.imm)};
    case Op::Undef:
    case Op::Compose: return {kZeroTemp};
    case Op::UserData:
      recipe_.user_data_count = std::max(recipe_.user_data_count, inst.imm + 1);
      return {kUserDataTemp + inst.imm};
    case Op::DrawValue:
      return {add_operation(
          {.kind = OperationKind::DrawValue, .in = {add_constant(inst.imm), low(a)}})};
    case Op::CodeAddress: return {kCodeAddressTemp, kCodeAddressTemp + 1};
    case Op::Pack: return {low(a), low(b)};
    case Op::Low: return {low(a)};
    case Op::High: return {high(a)};
    case Op::Component: return {recipe_.temp(function_, a, inst.imm)};
    case Op::Select: return select(inst, a, b, c);
    case Op::Phi: return select(inst, function_[Value{inst.imm}].args[0], a, b);
    case Op::Load: return {load(inst)};
    case Op::ScalarBufferLoad: return {buffer_load(inst)};
    case Op::BufferLoad: return {addr64_load(inst)};
    default: break;
  }
  if (function_[a].type == ir::kB64) {
    const Temp out = add_operation(
        {OperationKind::Compute64, inst.op, 2, 0, {low(a), high(a), low(b), high(b)}});
    return {out, out + 1};
  }
  if (inst.op == Op::Not && inst.type == ir::kBool) {
    return {add_operation({.op = Op::Eq, .in = {low(a), kZeroTemp}})};
  }
  return {add_operation({.op = inst.op, .in = {low(a), low(b), low(c), low(d)}})};
}

RecipeWriter::Halves RecipeWriter::select(const ir::Inst& inst, Value condition, Value a, Value b) {
  const Temp first = add_operation({.op = Op::Select, .in = {low(condition), low(a), low(b)}});
  if (inst.type != ir::kB64) return {first};
  return {first, add_operation({.op = Op::Select, .in = {low(condition), high(a), high(b)}})};
}

Temp RecipeWriter::load(const ir::Inst& inst) {
  auto [pointer, offset] = split_address(function_, inst.args[1]);
  if (offset && function_.constant64(pointer)) std::swap(pointer, offset);
  return add_operation({.kind = OperationKind::Load,
                        .count = inst.type.count,
                        .in = {low(pointer), high(pointer), low(offset), high(offset)}});
}

Temp RecipeWriter::buffer_load(const ir::Inst& inst) {
  const auto word = [&](u32 index) { return recipe_.temp(function_, inst.args[1], index); };
  Temp offset = recipe_.temp(function_, inst.args[2], 1);
  if (const Temp immediate = recipe_.temp(function_, inst.args[2], 2); immediate != kZeroTemp) {
    // Their sum does not wrap.
    const Temp room = add_operation({.op = Op::Not, .in = {immediate}});
    offset = add_operation({.op = Op::MinU, .in = {offset, room}});
    offset = add_operation({.op = Op::Add, .in = {offset, immediate}});
  }
  return add_operation({.kind = OperationKind::BufferLoad,
                        .count = inst.type.count,
                        .in = {word(0), word(1), word(2), offset}});
}

/// Only a table of descriptors has one.
Temp RecipeWriter::addr64_load(const ir::Inst& inst) {
  const auto word = [&](u32 index) { return recipe_.temp(function_, inst.args[1], index); };
  const auto place = [&](u32 index) { return recipe_.temp(function_, inst.args[2], index); };
  const Temp base_high = add_operation(
      {.op = Op::And, .in = {word(1), add_constant(isa::vsharp::BASE_ADDRESS_HI.mask())}});
  const Temp base =
      add_operation({OperationKind::Compute64, Op::Add, 2, 0, {word(0), base_high, place(2)}});
  return add_operation({.kind = OperationKind::Load,
                        .count = inst.type.count,
                        .in = {base, base + 1, place(0), place(1)}});
}

Temp RecipeWriter::add_constant(u32 bits) {
  if (bits == 0) return kZeroTemp;
  recipe_.initial_temps.push_back(bits);
  return static_cast<Temp>(recipe_.initial_temps.size() - 1);
}

Temp RecipeWriter::add_operation(Operation operation) {
  if (2 * recipe_.operations.size() >= table_.size()) grow_table();
  u32& entry = table_entry(operation);
  if (entry == 0) {
    operation.out = static_cast<Temp>(recipe_.initial_temps.size());
    recipe_.initial_temps.resize(operation.out + operation.count);
    recipe_.operations.push_back(operation);
    entry = static_cast<u32>(recipe_.operations.size());
  }
  return recipe_.operations[entry - 1].out;
}

void RecipeWriter::grow_table() {
  table_.assign(4 * table_.size(), 0);
  for (u32 i = 0; i < recipe_.operations.size(); ++i) table_entry(recipe_.operations[i]) = i + 1;
}

u32& RecipeWriter::table_entry(const Operation& operation) {
  u32 hash = static_cast<u32>(operation.op);
  for (const Temp temp : operation.in) hash = (hash + temp) * 0x9e3779b1;
  for (hash >>= 8;; ++hash) {
    u32& entry = table_[hash & (table_.size() - 1)];
    if (entry == 0) return entry;
    const Operation& other = recipe_.operations[entry - 1];
    if (other.kind == operation.kind && other.op == operation.op &&
        other.count == operation.count && other.in == operation.in) {
      return entry;
    }
  }
}

}  // namespace relane::resources
