#include "passes/host/recover_arrays.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "analysis/index_ladders.hpp"
#include "ir/private_array.hpp"
#include "ir/rewriter.hpp"
#include "passes/host/slot_plan.hpp"

namespace relane::passes {
namespace {

using analysis::IndexLadder;
using ir::Op;
using ir::Value;

/// In plain instructions.
constexpr u32 kAccessCost = 3;
/// Each region costs time for each slot and each access.
constexpr u32 kLargestFunction = 1 << 14;

/// The array is a cache of SSA values. Whatever an access or a phi needs in a slot is stored there
/// unless it is there already, and whatever comes to be in a slot is loaded at once. Most of those
/// loads go unused.
class ArrayRecovery {
 public:
  ArrayRecovery(const ir::Function& source, const std::vector<IndexLadder>& ladders,
                const SlotPlan& plan)
      : source_(source), ladders_(ladders), plan_(plan), held_(plan.size) {}

  std::optional<ir::Function> run() && {
    for (Value old{1}; old.id < source_.size(); ++old.id) {
      if (!rewriter_.is_live(old)) continue;
      const ir::Inst& inst = source_[old];
      if (!merges(inst.op)) catch_up(old);
      // The rewriter would skip an arm of such a branch.
      if (inst.op == Op::If && b_[rewriter_.mapped(inst.args[0])].op == Op::Const) return {};
      if (has(inst.op, ir::kControl)) {
        copy_control(old);
      } else {
        rewriter_.remap(old, b_.make(rewriter_.mapped_inst(old)));
      }
    }
    return ir::simplify(b_.finish_pass(source_));
  }

 private:
  /// The source's value in each slot, where that is known.
  using Contents = std::vector<Value>;

  ir::PrivateArray array() const {
    return ir::PrivateArray{ir::PrivateArray::Kind::Recovered, plan_.size};
  }
  Value load(Value slot) { return ir::load(b_, array(), ir::Builder::kTrue, slot); }
  void store(Value slot, Value old) {
    ir::store(b_, array(), ir::Builder::kTrue, slot, rewriter_.mapped(old));
  }
  void hold(u32 slot, Value old) {
    if (old && held_[slot] != old) store(b_.constant(slot), old);
    held_[slot] = old;
  }

  /// Does what had to wait for the end of a row of phis.
  void catch_up(Value next) {
    for (const Value phi : unloaded_) rewriter_.replace(phi, load(b_.constant(plan_.slots[phi])));
    unloaded_.truncate(0);
    for (; next_ < ladders_.size() && ladders_[next_].place.id < next.id; ++next_) {
      if (plan_.bases[next_] != kNoSlot) access(ladders_[next_], plan_.bases[next_]);
    }
  }

  void access(const IndexLadder& ladder, u32 base) {
    const auto length = static_cast<u32>(ladder.elements.size());
    for (u32 k = 0; k < length; ++k) hold(base + k, ladder.elements[k]);
    const Value not_negative = b_.op(Op::MaxS, rewriter_.mapped(ladder.index), b_.constant(0));
    const Value slot = b_.add(b_.op(Op::MinS, not_negative, b_.constant(length - 1)), base);
    if (!ladder.data) return rewriter_.remap(ladder.place, load(slot));
    store(slot, ladder.data);
    for (u32 k = 0; k < length; ++k) {
      held_[base + k] = ladder.written[k];
      if (ladder.written[k]) rewriter_.remap(ladder.written[k], load(b_.constant(base + k)));
    }
  }

  /// For each slot, the phi after `marker` that is to be in it.
  Contents phis_after(Value marker) const {
    Contents phis(plan_.size);
    for (Value phi{marker.id + 1};
         phi.id < source_.size() && (merges(source_[phi].op) || is_constant(source_[phi].op));
         ++phi.id) {
      if (plan_.slots[phi] != kNoSlot && rewriter_.is_live(phi) && !plan_.is_from_ladder(phi))
        phis[plan_.slots[phi]] = phi;
    }
    return phis;
  }

  void hold_operands(const Contents& phis, u32 operand) {
    for (u32 slot = 0; slot < plan_.size; ++slot) {
      if (phis[slot]) hold(slot, source_[phis[slot]].args[operand]);
    }
  }

  /// Stores before a region what its first accesses need, so that it is not stored on every trip.
  void hold_for_region(Value begin, u32 end) {
    Contents wanted(plan_.size);
    for (size_t i = next_; i < ladders_.size() && ladders_[i].place.id < end; ++i) {
      for (u32 k = 0; plan_.bases[i] != kNoSlot && k < ladders_[i].elements.size(); ++k) {
        Value& first = wanted[plan_.bases[i] + k];
        if (!first) first = ladders_[i].elements[k];
      }
    }
    for (u32 slot = 0; slot < plan_.size; ++slot) {
      const Value value = wanted[slot];
      if (value && (value.id < begin.id || is_constant(source_[value].op))) hold(slot, value);
    }
  }

  void copy_control(Value old) {
    const ir::Inst& inst = source_[old];
    switch (inst.op) {
      case Op::If:
        hold_for_region(old, source_[Value{inst.imm}].imm);
        saved_.push_back(held_);
        break;
      case Op::Else:
        hold_operands(phis_after(Value{inst.imm}), 0);
        std::swap(held_, saved_.back());
        break;
      case Op::EndIf: end_if(old); break;
      case Op::Loop: begin_loop(old); break;
      case Op::EndLoop: end_loop(old); break;
      default:
        if (plan_.slots[old] == kNoSlot || held_[plan_.slots[old]] != old) break;
        unloaded_.push_back(old);
        return;
    }
    rewriter_.copy_control(old);
  }

