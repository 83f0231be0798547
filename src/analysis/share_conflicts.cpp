#include "analysis/share_conflicts.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "analysis/memory_conflicts.hpp"
#include "ir/builder.hpp"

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

/// Which of LaneAddress's ids `value` is.
std::optional<u32> axis_of(const ir::Function& function, Value value) {
  const ir::Inst& inst = function[value];
  if (inst.op == Op::LocalId) return inst.imm;
  const bool is_lane =
      inst.op == Op::LaneId || (inst.op == Op::And && function[inst.args[0]].op == Op::LocalIndex &&
                                function.is_constant(inst.args[1], function.header.wave_size - 1));
  return is_lane ? std::optional(LaneAddress::kLaneAxis) : std::nullopt;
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

std::optional<ShareAccess> ShareConflicts::describe(Value value,
                                                    std::span<const Value> conditions) {
  const ir::Inst& inst = function_[value];
  if (!share_access_in(inst)) return std::nullopt;
  auto& kept = footprints_.push_back({}).conditions;
  kept.fill(ir::Builder::kTrue);
  kept[0] = inst.args[0];
  std::ranges::copy(conditions.last(std::min(conditions.size(), kept.size() - 1)),
                    kept.begin() + 1);
  return ShareAccess{value, inst.op != Op::Load, static_cast<u32>(footprints_.size() - 1)};
}

// An id is never negative, so a signed comparison bounds it as an unsigned one does.
void ShareConflicts::note_id_limit(Footprint& footprint, Value condition, u32 depth) const {
  const ir::Inst& outer = function_[condition];
  if (outer.op == Op::And && depth > 0) {
    note_id_limit(footprint, outer.args[0], depth - 1);
    return note_id_limit(footprint, outer.args[1], depth - 1);
  }
  const bool negated = outer.op == Op::Not;
  const ir::Inst& test = negated ? function_[outer.args[0]] : outer;
  const bool is_less = test.op == Op::LtU || test.op == Op::LtS;
  if (!is_less && test.op != Op::LeU && test.op != Op::LeS && (test.op != Op::Eq || negated))
    return;
  const std::optional<u32> axis = axis_of(function_, test.args[negated ? 1 : 0]);
  if (!axis) return;
  const Value limit = test.args[negated ? 0 : 1];
  const bool is_strict = is_less != negated;
  if (const auto bits = function_.constant(limit)) {
    u32& known = footprint.id_limits[*axis];
    known = static_cast<u32>(std::clamp<u64>(u64{*bits} + (is_strict ? 0 : 1), 1, known));
  } else if (is_strict) {
    footprint.id_below = limit;
    footprint.axis_below = *axis;
  }
}

void ShareConflicts::find_range(Footprint& footprint, Value address) {
  const LaneAddress& form = footprint.address;
  u64 last = form.constant;
  const auto add = [&](u64 most, u32 factor) { last += std::min(most * factor, u64{1} << 32); };
  for (u32 axis = 0; axis < form.strides.size(); ++axis)
    add(footprint.id_limits[axis] - 1, form.strides[axis]);
  for (const LaneAddress::Term& term : form.terms) {
    if (!term.value) break;
    if (term.is_plain(function_)) {
      add(addresses().upper_bound_of(term.value), term.factor);
    } else if ((term.value.id & LaneAddress::kTripsOf) != 0) {
      add(~0U, term.factor);
    } else {
      add((function_.header.thread_count() - 1) / function_.header.wave_size, term.factor);
    }
  }
  footprint.is_exact = last + footprint.bytes <= ~0U;
  if (footprint.is_exact) footprint.first = form.constant;
  if (form.terms[0].value) last = std::min<u64>(last, addresses().upper_bound_of(address));
  if (last + footprint.bytes <= ~0U) footprint.end = last + footprint.bytes;
}

const ShareConflicts::Footprint& ShareConflicts::footprint_of(const ShareAccess& access) {
  Footprint& footprint = footprints_[access.number];
  if (footprint.bytes != 0) return footprint;
  const ir::Inst& inst = function_[access.value];
  LaneAddress& form = footprint.address = forms_.of(inst.args[1]);
  footprint.bytes = bytes_of(function_, inst);

  // An address that may be rounded down stands for all that it could reach.
  const u32 rounding =
      inst.op == Op::Atomic ? footprint.bytes : 1U << ir::Access::unpack(inst.imm).align_log2;
  u32 bits = form.constant;
  for (const u32 stride : form.strides) bits |= stride;
  for (const LaneAddress::Term& term : form.terms) bits |= term.factor;
  const u32 slack = bits % rounding == 0 ? 0 : rounding - 1;
  form.constant -= slack;
  footprint.bytes += slack;

  const auto [width, height, depth] = function_.header.workgroup_size;
  footprint.id_limits = {width, height, depth, function_.header.wave_size};
  for (const Value condition : footprint.conditions) note_id_limit(footprint, condition, 3);
  find_range(footprint, inst.args[1]);
  return footprint;
}

const LaneAddresses& ShareConflicts::addresses() {
  if (!addresses_) {
    addresses_.emplace(function_, uniformity_.emplace(find_uniformity(function_, Among::AllLanes)));
  }
  return *addresses_;
}

/// Atomics of one operation whose results are unused give the same in any order.
bool ShareConflicts::commute(Value a, Value b) {
  const ir::Inst& first = function_[a];
  const ir::Inst& second = function_[b];
  if (first.op != Op::Atomic || second.op != Op::Atomic || first.type != second.type) return false;
  const ir::AtomicOp op = ir::Access::unpack(first.imm).atomic;
  if (op != ir::Access::unpack(second.imm).atomic || op < ir::AtomicOp::Add ||
      op > ir::AtomicOp::Xor) {
    return false;
  }
  if (!used_) {
    used_.emplace(function_);
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      for (const Value arg : function_[value].args) (*used_)[arg] |= live_[value];
    }
  }
  return (*used_)[a] == 0 && (*used_)[b] == 0;
}

