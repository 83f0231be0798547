#include "analysis/share_conflicts.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "ir/known_bits/upper_bounds.hpp"
#include "support/work.hpp"

namespace relane::analysis {
namespace {

using ir::Op;
using ir::Value;

std::optional<ir::Access> share_access_in(const ir::Inst& inst) {
  if (inst.op != Op::Load && inst.op != Op::Store && inst.op != Op::Atomic) return std::nullopt;
  const auto access = ir::Access::unpack(inst.imm);
  if (access.space != ir::Space::Shared && access.space != ir::Space::Gds) return std::nullopt;
  return access;
}

}  // namespace

ShareUse find_share_use(const ir::Function& function) {
  ShareUse use;
  if (!function.uses(Op::Store) && !function.uses(Op::Atomic)) return use;
  for (const Value event : function.events) {
    const ir::Inst& inst = function[event];
    if (const auto access = share_access_in(inst)) {
      use.writes |= inst.op != Op::Load;
      use.global |= access->space == ir::Space::Gds;
    }
  }
  return use;
}

ShareConflicts::ShareConflicts(const ir::Function& function, const ir::Liveness& live)
    : function_(function), bounds_(ir::find_upper_bounds(function)), used_(function) {
  for (Value value{1}; function.uses(Op::Atomic) && value.id < function.size(); ++value.id) {
    for (const Value arg : function[value].args) used_[arg] |= live[value];
  }
}

bool ShareConflicts::is_id(Value value) const {
  const ir::Header& header = function_.header;
  const u32 width = header.workgroup_size[0];
  const bool rows_hold_waves = width == header.thread_count() || width % header.wave_size == 0;
  return function_[value].op == Op::LocalId && function_[value].imm == 0 && rows_hold_waves;
}

void ShareConflicts::note_id_limit(ShareAccess& access, Value condition, u32 depth) const {
  const ir::Inst& test = function_[condition];
  if (test.op == Op::And && depth > 0) {
    note_id_limit(access, test.args[0], depth - 1);
    return note_id_limit(access, test.args[1], depth - 1);
  }
  if ((test.op != Op::LtU && test.op != Op::LeU && test.op != Op::Eq) || !is_id(test.args[0]))
    return;
  if (const auto limit = function_.constant(test.args[1])) {
    const u64 end = u64{*limit} + (test.op == Op::LtU ? 0 : 1);
    access.id_limit = static_cast<u32>(std::min<u64>(access.id_limit, end));
  } else if (test.op == Op::LtU) {
    access.id_below = test.args[1];
  }
}

/// Adds `factor * value`. False if that takes a second term.
bool ShareConflicts::add_to_form(ShareAccess& access, Value value, u32 factor, u32 depth) const {
  const ir::Inst& inst = function_[value];
  const auto constant = function_.constant(inst.args[1]);
  // What may wrap is not the sum of its parts.
  if (bounds_[value] == ~0U) depth = 0;
  if (inst.op == Op::Const) {
    access.first += u64{factor} * inst.imm;
  } else if (is_id(value)) {
    access.stride += factor;
  } else if (inst.op == Op::Add && depth > 0) {
    return add_to_form(access, inst.args[0], factor, depth - 1) &&
           add_to_form(access, inst.args[1], factor, depth - 1);
  } else if (constant && depth > 0 && (inst.op == Op::Shl || inst.op == Op::Mul)) {
    const u32 more = inst.op == Op::Shl ? 1U << *constant % 32 : *constant;
    return add_to_form(access, inst.args[0], factor * more, depth - 1);
  } else {
    access.scale = factor;
    return !std::exchange(access.term, value);
  }
  return true;
}

std::optional<ShareAccess> ShareConflicts::describe(Value value,
                                                    std::span<const Value> conditions) const {
  const ir::Inst& inst = function_[value];
  const auto memory = share_access_in(inst);
  if (!memory) return std::nullopt;
  const u32 components = (inst.op == Op::Store ? function_[inst.args[2]].type : inst.type).count;
  ShareAccess access{.value = value,
                     .space = memory->space,
                     .writes = inst.op != Op::Load,
                     .bytes = components << memory->bytes_log2};
  if (inst.op == Op::Atomic && used_[value] == 0 && memory->atomic >= ir::AtomicOp::Add &&
      memory->atomic <= ir::AtomicOp::Xor) {
    access.commuting = memory->atomic;
  }

  constexpr u32 kDepth = 3;
  access.id_limit = ~0U;
  if (!function_.is_constant(inst.args[0], 1)) note_id_limit(access, inst.args[0], kDepth);
  for (const Value condition : conditions) note_id_limit(access, condition, kDepth);

  const u32 last_start = bounds_[inst.args[1]];
  access.end = last_start == ~0U ? ~u64{0} : u64{last_start} + access.bytes;
  if (last_start == ~0U) return access;
  const u32 rounding = inst.op == Op::Atomic ? access.bytes : 1U << memory->align_log2;
  const bool has_form = add_to_form(access, inst.args[1], 1, kDepth + 1);
  if (!has_form || (access.first | access.stride | access.scale) % rounding != 0) {
    access.first -= access.first % rounding;
    access.stride = 0;
  }
  if (access.stride != 0 && access.id_limit != 0 && !access.term) {
    access.end = std::min(access.end,
                          access.first + u64{access.id_limit - 1} * access.stride + access.bytes);
  }
  return access;
}

/// As in a reduction: lanes below n touch their own element, and the one n further on.
bool ShareConflicts::lies_below(const ShareAccess& low, const ShareAccess& high) {
  if (low.term || !high.term || low.id_below != high.term || high.scale != low.stride ||
      low.first + low.bytes > high.first + low.stride) {
    return false;
  }
  if (!uniformity_) uniformity_ = find_uniformity(function_, Among::AllLanes);
  return (*uniformity_)[high.term] != Uniform::No;
}

bool ShareConflicts::may_conflict(const ShareAccess& a, const ShareAccess& b, bool same_trip) {
  if (a.space != b.space || (!a.writes && !b.writes) || a.end <= b.first || b.end <= a.first)
    return false;
  if (a.id_limit <= 1 && b.id_limit <= 1) return false;
  if (a.commuting && a.commuting == b.commuting && a.bytes == b.bytes) return false;
  if (a.stride == 0 || a.stride != b.stride) return true;
  if (same_trip && (lies_below(a, b) || lies_below(b, a))) return false;
  // Whatever the terms are, they move an access by a multiple of this.
  const u64 period = u64{1} << std::countr_zero(a.scale | b.scale | u64{1} << 62);
  // The lane that makes `a` has an id this much above that of the lane that makes `b`.
  const i64 wave_size = function_.header.wave_size;
  const i64 highest = std::min<i64>(wave_size, a.id_limit) - 1;
  const i64 lowest = 1 - std::min<i64>(wave_size, b.id_limit);
  const auto overlaps = [&](i64 distance) {
    const u64 gap = a.first + static_cast<u64>(distance * a.stride) - b.first;
    return distance != 0 && ((gap + a.bytes - 1) & (period - 1)) < u64{a.bytes} + b.bytes - 1;
  };
  // Own elements of one array, which is the commonest case.
  if (a.first == b.first && std::max(a.bytes, b.bytes) <= a.stride &&
      static_cast<u64>(wave_size) * a.stride <= period) {
    return false;
  }
  WorkBudget::spend(static_cast<size_t>(wave_size) / 2);
  for (i64 distance = lowest; distance <= highest; ++distance) {
    if (overlaps(distance)) return true;
  }
  return false;
}

}  // namespace relane::analysis