  void end_if(Value end) {
    const Contents phis = phis_after(end);
    hold_operands(phis, 1);
    for (u32 slot = 0; slot < plan_.size; ++slot) {
      if (phis[slot] || held_[slot] != saved_.back()[slot]) held_[slot] = phis[slot];
    }
    saved_.pop_back();
  }

  void begin_loop(Value loop) {
    hold_for_region(loop, source_[loop].imm);
    const Contents phis = phis_after(loop);
    hold_operands(phis, 0);
    for (u32 slot = 0; slot < plan_.size; ++slot) {
      if (phis[slot]) held_[slot] = phis[slot];
    }
    saved_.push_back(held_);
  }

  /// Every trip starts with the contents that the first did.
  void end_loop(Value end) {
    const Value loop{source_[end].imm};
    const auto is_inside = [&](Value value) {
      return value.id > loop.id && !is_constant(source_[value].op);
    };
    const Contents exits = phis_after(end);
    for (u32 slot = 0; slot < plan_.size; ++slot) {
      const Value first = saved_.back()[slot];
      if (first) hold(slot, is_inside(first) ? source_[first].args[1] : first);
      if (exits[slot] && source_[exits[slot]].args[0] == held_[slot]) {
        held_[slot] = exits[slot];
      } else if (is_inside(held_[slot])) {
        held_[slot] = {};
      }
    }
    saved_.pop_back();
  }

  const ir::Function& source_;
  const std::vector<IndexLadder>& ladders_;
  const SlotPlan& plan_;
  ir::Rewriter rewriter_{source_};
  ir::Builder& b_ = rewriter_.builder();
  Contents held_;
  /// For each open region: the contents on entry, or at the end of its then arm.
  std::vector<Contents> saved_;
  SmallVector<Value> unloaded_;
  size_t next_ = 0;
};

u32 cost_of(const ir::Function& function) {
  u32 cost = 0;
  for (const ir::Inst& inst : function.code) {
    if (!is_constant(inst.op))
      cost += ir::group_of(inst.op) == ir::Group::Private ? kAccessCost : 1;
  }
  return cost;
}

/// A guess at how often each instruction runs.
ir::ValueMap<u32> find_weights(const ir::Function& function) {
  constexpr u32 kTrips = 8;
  ir::ValueMap<u32> weights(function, 1);
  u32 loops_end = 0;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    if (function[value].op == Op::Loop) loops_end = std::max(loops_end, function[value].imm);
    if (value.id < loops_end) weights[value] = kTrips;
  }
  return weights;
}

/// The ladders of the arrays that did not need so many copies in `indexed` as to lose the gain.
std::vector<IndexLadder> those_that_pay(const ir::Function& source,
                                        const std::vector<IndexLadder>& ladders,
                                        const SlotPlan& plan, const ir::Function& indexed) {
  std::vector<u32> costs(plan.starts.size());
  const ir::ValueMap<u32> new_weights = find_weights(indexed);
  for (const Value event : indexed.events) {
    if (!ir::is_array_access(indexed[event], ir::PrivateArray::Kind::Recovered)) continue;
    if (const auto slot = indexed.constant(indexed[event].args[1]))
      costs[plan.array_at(*slot)] += kAccessCost * new_weights[event];
  }
  std::vector<size_t> gains(plan.starts.size());
  const ir::ValueMap<u32> old_weights = find_weights(source);
  for (size_t i = 0; i < ladders.size(); ++i) {
    // An element takes a comparison and a select to read, and about twice as much to write.
    const size_t length = 2 * (ladders[i].elements.size() + ladders[i].written.size());
    if (plan.bases[i] != kNoSlot)
      gains[plan.array_at(plan.bases[i])] += length * old_weights[ladders[i].place];
  }
  std::vector<IndexLadder> paying;
  for (size_t i = 0; i < ladders.size(); ++i) {
    const u32 base = plan.bases[i];
    if (base != kNoSlot && gains[plan.array_at(base)] > costs[plan.array_at(base)])
      paying.push_back(ladders[i]);
  }
  return paying;
}

}  // namespace

ir::Function recover_arrays(ir::Function function) {
  // A routine runs elsewhere than where it stands.
  if (function.size() > kLargestFunction || function.uses(Op::Called) ||
      !analysis::may_have_index_ladders(function)) {
    return function;
  }
  ir::Function plain = ir::simplify(function);
  const std::vector<IndexLadder> ladders = analysis::find_index_ladders(plain);
  const SlotPlan plan(plain, ladders);
  std::optional<ir::Function> indexed = ArrayRecovery(plain, ladders, plan).run();
  if (indexed) {
    const std::vector<IndexLadder> paying = those_that_pay(plain, ladders, plan, *indexed);
    if (paying.size() < ladders.size())
      indexed = ArrayRecovery(plain, paying, SlotPlan(plain, paying)).run();
  }
  return indexed && cost_of(*indexed) < cost_of(plain) ? *std::move(indexed) : std::move(plain);
}

}  // namespace relane::passes
