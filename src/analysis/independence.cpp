// Walks the function, applies the rules in proof/ to each value, and checks what must hold of
// effects, loads, branches and loops. See "Obligations" in docs/per-lane-proof.md.
#include "analysis/independence.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "analysis/choice.hpp"
#include "analysis/helpers.hpp"
#include "analysis/proof/loop_induction.hpp"
#include "analysis/proof/loop_relations.hpp"
#include "ir/access.hpp"

namespace relane::analysis {
namespace {

using ir::Op;
using ir::Value;

/// Later rounds assume nothing of any loop phi, so the first of them is the last.
constexpr u32 kMostOptimisticRounds = 4;

bool is_in_space(const ir::Inst& inst, ir::Space space) {
  return has(inst.op, ir::kAccess) && ir::Access::unpack(inst.imm).space == space;
}

bool is_private(const ir::Inst& inst) {
  return is_in_space(inst, ir::Space::Scratch) || ir::group_of(inst.op) == ir::Group::Private;
}

/// The lanes that hold a thread.
Bdd find_launched(const ir::Function& function, Truth& truth) {
  // A vertex's wave has no other lane to leave out.
  if (function.header.grouping == ir::Grouping::Lane) return Bdd::True;
  for (Value value{1}; function.uses(Op::Launched) && value.id < function.size(); ++value.id) {
    if (function[value].op == Op::Launched) return truth.of(value);
  }
  return Bdd::True;
}

class IndependenceProof {
 public:
  IndependenceProof(const ir::Function& function, const ir::Liveness& live, Truth& truth,
                    Lanes lanes, std::span<const LoopRelations::LaneFact> lane_facts = {})
      : function_(function),
        live_(live),
        truth_(truth),
        table_(truth.table()),
        lanes_(lanes),
        lane_facts_(lane_facts),
        launched_(find_launched(function, truth)),
        helpers_(find_helpers(function, live)),
        lane_run_(function, truth, lanes),
        agreement_(function, truth, lane_run_, launched_, lanes),
        loops_(function, live, truth, agreement_) {}

  std::optional<Dependence> run() {
    for (round_ = 1;; ++round_) {
      hypotheses_hold_ = true;
      agreement_.begin_round();
      discarded_ = Bdd::False;
      regions_.assign(1, {.path = launched_, .witnesses = launched_});
      for (Value value = skip_agreed_arithmetic(1); value.id < function_.size() && !dependence_;
           value = skip_agreed_arithmetic(value.id + 1)) {
        visit(value);
      }
      check_discards();
      // A dependence is final, since a further round would only assume less.
      if (dependence_ || hypotheses_hold_) return dependence_;
    }
  }

 private:
  /// An if, a loop, or the whole function.
  struct Region {
    Value head;
    /// The path condition: what holds in the lane run whenever it is here.
    Bdd path = Bdd::True;
    /// Whether the wave run is sure to be here whenever the lane run is.
    bool wave_follows = true;
    /// The lanes for which it matters that both runs come here or neither does.
    Bdd observers = Bdd::False;
    /// A mask that some launched lane has whenever the wave is here.
    Bdd witnesses = Bdd::True;
    /// For an if: the condition of the arm that is being walked.
    Bdd taken = Bdd::True;
  };

  /// The fast path. Nearly all values are arithmetic on operands that the runs always agree on, so
  /// they always agree on it too. This marks those from `id` on, and returns the first other value.
  Value skip_agreed_arithmetic(size_t id) {
    const ir::Inst* inst = function_.code.data() + id;
    const u8* const live = &live_[Value{}];
    Bdd* const agreement = &agreement_[Value{}];
    const auto may_differ = [&](Value arg) {
      return static_cast<u32>(BddTable::negate(agreement[arg.id]));
    };
    for (const size_t end = function_.size(); id < end; ++id, ++inst) {
      if (live[id] == 0) continue;
      const auto [x, y, z, w] = inst->args;
      if ((ir::properties_of(inst->op) & (ir::kPure | ir::kCrossLane)) != ir::kPure ||
          (may_differ(x) | may_differ(y) | may_differ(z) | may_differ(w)) != 0) {
        break;
      }
      agreement[id] = Bdd::True;
    }
    return Value{static_cast<u32>(id)};
  }

  void visit(Value value) {
    const ir::Inst& inst = function_[value];
    Bdd& agreement = agreement_[value];
    if (!has(inst.op, ir::kControl)) {
      agreement = visit_operation(value, inst);
      return;
    }
    switch (inst.op) {
      case Op::If: open_region(value); return enter_arm(true);
      case Op::Else: return inst.imm == value.id + 1 ? void() : enter_arm(false);
      case Op::EndIf: return end_if();
      case Op::Phi: agreement = agreement_.on_phi(value, inst); return;
      case Op::Loop: return begin_loop(value);
      case Op::LoopPhi: agreement = visit_loop_phi(value, inst); return;
      case Op::EndLoop: return end_loop(value, inst.args[0]);
      default:
        if (inst.type == ir::kBool) agreement = agreement_.or_on_formula(value, agreement);
    }
  }

