#include "lift/flow/arms.hpp"

#include <algorithm>

#include "support/work.hpp"

namespace relane::lift {
namespace {

/// Longer lists of merges are sorted by register. An arm may set any number of flags.
constexpr size_t kMostUnsortedMerges = 32;
constexpr size_t kWorkPerMerge = 8;

}  // namespace

using ir::Builder;
using ir::Op;
using ir::Value;

void Arms::begin_if(Value condition, const ScalarSet& live_if_skipped) {
  outer_lanes_.push_back(context_.exec());
  open_.push_back({condition, merges_.size(), &live_if_skipped});
  b_.begin_if(condition);
  registers_.open_checkpoint();
}

/// The narrowest of the enclosing EXECs that holds every lane written.
Value Arms::lanes_written(const Assignment& change) {
  constexpr size_t kMostTries = 6;
  if (!is_vgpr(change.reg)) return {};
  for (size_t i = 1; i <= std::min(kMostTries, outer_lanes_.size()); ++i) {
    const Value lanes = outer_lanes_[outer_lanes_.size() - i];
    if (registers_.is_within(change.state, lanes)) return lanes;
  }
  return Builder::kTrue;
}

RegisterState Arms::ready_side(u32 reg, const RegisterState& state, Value lanes) {
  if (is_vgpr(reg)) return {.value = registers_.read(state, lanes)};
  return reg == isa::kScc ? RegisterState{.value = context_.condition_in(state)} : state;
}

void Arms::begin_else(const ScalarSet& live) {
  changes_.clear();
  registers_.roll_back(changes_);
  for (const Assignment& change : changes_) {
    if (!matters(change.reg, live)) continue;
    const Value lanes = lanes_written(change);
    merges_.push_back({change.reg, ready_side(change.reg, change.state, lanes), {}, lanes});
  }
  const std::span merges = std::span(merges_).subspan(open_.back().first_merge);
  if (merges.size() > kMostUnsortedMerges) std::ranges::sort(merges, {}, &Merge::reg);
  b_.begin_else();
  registers_.open_checkpoint();
}

const Arms::Merge* Arms::find_merge(std::span<const Merge> merges, u32 reg) {
  const auto found = merges.size() > kMostUnsortedMerges
                         ? std::ranges::lower_bound(merges, reg, {}, &Merge::reg)
                         : std::ranges::find(merges, reg, &Merge::reg);
  return found != merges.end() && found->reg == reg ? &*found : nullptr;
}

void Arms::add_else_change(const Assignment& change, std::span<const Merge> from_then) {
  const RegisterState& before = registers_[change.reg];
  const Merge* const merged = find_merge(from_then, change.reg);
  if (merged != nullptr &&
      (!is_vgpr(change.reg) || registers_.is_within(change.state, merged->lanes))) {
    return;
  }
  const Value lanes = lanes_written(change);
  Merge merge{change.reg, before, ready_side(change.reg, change.state, lanes), lanes};
  merge.then_is_missing =
      change.reg == isa::kScc ||
      (is_vgpr(change.reg) && (merged != nullptr || (before.depth != 0 && before.mask != lanes)));
  else_merges_.push_back(merge);
}

void Arms::end_if(const ScalarSet& live) {
  const Open open = open_.back();
  const ir::Inst test = b_[open.condition];
  for (Merge& merge : std::span(merges_).subspan(open.first_merge)) {
    // The else arm runs only if no lane has the mask voted on, so those lanes have no value in it.
    const bool no_lanes = test.op == Op::Any && test.args[0] == merge.lanes;
    const bool is_unread =
        merge.reg < isa::kM0 && !merge.from_then.mask && !open.live_if_skipped->has(merge.reg);
    merge.from_else = no_lanes || is_unread
                          ? RegisterState{.value = b_.undef(ir::kB32)}
                          : ready_side(merge.reg, registers_[merge.reg], merge.lanes);
  }
  changes_.clear();
  else_merges_.clear();
  registers_.roll_back(changes_);
  for (const Assignment& change : changes_) {
    if (matters(change.reg, live))
      add_else_change(change, std::span(merges_).subspan(open.first_merge));
  }
  merges_.append(else_merges_);
  b_.end_if();

  const std::span merges = std::span(merges_).subspan(open.first_merge);
  WorkBudget::spend(kWorkPerMerge * merges.size());
  for (Merge& merge : merges) make_phis(merge);
  for (Merge& merge : merges) {
    if (!merge.result.value && !merge.result.mask) join_mixed_views(merge, open.condition);
  }
  for (const Merge& merge : merges) assign(merge, open.condition);
  merges_.truncate(open.first_merge);
  open_.pop_back();
  outer_lanes_.pop_back();
}

void Arms::make_phis(Merge& merge) {
  RegisterState& x = merge.from_then;
  RegisterState& y = merge.from_else;
  if (merge.then_is_missing) {
    merge.result.value = b_.phi(b_.undef(b_.type_of(y.value)), y.value);
    return;
  }
  if (x.value && y.value) merge.result.value = b_.phi(x.value, y.value);
  if (merge.reg >= isa::kScalarRegisters || merge.reg == isa::kScc) return;
  if (!merge.result.value) bring_out_numbers(merge);

  const u8 half = x.mask ? x.half : y.mask ? y.half : merge.reg % registers_.mask_size();
  const auto mask_view = [&](const RegisterState& side) {
    const auto bits = b_.function().constant(side.value);
    if (bits == 0U || bits == ~0U) return Builder::boolean(bits != 0U);
    return side.half == half ? side.mask : Value{};
  };
  if (mask_view(x) && mask_view(y)) {
    merge.result.mask = b_.phi(mask_view(x), mask_view(y));
    merge.result.half = half;
  } else if (!merge.result.value) {
    // No view is common to both: each side is brought out of its arm as it is.
    for (Value* view : {&x.value, &x.mask}) {
      if (*view) *view = b_.phi(*view, b_.undef(b_.type_of(*view)));
    }
    for (Value* view : {&y.value, &y.mask}) {
      if (*view) *view = b_.phi(b_.undef(b_.type_of(*view)), *view);
    }
  }
}

void Arms::bring_out_numbers(Merge& merge) {
  const auto number_in = [&](const RegisterState& side) {
    const auto bits = b_.function().constant(side.value);
    const bool is_mask = side.mask || bits == 0U || bits == ~0U;
    return is_mask ? side.spare_number() : side.value;
  };
  const Value undef = b_.undef(ir::kB32);
  if (const Value number = number_in(merge.from_then)) merge.numbers[0] = b_.phi(number, undef);
  if (const Value number = number_in(merge.from_else)) merge.numbers[1] = b_.phi(undef, number);
}

void Arms::join_mixed_views(Merge& merge, Value condition) {
  const u8 half = merge.from_then.value ? merge.from_else.half : merge.from_then.half;
  const auto mask_view = [&](const RegisterState& side) {
    // Taking an untouched pair whole gives both its halves the same mask.
    const bool whole = side == registers_[merge.reg] && half == merge.reg % registers_.mask_size();
    return whole ? registers_.mask(merge.reg - half) : registers_.half_mask(side, half);
  };
  const Value from_then = mask_view(merge.from_then);
  merge.result = {.mask = b_.select(condition, from_then, mask_view(merge.from_else)),
                  .half = half};
}

void Arms::assign(const Merge& merge, Value condition) {
  const RegisterState before = registers_[merge.reg];
  RegisterState result = merge.result;
  if (merge.then_is_missing) {
    result.value =
        b_.select(condition, ready_side(merge.reg, before, merge.lanes).value, result.value);
  }
  if (is_vgpr(merge.reg)) return registers_.write_joining(merge.reg, result.value, merge.lanes);
  if (result.mask) {
    result.mask = context_.masks.canonical(result.mask);
    if (const auto [x, y] = merge.numbers; x || y) {
      const Value bits = x && y ? Value{} : registers_.number(result);
      result.below = b_.select(condition, x ? x : bits, y ? y : bits).id;
    }
  } else if (merge.reg >= kFirstFlag) {
    result.value = context_.masks.canonical(result.value);
  }
  registers_.set(merge.reg, result);
}

}  // namespace relane::lift
