#include "analysis/proof/loop_induction.hpp"

#include <algorithm>

namespace relane::analysis {

using ir::Op;
using ir::Value;

void LoopInduction::add_loop(Value head) {
  // Variables are made in program order, and this makes all those before the loop.
  of(head);
  BddTable::Variable last = loops_.empty() ? 0 : loops_.back().last_invariant;
  while (last < table_.variable_count() && truth_.source_of(last + 1).id < head.id) ++last;
  loops_.push_back({head, last});
}

LoopSummary& LoopInduction::summary_of(Value head) {
  return *std::ranges::lower_bound(loops_, head.id, {},
                                   [](const LoopSummary& each) { return each.head.id; });
}

LoopLanes LoopInduction::lanes_of(const LoopSummary& loop) {
  if (!loop.active_phi) return {Bdd::True, Bdd::True, Bdd::True};
  const ir::Inst& phi = function_[loop.active_phi];
  return {of(phi.args[0]), of(loop.active_phi), of(phi.args[1])};
}

template <typename Visit>
void LoopInduction::for_each_phi(Value head, Visit visit) {
  for (Value phi{head.id + 1};
       function_[phi].op == Op::LoopPhi || ir::is_constant(function_[phi].op); ++phi.id) {
    if (function_[phi].op == Op::LoopPhi && live_[phi] != 0) visit(phi, function_[phi]);
  }
}

// The runs agree on whether the lane enters, on whether an active lane continues, and, if it does,
// on whether there is another trip.
void LoopInduction::find_same_trips(LoopSummary& loop, const LoopLanes& lanes, Value repeat) {
  // With no such phi these are absent operands, on which the runs agree.
  const Value entered = function_[loop.active_phi].args[0];
  const Value continues = function_[loop.active_phi].args[1];
  const Bdd on_repeating = implication(lanes.continues, agreement_[repeat]);
  const Bdd each_trip = table_.both(on_repeating, implication(lanes.active, agreement_[continues]));
  loop.same_trips = table_.both(in_all_trips(loop, each_trip), agreement_[entered]);
}

bool LoopInduction::check_hypotheses(const LoopSummary& loop, const LoopLanes& lanes,
                                     Value repeat) {
  const Bdd both_repeat = table_.both(lanes.continues, table_.both(of(repeat), loop.same_trips));
  bool all_hold = true;
  for_each_phi(loop.head, [&](Value phi, const ir::Inst& inst) {
    const Bdd preserved = implication(both_repeat, agreement_[inst.args[1]]);
    if (table_.implies(agreement_[phi], preserved)) return;
    agreement_[phi] = table_.both(agreement_[phi], in_all_trips(loop, preserved));
    all_hold = false;
  });
  return all_hold;
}

bool LoopInduction::is_invariant(const LoopSummary& loop, Value value, u32 depth) const {
  const ir::Inst& inst = function_[value];
  if (value.id < loop.head.id || inst.op == Op::Const) return true;
  if (inst.op == Op::LoopPhi) return inst.args[1] == value && inst.args[0].id < loop.head.id;
  const auto is_fixed = [&](Value arg) { return is_invariant(loop, arg, depth - 1); };
  return depth > 0 && has(inst.op, ir::kPure) && !has(inst.op, ir::kCrossLane) &&
         std::ranges::all_of(inst.args, is_fixed);
}

// The lane run takes the value from the lane's last trip, and the wave run from the wave's.
Bdd LoopInduction::agreement_on_exit(const ir::Inst& exit) {
  const LoopSummary& loop = summary_of(Value{exit.imm});
  const Value result = exit.args[0];
  const auto always = [&](Bdd f) { return table_.both(loop.same_trips, in_all_trips(loop, f)); };
  if (!loop.active_phi || is_invariant(loop, result)) return always(agreement_[result]);

  const LoopLanes lanes = lanes_of(loop);
  const Bdd while_active = always(implication(lanes.active, agreement_[result]));
  // Either those are the same trip,
  const Bdd ends = BddTable::negate(of(condition_of(function_, loop.head)));
  const Bdd leaves =
      table_.both(table_.both(lanes.entered, lanes.active), BddTable::negate(lanes.continues));
  const Bdd stays_to_end = table_.implies(leaves, ends)
                               ? Bdd::True
                               : always(implication(leaves, agreement_.holds_in_both(ends)));
  Bdd agrees = table_.both(stays_to_end, table_.both(lanes.entered, while_active));
  // or a phi carries the value, unchanged, through the trips in which the lane is not active.
  for_each_phi(loop.head, [&](Value phi, const ir::Inst& inst) {
    if (inst.args[1] != result) return;
    const Bdd unchanged = exit.type == ir::kBool ? table_.same(of(result), of(phi))
                                                 : agreement_.are_equal(result, phi);
    Bdd carried = in_all_trips(loop, table_.either(lanes.active, unchanged));
    // Equal formulas may rest on older values that differ between the runs.
    if (exit.type == ir::kBool) carried = agreement_.holds_in_both(carried);
    carried = table_.both(loop.same_trips, carried);
    agrees = table_.either(agrees, table_.both(carried, table_.choose(lanes.entered, while_active,
                                                                      agreement_[inst.args[0]])));
  });
  return agrees;
}

}  // namespace relane::analysis