  /// Checks the operation's obligation, if it has one, and returns its agreement condition.
  Bdd visit_operation(Value value, const ir::Inst& inst) {
    const Bdd on_operands = agreement_.on_operands(inst);
    if (has(inst.op, ir::kPure) && !has(inst.op, ir::kCrossLane)) {
      return agreement_.on_arithmetic(value, on_operands);
    }
    if (lanes_ == Lanes::MayMeet && is_meeting(inst)) {
      add_observers(Bdd::True);
      return on_operands == Bdd::True && inst.op != Op::Clock ? Bdd::True : Bdd::False;
    }
    const bool has_quads = function_.header.grouping == ir::Grouping::Quad;
    if (has(inst.op, ir::kNeedsQuad) || (has(inst.op, ir::kWithinQuad) && has_quads)) {
      // The host has the same quad, so this is right if all four lanes bring the right operands.
      check_effect(value, launched_, on_operands);
      return Bdd::True;
    }
    if (has(inst.op, ir::kCrossLane)) return agreement_.on_cross_lane(inst);
    if (has(inst.op, ir::kPredicated)) {
      const Bdd lanes = truth_.of(inst.args[0]);
      if (inst.op == Op::Demote && note_discard(value, lanes)) return Bdd::True;
      has(inst.op, ir::kEffect) ? check_effect(value, lanes, on_operands)
                                : check_load(value, lanes, on_operands);
      const Bdd made = table_.both(lanes, on_operands);
      if (lanes_ == Lanes::Apart) return made;
      // Other lanes may read what this one gets without the access, which is no less defined.
      return table_.either(made, table_.both(agreement_[inst.args[0]], BddTable::negate(lanes)));
    }
    if (inst.op == Op::Barrier) add_observers(regions_.back().witnesses);
    if (inst.op == Op::GroupAny) reject(value, "waves reach barriers in different places");
    return Bdd::False;
  }

  void add_observers(Bdd lanes) {
    if (regions_.size() == 1) return;
    regions_.back().observers = table_.either(regions_.back().observers, lanes);
  }

  /// Obligation 1. The predicate is one of the operands, so this covers an effect of either run.
  void check_effect(Value value, Bdd lanes, Bdd on_operands) {
    if (!table_.implies(lanes, on_operands)) {
      return reject_operands_of(value, lanes, "an effect depends on other lanes");
    }
    if (!is_private(function_[value]) && !table_.implies(lanes, launched_)) {
      return reject(value, "lanes that were not launched have an effect");
    }
    add_observers(lanes);
  }

  /// A pixel dies at the end, so it does not matter which instruction discards it. False in a loop,
  /// where a formula speaks of one trip.
  bool note_discard(Value demote, Bdd lanes) {
    for (const Region& region : std::span(regions_).subspan(1)) {
      if (function_[region.head].op == Op::Loop) return false;
      lanes = table_.both(lanes, region.taken);
    }
    discarded_ = table_.either(discarded_, lanes);
    last_demote_ = demote;
    return true;
  }

  /// Obligation 5.
  void check_discards() {
    if (discarded_ == Bdd::False || dependence_) return;
    if (!table_.implies(discarded_, launched_) ||
        !table_.implies(launched_, agreement_.on_formula(discarded_))) {
      reject(last_demote_, "whether a pixel is discarded depends on other lanes");
    }
  }

  /// Obligation 2. A load of the wave run alone is harmless; one of the lane run alone may fault.
  void check_load(Value value, Bdd lanes, Bdd on_operands) {
    const ir::Inst& inst = function_[value];
    if (is_private(inst) || is_in_space(inst, ir::Space::Shared)) return;
    const Region& region = regions_.back();
    if (on_operands != Bdd::True &&
        !lane_run_.proves(table_.both(region.path, lane_run_.without_votes(lanes)), on_operands)) {
      return reject_operands_of(value, lanes, "a load's address depends on other lanes");
    }
    if (!region.wave_follows) add_observers(table_.both(lanes, launched_));
  }

  void open_region(Value head) {
    if (regions_.size() == 1 && head.id >= helpers_.stop_at) {
      regions_[0].path =
          table_.both(regions_[0].path, BddTable::negate(truth_.of(helpers_.is_helper)));
    }
    const Region& outer = regions_.back();
    regions_.push_back({head, outer.path, outer.wave_follows, Bdd::False, outer.witnesses});
  }

  void enter_arm(bool then) {
    const Region& outer = regions_[regions_.size() - 2];
    Region& region = regions_.back();
    const Value condition = function_[region.head].args[0];
    const Bdd taken = then ? truth_.of(condition) : BddTable::negate(truth_.of(condition));
    region.taken = taken;
    region.witnesses = outer.witnesses;
    if (const ir::Inst& vote = function_[condition];
        then && vote.op == Op::Any && function_.uses(Op::Barrier) &&
        table_.implies(truth_.of(vote.args[0]), launched_)) {
      region.witnesses = truth_.of(vote.args[0]);
    }
    region.path = table_.both(outer.path, lane_run_.without_votes(taken));
    region.wave_follows =
        outer.wave_follows && lane_run_.proves(region.path, agreement_[condition]);
  }

