#include "resources/trace/recipe_writer.hpp"

#include <algorithm>
#include <utility>

#include "isa/launch/launch.hpp"
#include "resources/trace/known_values.hpp"

namespace relane::resources {

using ir::Op;
using ir::Value;

Cell Recipe::cell(const ir::Function& function, Value vector, u32 index) const {
  const ir::Inst& inst = function[vector];
  if (inst.op == Op::Undef) return kZeroCell;
  if (inst.op != Op::Compose) return cell_of[vector.id] + index;
  for (const Value part : inst.args) {
    const u32 count = function[part].type.count;
    if (index < count) return cell(function, part, index);
    index -= count;
  }
  return kZeroCell;
}

RecipeWriter::RecipeWriter(const ir::Function& function, Recipe& recipe)
    : function_(function), recipe_(recipe), table_(64) {
  high_.extend(function.size());
  high_[0] = kZeroCell;
  recipe.cell_of.assign(function.size(), kNoCell);
  recipe.cell_of[0] = kZeroCell;
  recipe.initial_cells.assign(kUserDataCell + isa::kMaxUserSgprs, 0);
}

void RecipeWriter::write(Value value) {
  const auto [low_cell, high_cell] = derive(function_[value]);
  recipe_.cell_of[value.id] = low_cell;
  high_[value.id] = high_cell;
}

Cell RecipeWriter::write_input(Value value) {
  recipe_.initial_cells.push_back(0);
  high_[value.id] = kZeroCell;
  return recipe_.cell_of[value.id] = static_cast<Cell>(recipe_.initial_cells.size() - 1);
}

RecipeWriter::Halves RecipeWriter::derive(const ir::Inst& inst) {
  if (const Value passed = passed_operand(function_, inst)) return {low(passed), high(passed)};
  const auto [a, b, c, d] = inst.args;
  switch (inst.op) {
    case Op::Const: return {add_constant(inst.imm)};
    case Op::Undef:
    case Op::Compose: return {kZeroCell};
    case Op::UserData:
      recipe_.user_data_count = std::max(recipe_.user_data_count, inst.imm + 1);
      return {kUserDataCell + inst.imm};
    case Op::CodeAddress: return {kCodeAddressCell, kCodeAddressCell + 1};
    case Op::Pack: return {low(a), low(b)};
    case Op::Low: return {low(a)};
    case Op::High: return {high(a)};
    case Op::Component: return {recipe_.cell(function_, a, inst.imm)};
    case Op::Select: return select(inst, a, b, c);
    case Op::Phi: return select(inst, function_[Value{inst.imm}].args[0], a, b);
    case Op::Load: return {load(inst)};
    case Op::ScalarBufferLoad: return {buffer_load(inst)};
    case Op::BufferLoad: return {addr64_load(inst)};
    default: break;
  }
  if (function_[a].type == ir::kB64) {
    const Cell out =
        add_step({StepKind::Compute64, inst.op, 2, 0, {low(a), high(a), low(b), high(b)}});
    return {out, out + 1};
  }
  if (inst.op == Op::Not && inst.type == ir::kBool) {
    return {add_step({.op = Op::Eq, .in = {low(a), kZeroCell}})};
  }
  return {add_step({.op = inst.op, .in = {low(a), low(b), low(c), low(d)}})};
}

RecipeWriter::Halves RecipeWriter::select(const ir::Inst& inst, Value condition, Value a, Value b) {
  const Cell first = add_step({.op = Op::Select, .in = {low(condition), low(a), low(b)}});
  if (inst.type != ir::kB64) return {first};
  return {first, add_step({.op = Op::Select, .in = {low(condition), high(a), high(b)}})};
}

Cell RecipeWriter::load(const ir::Inst& inst) {
  auto [pointer, offset] = split_address(function_, inst.args[1]);
  if (offset && function_.constant64(pointer)) std::swap(pointer, offset);
  return add_step({.kind = StepKind::Load,
                   .count = inst.type.count,
                   .in = {low(pointer), high(pointer), low(offset), high(offset)}});
}

Cell RecipeWriter::buffer_load(const ir::Inst& inst) {
  const auto word = [&](u32 index) { return recipe_.cell(function_, inst.args[1], index); };
  Cell offset = recipe_.cell(function_, inst.args[2], 1);
  if (const Cell immediate = recipe_.cell(function_, inst.args[2], 2); immediate != kZeroCell) {
    // Their sum does not wrap.
    const Cell room = add_step({.op = Op::Not, .in = {immediate}});
    offset = add_step({.op = Op::MinU, .in = {offset, room}});
    offset = add_step({.op = Op::Add, .in = {offset, immediate}});
  }
  return add_step({.kind = StepKind::BufferLoad,
                   .count = inst.type.count,
                   .in = {word(0), word(1), word(2), offset}});
}

/// Only a table of descriptors has one.
Cell RecipeWriter::addr64_load(const ir::Inst& inst) {
  const auto word = [&](u32 index) { return recipe_.cell(function_, inst.args[1], index); };
  const auto place = [&](u32 index) { return recipe_.cell(function_, inst.args[2], index); };
  const Cell base_high =
      add_step({.op = Op::And, .in = {word(1), add_constant(isa::vsharp::BASE_ADDRESS_HI.mask())}});
  const Cell base = add_step({StepKind::Compute64, Op::Add, 2, 0, {word(0), base_high, place(2)}});
  return add_step({.kind = StepKind::Load,
                   .count = inst.type.count,
                   .in = {base, base + 1, place(0), place(1)}});
}

Cell RecipeWriter::add_constant(u32 bits) {
  if (bits == 0) return kZeroCell;
  recipe_.initial_cells.push_back(bits);
  return static_cast<Cell>(recipe_.initial_cells.size() - 1);
}

Cell RecipeWriter::add_step(Step step) {
  if (2 * recipe_.steps.size() >= table_.size()) grow_table();
  u32& entry = table_entry(step);
  if (entry == 0) {
    step.out = static_cast<Cell>(recipe_.initial_cells.size());
    recipe_.initial_cells.resize(step.out + step.count);
    recipe_.steps.push_back(step);
    entry = static_cast<u32>(recipe_.steps.size());
  }
  return recipe_.steps[entry - 1].out;
}

void RecipeWriter::grow_table() {
  table_.assign(4 * table_.size(), 0);
  for (u32 i = 0; i < recipe_.steps.size(); ++i) table_entry(recipe_.steps[i]) = i + 1;
}

u32& RecipeWriter::table_entry(const Step& step) {
  u32 hash = static_cast<u32>(step.op);
  for (const Cell cell : step.in) hash = (hash + cell) * 0x9e3779b1;
  for (hash >>= 8;; ++hash) {
    u32& entry = table_[hash & (table_.size() - 1)];
    if (entry == 0) return entry;
    const Step& other = recipe_.steps[entry - 1];
    if (other.kind == step.kind && other.op == step.op && other.count == step.count &&
        other.in == step.in) {
      return entry;
    }
  }
}

}  // namespace relane::resources
