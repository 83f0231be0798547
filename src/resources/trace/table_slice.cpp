#include "resources/trace/table_slice.hpp"

#include <algorithm>
#include <numeric>

#include "ir/access.hpp"
#include "resources/trace/known_values.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

constexpr u32 kSmallestDescriptorBytes = 16;
constexpr u32 kLongestSlice = 256;
/// A selector that is neither scaled nor this small may be a pointer.
constexpr u32 kLargestPlainSelector = 255;
constexpr u32 kLargestOffsetMask = 1U << 20;

/// A number that divides `value`, short of overflow. Zero stands for the value zero.
u32 stride_of(const ir::Function& function, Value value, u32 depth = 8) {
  const ir::Inst& inst = function[value];
  if (inst.op == Op::Const) return inst.imm;
  if (depth == 0) return 1;
  if (const Value read = first_lane_read(function, inst)) return stride_of(function, read, depth);
  const auto of = [&](Value operand) { return stride_of(function, operand, depth - 1); };
  const auto [a, b, c, unused] = inst.args;
  const std::optional<u32> constant = b ? function.constant(b) : std::nullopt;
  switch (inst.op) {
    case Op::Mul: return of(a) * of(b);
    case Op::Shl: return constant ? of(a) << (*constant & 31) : 1;
    case Op::And:
      return constant && *constant < kLargestOffsetMask ? *constant & (0 - *constant) : 1;
    case Op::Add:
    case Op::Phi: return std::gcd(of(a), of(b));
    case Op::Select: return std::gcd(of(b), of(c));
    case Op::ReadFirst: return of(b);
    case Op::ReadLane:
    case Op::Exit: return of(a);
    case Op::LoopPhi: {
      const ir::Inst& next = function[b];
      const bool counts = next.op == Op::Add && next.args[0] == value;
      return counts ? std::gcd(of(a), of(next.args[1])) : 1;
    }
    default: return 1;
  }
}

/// Whether `resolve` could work it out, given its operands.
bool can_replay(const ir::Function& function, const ir::Inst& inst) {
  switch (inst.op) {
    case Op::ReadFirst:
    case Op::Phi:
    case Op::Select:
    case Op::Pack:
    case Op::Low:
    case Op::High:
    case Op::Compose:
    case Op::Component:
    case Op::ScalarBufferLoad: return true;
    // LLVM loads a descriptor that differs between lanes with vector instructions.
    case Op::BufferLoad: {
      const auto access = ir::BufferAccess::unpack(inst.imm);
      return access.addr64 && !access.formatted && inst.type.count >= 4;
    }
    case Op::Load: {
      const ir::Space space = ir::Access::unpack(inst.imm).space;
      return space == ir::Space::Constant || (space == ir::Space::Global && inst.type.count >= 4);
    }
    default: return is_computable(function, inst);
  }
}

std::array<Value, 4> replayed_operands(const ir::Function& function, const ir::Inst& inst) {
  if (const Value passed = passed_operand(function, inst)) return {passed};
  if (const Value read = first_lane_read(function, inst)) return {read};
  if (inst.op == Op::Phi) return {function[Value{inst.imm}].args[0], inst.args[0], inst.args[1]};
  if (inst.op == Op::ScalarBufferLoad || inst.op == Op::BufferLoad)
    return {inst.args[1], inst.args[2]};
  if (inst.op != Op::Load) return inst.args;
  const auto [pointer, offset] = split_address(function, inst.args[1]);
  return {pointer, offset};
}

std::optional<DescriptorTable> as_selector(const ir::Function& function, Value value,
                                           const ir::ValueMap<u32>& upper_bounds) {
  const ir::Inst& inst = function[value];
  if (inst.type == ir::kBool) return DescriptorTable{.selector = value, .most_entries = 2};
  // What a sum adds is the table's place or a descriptor's place in its entry.
  if (inst.type != ir::kB32 || inst.op == Op::Add) return std::nullopt;
  const u32 stride = std::max(stride_of(function, value), 1U);
  const u32 last = upper_bounds[value] / stride;
  if (stride < kSmallestDescriptorBytes && last > kLargestPlainSelector) return std::nullopt;
  return DescriptorTable{.selector = value, .stride = stride, .most_entries = last + 1};
}

}  // namespace

Value first_lane_read(const ir::Function& function, const ir::Inst& inst) {
  if (inst.op != Op::Select) return {};
  const ir::Inst& any = function[inst.args[0]];
  const ir::Inst& read = function[inst.args[1]];
  const bool matches = any.op == Op::Any && read.op == Op::ReadFirst && any.args[0] == read.args[0];
  return matches ? inst.args[1] : Value{};
}

std::optional<TableSlice> slice_table(const ir::Function& function, const ir::ValueMap<u8>& known,
                                      const ir::ValueMap<u32>& upper_bounds, Value descriptor) {
  TableSlice slice;
  // The unknown values that the descriptor still depends on, in the function's order. The last is
  // the one that surely feeds none of the others.
  std::vector<Value> open{descriptor};
  Value first_of;
  while (!open.empty() && slice.dependent.size() < kLongestSlice) {
    const Value value = open.back();
    open.pop_back();
    if (const auto table =
            open.empty() ? as_selector(function, value, upper_bounds) : std::nullopt) {
      slice.table = *table;
      slice.table.first_of = first_of;
      std::ranges::reverse(slice.dependent);
      return slice;
    }
    if (!can_replay(function, function[value])) break;
    // What one lane worked out from the selector follows from that lane's selector.
    if (function[value].op == Op::ReadFirst) {
      if (first_of && first_of != function[value].args[0]) break;
      first_of = function[value].args[0];
    }
    slice.dependent.push_back(value);
    for (const Value operand : replayed_operands(function, function[value])) {
      if (!operand) break;
      if (known[operand] != 0) {
        slice.inputs.push_back(operand);
      } else if (const auto place = std::ranges::lower_bound(open, operand.id, {}, &Value::id);
                 place == open.end() || *place != operand) {
        open.insert(place, operand);
      }
    }
  }
  return std::nullopt;
}

}  // namespace relane::resources