  /// Obligation 3.
  void end_if() {
    const Region region = regions_.back();
    regions_.pop_back();
    if (!table_.implies(region.observers, agreement_[function_[region.head].args[0]])) {
      return reject_operands_of(region.head, region.observers, "a branch depends on other lanes");
    }
    add_observers(region.observers);
  }

  void begin_loop(Value head) {
    if (round_ == 1) loops_.add_loop(head);
    open_region(head);
  }

  Bdd visit_loop_phi(Value phi, const ir::Inst& inst) {
    Region& region = regions_.back();
    if ((inst.flags & ir::kStillLooping) != 0) {
      loops_.summary_of(region.head).active_phi = phi;
      // The lane run makes no trip after the lane has left, so there the phi keeps its first value.
      region.path = table_.both(
          region.path,
          table_.same(truth_.of(phi), lane_run_.without_votes(truth_.of(inst.args[0]))));
    }
    return round_ > kMostOptimisticRounds ? Bdd::False : loops_.hypothesis_for(phi);
  }

  /// Obligation 4, and the inductive step.
  void end_loop(Value end, Value repeat) {
    const Region body = regions_.back();
    regions_.pop_back();
    LoopSummary& loop = loops_.summary_of(body.head);
    const LoopLanes lanes = loops_.lanes_of(loop);
    loops_.find_same_trips(loop, lanes, repeat);
    if (!table_.implies(lanes.continues, lanes.active) ||
        !table_.implies(body.observers, table_.both(lanes.active, loop.same_trips)) ||
        !lane_run_.proves(regions_.back().path, loop.same_trips)) {
      return reject(end, "a loop's trips depend on other lanes");
    }
    const Bdd never_observes = loops_.in_all_trips(loop, BddTable::negate(body.observers));
    add_observers(table_.both(lanes.entered, BddTable::negate(never_observes)));
    // Obligation 3: a loop that only the lane run enters might never end.
    if (!body.wave_follows) add_observers(table_.both(lanes.entered, launched_));
    if (!loops_.check_hypotheses(loop, lanes, repeat)) hypotheses_hold_ = false;
    const auto fact = std::ranges::lower_bound(
        lane_facts_, end.id, {},
        [](const LoopRelations::LaneFact& each) { return each.end_loop.id; });
    if (fact != lane_facts_.end() && fact->end_loop == end) {
      regions_.back().path =
          table_.both(regions_.back().path, lane_run_.without_votes(fact->holds));
    }
    // The formula of one may speak of the others.
    for_each_result(function_, end, Op::Exit, [&](Value exit) {
      if (live_[exit] != 0) agreement_[exit] = loops_.agreement_on_exit(function_[exit]);
    });
  }

  void reject(Value cause, const char* reason) {
    if (!dependence_) dependence_ = Dependence{cause, reason};
  }

  /// Follows a disagreement in `lanes` back to where it began, for the message.
  void reject_operands_of(Value user, Bdd lanes, const char* reason) {
    Value cause = user;
    for (Value next = user; next;) {
      cause = std::exchange(next, Value{});
      if (has(function_[cause].op, ir::kCrossLane) && cause != user) break;
      for (const Value arg : function_[cause].args) {
        if (arg && arg.id < cause.id && !table_.implies(lanes, agreement_[arg])) next = arg;
      }
    }
    const Op op = function_[cause].op;
    if (op == Op::Phi) reason = "a scalar written behind a skipped branch is read by other lanes";
    if (op == Op::Exit) reason = "a value depends on how many trips the whole wave makes";
    if (has(op, ir::kCrossLane)) reason = "a lane reads other lanes";
    if (op == Op::Ballot) reason = "a lane mask is used as a number";
    if (op == Op::Any) reason = "the result of a vote is used by lanes that did not cause it";
    reject(cause, reason);
  }

  const ir::Function& function_;
  const ir::Liveness& live_;
  Truth& truth_;
  BddTable& table_;
  Lanes lanes_;
  std::span<const LoopRelations::LaneFact> lane_facts_;
  Bdd launched_;
  Helpers helpers_;
  LaneRun lane_run_;
  Agreement agreement_;
  LoopInduction loops_;
  SmallVector<Region> regions_;
  /// The pixels that the demotions so far discard.
  Bdd discarded_ = Bdd::False;
  Value last_demote_;
  u32 round_ = 0;
  bool hypotheses_hold_ = true;
  std::optional<Dependence> dependence_;
};

}  // namespace

std::optional<Dependence> find_dependence(const ir::Function& function, const ir::Liveness& live,
                                          Truth& truth, Lanes lanes) {
  const std::optional<Dependence> dependence =
      IndependenceProof(function, live, truth, lanes).run();
  if (!dependence || function[dependence->cause].op == Op::Shuffle) return dependence;
  std::optional<LoopRelations> related = relate_loop_flags(function, live, truth, lanes);
  if (!related) return dependence;
  const std::optional<Dependence> second =
      IndependenceProof(function, live, related->truth, lanes, related->lane_facts).run();
  return !second || second->cause.id > dependence->cause.id ? second : dependence;
}

}  // namespace relane::analysis