/// As in a reduction: lanes below n touch their own element, and the one n further on.
bool ShareConflicts::lies_below(const Footprint& low, const Footprint& high) {
  const u32 stride = low.address.strides[low.axis_below];
  LaneAddress::Strides alone{};
  alone[low.axis_below] = stride;
  return low.id_below && low.is_exact && high.is_exact && low.address.strides == alone &&
         !low.address.terms[0].value && low.first + low.bytes <= high.first + stride &&
         std::ranges::count(high.address.terms, LaneAddress::Term{low.id_below, stride}) != 0 &&
         function_[low.id_below].op != Op::LocalIndex && addresses().is_fixed(low.id_below, true);
}

bool ShareConflicts::may_conflict(const ShareAccess& a, const ShareAccess& b, bool same_trip) {
  const ir::Space space = ir::Access::unpack(function_[a.value].imm).space;
  if ((!a.writes && !b.writes) || space != ir::Access::unpack(function_[b.value].imm).space ||
      commute(a.value, b.value)) {
    return false;
  }
  const Footprint& x = footprint_of(a);
  const Footprint& y = footprint_of(b);
  if (x.end <= y.first || y.end <= x.first) return false;
  if (same_trip && (lies_below(x, y) || lies_below(y, x))) return false;
  const bool has_terms = x.address.terms[0].value || y.address.terms[0].value;
  if ((has_terms ? addresses() : forms_)
          .lie_apart(x.address, x.bytes, y.address, y.bytes, same_trip))
    return false;

  // A route may yet add to the LDS of other stages.
  const ir::Header& header = function_.header;
  const bool has_limit = space == ir::Space::Shared && header.stage == ir::HostStage::Compute;
  if (!trial_) trial_.emplace(function_, addresses());
  return trial_->lanes_may_meet({x.address, x.bytes, x.conditions},
                                {y.address, y.bytes, y.conditions}, same_trip,
                                has_limit ? align_up(header.shared_bytes, 4U) : ~0U);
}

}  // namespace relane::analysis
