#include "analysis/lds_layout.hpp"

#include <bit>

#include "ir/known_bits/possible_bits.hpp"
#include "ir/known_bits/upper_bounds.hpp"
#include "ir/liveness.hpp"
#include "ir/memory.hpp"
#include "support/work.hpp"

namespace relane::analysis {
namespace {

using ir::Op;
using ir::Value;

/// Nonzero for the masks that hold no lane but those launched. It hopes so of each loop phi, and
/// sweeps again when one turns out otherwise.
ir::ValueMap<u8> find_launched_masks(const ir::Function& wave) {
  ir::ValueMap<u8> within(wave, 1);
  const auto is_within = [&](const ir::Inst& inst) {
    const auto of = [&](u32 operand) { return within[inst.args[operand]] != 0; };
    switch (inst.op) {
      case Op::Launched:
      case Op::Undef: return true;
      case Op::Const: return inst.imm == 0;
      case Op::And: return of(0) || of(1);
      case Op::Or:
      case Op::Xor:
      case Op::Phi:
      case Op::LoopPhi: return of(0) && of(1);
      case Op::Select: return (of(0) || of(1)) && of(2);
      case Op::Exit: return of(0);
      case Op::QuadAny: return of(0) && wave.header.grouping == ir::Grouping::Quad;
      default: return false;
    }
  };
  for (bool changed = true; changed;) {
    changed = false;
    WorkBudget::spend(wave.size());
    for (Value value{1}; value.id < wave.size(); ++value.id) {
      if (wave[value].type != ir::kBool || within[value] == 0 || is_within(wave[value])) continue;
      within[value] = 0;
      changed = true;
    }
  }
  return within;
}

/// Has every bit set that the parts of an address can set by themselves.
u32 bits_of_parts(const LdsAccess& access) {
  u32 bits = access.stride | access.constant;
  for (const LdsAccess::Term& term : access.terms) bits |= term.factor;
  return bits;
}

/// Adds `factor * value` to an address.
void add_part(const ir::Function& wave, LdsAccess& sum, Value value, u32 factor, u32 depth) {
  const ir::Inst& inst = wave[value];
  const auto [x, y, z, w] = inst.args;
  if (inst.op == Op::Const) {
    sum.constant += factor * inst.imm;
    return;
  }
  if (inst.op == Op::LaneId) {
    sum.stride += factor;
    return;
  }
  const auto constant = depth > 0 ? wave.constant(y) : std::nullopt;
  const bool adds =
      inst.op == Op::Add ||
      (inst.op == Op::Or && (ir::possible_bits(wave, x) & ir::possible_bits(wave, y)) == 0);
  if (adds && depth > 0) {
    add_part(wave, sum, x, factor, depth - 1);
    return add_part(wave, sum, y, factor, depth - 1);
  }
  if (constant && (inst.op == Op::Mul || inst.op == Op::Shl)) {
    const u32 more = inst.op == Op::Mul ? *constant : 1U << *constant % 32;
    return add_part(wave, sum, x, factor * more, depth - 1);
  }
  if (constant && inst.op == Op::And && std::has_single_bit(0 - *constant)) {
    // Rounding down changes nothing if every part is round already.
    LdsAccess rounded;
    add_part(wave, rounded, x, 1, depth / 2);
    if ((bits_of_parts(rounded) & ~*constant) == 0)
      return add_part(wave, sum, x, factor, depth / 2);
  }
  sum.terms.push_back({value, factor});
}

std::vector<LdsAccess> find_accesses(const ir::Function& wave, u32 launched) {
  constexpr u32 kDepth = 6;
  constexpr u64 kUnbounded = u64{1} << 32;
  const ir::Liveness live = ir::find_live(wave);
  const ir::ValueMap<u32> bounds = ir::find_upper_bounds(wave);
  const ir::ValueMap<u8> launched_masks = find_launched_masks(wave);
  std::vector<LdsAccess> accesses;
  for (const Value event : wave.events) {
    const ir::Inst& inst = wave[event];
    if (live[event] == 0 || !has(inst.op, ir::kAccess) ||
        ir::Access::unpack(inst.imm).space != ir::Space::Shared) {
      continue;
    }
    LdsAccess& access = accesses.emplace_back();
    access.value = event;
    access.lanes = launched_masks[inst.args[0]] != 0 ? launched : wave.header.wave_size;
    add_part(wave, access, inst.args[1], 1, kDepth);
    const u32 bytes = ir::span_of(wave, inst);
    access.own_end = u64{access.constant} + bytes;
    for (const auto& [value, factor] : access.terms)
      access.own_end += std::min(u64{factor} * bounds[value], kUnbounded);
    access.end = std::min(access.own_end + u64{access.stride} * (access.lanes - 1),
                          u64{bounds[inst.args[1]]} + bytes);
  }
  return accesses;
}

/// The longest row in which every access stays in its lane's column, or zero if there is none.
u32 find_row_bytes(const ir::Function& wave, std::span<const LdsAccess> accesses, u32 lanes) {
  constexpr u32 kLongestRow = 1U << 16;
  const u32 stride = accesses.front().stride;
  if (!std::has_single_bit(stride)) return 0;
  u32 row_starts = kLongestRow;
  for (const LdsAccess& access : accesses) {
    const u32 in_column = access.constant % stride;
    if (in_column + ir::span_of(wave, wave[access.value]) > stride) return 0;
    row_starts |= access.constant - in_column;
    for (const LdsAccess::Term& term : access.terms) row_starts |= term.factor;
  }
  const u32 row_bytes = 1U << std::countr_zero(row_starts);
  return row_bytes >= u64{stride} * lanes ? row_bytes : 0;
}

}  // namespace

LdsLayout find_lds_layout(const ir::Function& wave, u32 size, u32 launched) {
  LdsLayout layout{.accesses = find_accesses(wave, launched)};
  if (layout.accesses.empty()) return layout;
  const u32 stride = layout.accesses.front().stride;
  bool strides_agree = stride != 0 && stride <= size;
  u32 lanes = 0;
  u64 end = 0;
  u64 own_end = 0;
  for (const LdsAccess& access : layout.accesses) {
    const u32 rounding = 1U << ir::Access::unpack(wave[access.value].imm).align_log2;
    strides_agree &= access.stride == stride && stride % rounding == 0;
    lanes = std::max(lanes, access.lanes);
    end = std::max(end, std::min<u64>(access.end, size));
    own_end = std::max(own_end, access.own_end);
  }
  const bool in_blocks = strides_agree && own_end <= stride;
  if (strides_agree && !in_blocks) layout.row_bytes = find_row_bytes(wave, layout.accesses, lanes);
  layout.lanes_keep_apart = in_blocks || layout.row_bytes != 0;
  if (in_blocks) end = own_end;
  if (layout.row_bytes != 0) end = divide_up<u64>(end, layout.row_bytes) * stride;
  layout.bytes = align_up(static_cast<u32>(end), 4U);
  return layout;
}

}  // namespace relane::analysis
