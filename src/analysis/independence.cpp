#include "analysis/independence.hpp"

#include <algorithm>
#include <utility>

#include "analysis/uniformity.hpp"
#include "ir/access.hpp"

namespace relane::analysis {
namespace {

using ir::Op;
using ir::Value;

/// Bounds each walk that could go far. Running out only loses a fact.
constexpr u32 kWalkSteps = 48;
constexpr u32 kMostRounds = 4;
constexpr auto kNotWorkedOut = static_cast<Bdd>(~0U);

bool is_in_space(const ir::Inst& inst, ir::Space space) {
  return has(inst.op, ir::kAccess) && ir::Access::unpack(inst.imm).space == space;
}

bool is_private(const ir::Inst& inst) {
  return is_in_space(inst, ir::Space::Scratch) || ir::group_of(inst.op) == ir::Group::Private;
}

class IndependenceProof {
 public:
  IndependenceProof(const ir::Function& function, const ir::Liveness& live, Truth& truth)
      : function_(function),
        live_(live),
        truth_(truth),
        table_(truth_.table()),
        agreement_(function, Bdd::True),
        has_quads_(function.header.grouping == ir::Grouping::Quad) {
    Bdd launched = Bdd::True;
    for (Value value{1}; function.uses(Op::Launched) && launched == Bdd::True; ++value.id) {
      if (function[value].op == Op::Launched) launched = truth_.of(value);
    }
    const ir::Grouping grouping = function.header.grouping;
    if (grouping == ir::Grouping::Workgroup && function.header.thread_count() == 1)
      lone_lane_ = launched;
    // A vertex's wave has no other lane to leave out.
    if (grouping != ir::Grouping::Lane) launched_ = launched;
  }

  std::optional<Dependence> run() {
    for (round_ = 1;; ++round_) {
      retry_ = false;
      regions_.assign(1, {.path = launched_});
      for (Value value = next_to_visit(1); value.id < function_.size() && !dependence_;
           value = next_to_visit(value.id + 1)) {
        visit(value);
      }
      // A further round would only assume less.
      if (dependence_ || !retry_) return dependence_;
    }
  }

 private:
  struct Region {
    Value head;
    /// What is known in the lone run when it is here.
    Bdd path = Bdd::True;
    /// Whether the wave is sure to be here whenever the lone lane is.
    bool wave_follows = true;
    /// The lanes that have an effect in the region.
    Bdd demand = Bdd::False;
  };
  struct LoopProof {
    Value head;
    BddTable::Variable last_outer_variable = 0;
    /// The kStillLooping phi, if any.
    Value staying;
    /// The lanes whose two runs make the same trips for as long as they stay.
    Bdd in_step = Bdd::True;
  };

  /// Settles on the way the arithmetic whose operands the runs agree on, which is nearly all.
  Value next_to_visit(size_t id) {
    const ir::Inst* inst = function_.code.data() + id;
    const u8* const live = &live_[Value{}];
    Bdd* const agreement = &agreement_[Value{}];
    const auto doubt = [&](Value arg) { return static_cast<u32>(negate(agreement[arg.id])); };
    for (const size_t end = function_.size(); id < end; ++id, ++inst) {
      if (live[id] == 0) continue;
      const auto [x, y, z, w] = inst->args;
      if ((ir::properties_of(inst->op) & (ir::kPure | ir::kCrossLane)) != ir::kPure ||
          (doubt(x) | doubt(y) | doubt(z) | doubt(w)) != 0) {
        break;
      }
      agreement[id] = Bdd::True;
    }
    return Value{static_cast<u32>(id)};
  }

  LoopProof& proof_of(Value loop) {
    return *std::ranges::lower_bound(loops_, loop.id, {},
                                     [](const LoopProof& each) { return each.head.id; });
  }

  Bdd of(Value value) { return truth_.of(value); }
  static Bdd negate(Bdd f) { return BddTable::negate(f); }
  Bdd unless(Bdd exception, Bdd f) { return table_.either(exception, f); }

  void reject(Value cause, const char* reason) {
    if (!dependence_) dependence_ = Dependence{cause, reason};
  }

  /// Follows a disagreement back to where it began, for the message.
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

  bool is_vote(BddTable::Variable variable) const {
    const Op op = function_[truth_.source_of(variable)].op;
    return op == Op::Any || (op == Op::QuadAny && !has_quads_);
  }

  /// `f` in the lone run, where no other lane votes.
  Bdd alone(Bdd f) {
    const BddTable::Variable variable = table_.top(f);
    if (variable == 0) return f;
    const auto id = static_cast<u32>(f);
    if (id >= alone_.size()) alone_.resize(size_t{table_.id_limit()} + 32, kNotWorkedOut);
    if (alone_[id] != kNotWorkedOut) return alone_[id];
    // `f` itself is a true answer too, only a weaker one.
    if (depth_ == kWalkSteps * 4) return f;
    ++depth_;
    Bdd result = alone(table_.branch(f, false));
    if (!is_vote(variable)) {
      const Bdd high = alone(table_.branch(f, true));
      const bool unchanged = result == table_.branch(f, false) && high == table_.branch(f, true);
      result = unchanged ? f : table_.choose(table_.of_variable(variable), high, result);
    }
    --depth_;
    alone_[id] = result;
    return result;
  }

  bool holds_alone(Bdd where, Bdd claim) {
    return claim == Bdd::True || table_.implies(where, alone(claim));
  }

  Uniform uniformity(Value value) {
    if (!uniformity_) uniformity_ = find_uniformity(function_);
    return (*uniformity_)[value];
  }

  /// Where uniform values show, in both runs, that no lane at all has `mask`.
  Bdd empty_everywhere(Bdd mask, u32& steps) {
    const BddTable::Variable variable = table_.top(mask);
    if (variable == 0) return negate(mask);
    if (steps == 0) return Bdd::False;
    --steps;
    const Value source = truth_.source_of(variable);
    const Bdd high = empty_everywhere(table_.branch(mask, true), steps);
    const bool uniform = source && !is_vote(variable) && uniformity(source) != Uniform::No;
    if (!uniform && high == Bdd::False) return high;
    const Bdd low = empty_everywhere(table_.branch(mask, false), steps);
    if (!uniform) return table_.both(high, low);
    return table_.both(agreement_[source], table_.choose(table_.of_variable(variable), high, low));
  }

  /// Where, in both runs, `value` is a mere copy of the older `original`.
  Bdd copies(Value value, Value original, u32& steps) {
    if (value == original) return Bdd::True;
    const ir::Inst& inst = function_[value];
    if (inst.type == ir::kBool) {
      return table_.both(agreement_[value], table_.same(of(value), of(original)));
    }
    if (steps == 0 || value.id < original.id || (inst.op != Op::Select && inst.op != Op::Phi)) {
      return Bdd::False;
    }
    --steps;
    const u32 first = inst.op == Op::Select ? 1 : 0;
    const Bdd second = copies(inst.args[first + 1], original, steps);
    if (inst.op == Op::Phi && second == Bdd::False) return second;
    const Bdd either_way = copies(inst.args[first], original, steps);
    if (inst.op == Op::Phi) return table_.both(either_way, second);
    return table_.both(agreement_[inst.args[0]],
                       table_.choose(of(inst.args[0]), either_way, second));
  }
  Bdd copies(Value value, Value original) {
    u32 steps = kWalkSteps;
    return copies(value, original, steps);
  }

  Bdd agreement_on_choice(Value condition, Value x, Value y) {
    const Bdd chosen = table_.choose(of(condition), agreement_[x], agreement_[y]);
    if (agreement_[condition] == Bdd::True) return chosen;
    const Bdd either_way =
        function_[y].op == Op::Undef ? Bdd::False : table_.both(agreement_[y], copies(x, y));
    return table_.either(table_.both(agreement_[condition], chosen), either_way);
  }

  /// An operand that both runs see as `deciding` settles an And or an Or by itself.
  Bdd agreement_on_logic(const ir::Inst& inst, Bdd on_both) {
    Bdd result = on_both;
    for (const Value arg : {inst.args[0], inst.args[1]}) {
      const Bdd deciding = inst.op == Op::And ? negate(of(arg)) : of(arg);
      result = table_.either(result, table_.both(agreement_[arg], deciding));
    }
    return result;
  }

  /// Where the runs agree on a mask as a whole, though they may not on the votes that it is made
  /// of.
  Bdd agreement_on_mask(Bdd mask, u32& steps) {
    const BddTable::Variable variable = table_.top(mask);
    if (variable == 0) return Bdd::True;
    if (steps == 0) return Bdd::False;
    --steps;
    const Bdd high = table_.branch(mask, true);
    const Bdd low = table_.branch(mask, false);
    const Bdd on_high = agreement_on_mask(high, steps);
    const Bdd on_low = agreement_on_mask(low, steps);
    const Bdd either_way = table_.both(table_.both(on_high, on_low), table_.same(high, low));
    const Value source = truth_.source_of(variable);
    if (!source || is_vote(variable)) return either_way;
    const Bdd chosen = table_.choose(table_.of_variable(variable), on_high, on_low);
    return table_.either(either_way, table_.both(agreement_[source], chosen));
  }

  Bdd agreement_across_lanes(const ir::Inst& inst) {
    const Value operand = inst.args[inst.op == Op::ReadFirst ? 1 : 0];
    const bool takes_mask = inst.op == Op::Any || inst.op == Op::Ballot || inst.op == Op::ReadFirst;
    // Where one lane is launched, a mask of launched lanes has no other to speak of.
    if (takes_mask && lone_lane_ && table_.implies(of(inst.args[0]), *lone_lane_)) {
      return table_.both(*lone_lane_, table_.both(agreement_[inst.args[0]], agreement_[operand]));
    }
    switch (inst.op) {
      case Op::Any: {
        u32 steps = kWalkSteps / 4;
        const Bdd empty = empty_everywhere(of(operand), steps);
        return table_.both(agreement_[operand], table_.either(of(operand), empty));
      }
      case Op::QuadAny: return table_.both(agreement_[operand], of(operand));
      case Op::ReadFirst:
        if (uniformity(operand) == Uniform::No) return Bdd::False;
        return table_.both(agreement_[operand],
                           table_.both(agreement_[inst.args[0]], of(inst.args[0])));
      case Op::ReadLane:
        // The lane that is read may not have loaded what this one did, unless all lanes agree.
        return uniformity(operand) != Uniform::No && agreement_[operand] == Bdd::True ? Bdd::True
                                                                                      : Bdd::False;
      default: return Bdd::False;
    }
  }

  void demand(Bdd lanes) {
    if (regions_.size() > 1) regions_.back().demand = table_.either(regions_.back().demand, lanes);
  }

  void visit_effect(Value value, Bdd lanes, Bdd on_operands) {
    if (!table_.implies(lanes, on_operands)) {
      return reject_operands_of(value, lanes, "an effect depends on other lanes");
    }
    if (!is_private(function_[value]) && !table_.implies(lanes, launched_)) {
      return reject(value, "lanes that were not launched have an effect");
    }
    demand(lanes);
  }

  /// A load that only the wave makes is harmless; one that only the lone lane makes may fault.
  void visit_load(Value value, Bdd lanes, Bdd on_operands) {
    const ir::Inst& inst = function_[value];
    if (is_private(inst) || is_in_space(inst, ir::Space::Shared)) return;
    const Region& region = regions_.back();
    if (on_operands != Bdd::True &&
        !holds_alone(table_.both(region.path, alone(lanes)), on_operands)) {
      return reject_operands_of(value, lanes, "a load's address depends on other lanes");
    }
    if (!region.wave_follows) demand(table_.both(lanes, launched_));
  }

  Bdd visit_operation(Value value, const ir::Inst& inst) {
    Bdd on_operands = Bdd::True;
    for (const Value arg : inst.args) {
      if (!arg) break;
      on_operands = table_.both(on_operands, agreement_[arg]);
    }
    if (has(inst.op, ir::kPure) && !has(inst.op, ir::kCrossLane)) {
      if (on_operands == Bdd::True) return on_operands;
      if (inst.op == Op::Select)
        return agreement_on_choice(inst.args[0], inst.args[1], inst.args[2]);
      const bool logic = inst.type == ir::kBool && (inst.op == Op::And || inst.op == Op::Or);
      return logic ? agreement_on_logic(inst, on_operands) : on_operands;
    }
    const bool in_quad =
        inst.op == Op::QuadAny || inst.op == Op::QuadRead || inst.op == Op::QuadSwap;
    if (has(inst.op, ir::kNeedsQuad) || (in_quad && has_quads_)) {
      visit_effect(value, launched_, on_operands);
      return Bdd::True;
    }
    if (has(inst.op, ir::kCrossLane)) return agreement_across_lanes(inst);
    if (has(inst.op, ir::kPredicated)) {
      const Bdd lanes = of(inst.args[0]);
      has(inst.op, ir::kEffect) ? visit_effect(value, lanes, on_operands)
                                : visit_load(value, lanes, on_operands);
      return table_.both(lanes, on_operands);
    }
    if (inst.op == Op::Barrier) demand(launched_);
    if (inst.op == Op::GroupAny) reject(value, "waves reach barriers in different places");
    return Bdd::False;
  }

  void enter_arm(bool then) {
    const Region& outer = regions_[regions_.size() - 2];
    Region& region = regions_.back();
    const Value condition = function_[region.head].args[0];
    region.path = table_.both(outer.path, alone(then ? of(condition) : negate(of(condition))));
    region.wave_follows = outer.wave_follows && holds_alone(region.path, agreement_[condition]);
  }

  void end_if() {
    const Region region = regions_.back();
    regions_.pop_back();
    if (!table_.implies(region.demand, agreement_[function_[region.head].args[0]])) {
      return reject_operands_of(region.head, region.demand, "a branch depends on other lanes");
    }
    demand(region.demand);
  }

  void begin_loop(Value head) {
    of(head);
    if (round_ == 1) {
      BddTable::Variable last = loops_.empty() ? 0 : loops_.back().last_outer_variable;
      while (last < table_.variable_count() && truth_.source_of(last + 1).id < head.id) ++last;
      loops_.push_back({head, last});
    }
    regions_.push_back({head, regions_.back().path, regions_.back().wave_follows});
  }

  /// Assumes that each trip keeps the agreement that there was on entry; end_loop checks.
  Bdd visit_loop_phi(Value phi, const ir::Inst& inst) {
    Region& region = regions_.back();
    if ((inst.flags & ir::kStillLooping) != 0) {
      proof_of(region.head).staying = phi;
      region.path = table_.both(region.path, table_.same(of(phi), alone(of(inst.args[0]))));
    }
    if (round_ > kMostRounds) return Bdd::False;
    return table_.both(agreement_[phi], agreement_[inst.args[0]]);
  }

  template <typename Visit>
  void for_each_loop_phi(Value head, Visit visit) {
    for (Value phi{head.id + 1};
         function_[phi].op == Op::LoopPhi || ir::is_constant(function_[phi].op); ++phi.id) {
      if (function_[phi].op == Op::LoopPhi && live_[phi] != 0) visit(phi, function_[phi]);
    }
  }

  void end_loop(Value end, Value repeat) {
    const Region region = regions_.back();
    regions_.pop_back();
    LoopProof& loop = proof_of(region.head);
    const auto in_all_trips = [&](Bdd f) {
      return table_.for_all_after(loop.last_outer_variable, f);
    };
    const ir::Inst& staying = function_[loop.staying];
    const Bdd entered = loop.staying ? of(staying.args[0]) : Bdd::True;
    const Bdd present = loop.staying ? of(loop.staying) : Bdd::True;
    const Bdd stays = loop.staying ? of(staying.args[1]) : Bdd::True;

    Bdd each_trip = unless(negate(stays), agreement_[repeat]);
    u32 steps = kWalkSteps;
    const Bdd on_staying =
        table_.either(agreement_[staying.args[1]], agreement_on_mask(stays, steps));
    each_trip = table_.both(each_trip, unless(negate(present), on_staying));
    loop.in_step = table_.both(in_all_trips(each_trip), agreement_[staying.args[0]]);
    // Without the last, a lone lane might never leave a loop that the wave does.
    if (!table_.implies(stays, present) ||
        !table_.implies(region.demand, table_.both(present, loop.in_step)) ||
        !holds_alone(regions_.back().path, loop.in_step)) {
      return reject(end, "a loop's trips depend on other lanes");
    }
    demand(table_.both(entered, negate(in_all_trips(negate(region.demand)))));

    const Bdd goes_on = table_.both(stays, table_.both(of(repeat), loop.in_step));
    for_each_loop_phi(region.head, [&](Value phi, const ir::Inst& inst) {
      const Bdd kept = unless(negate(goes_on), agreement_[inst.args[1]]);
      if (table_.implies(agreement_[phi], kept)) return;
      agreement_[phi] = table_.both(agreement_[phi], in_all_trips(kept));
      retry_ = true;
    });
  }

  /// The wave may make more trips after a lane has left; they must leave the value as it was.
  Bdd agreement_on_exit(const ir::Inst& exit) {
    const LoopProof& loop = proof_of(Value{exit.imm});
    const Value last = exit.args[0];
    const auto in_all_trips = [&](Bdd f) {
      return table_.both(loop.in_step, table_.for_all_after(loop.last_outer_variable, f));
    };
    if (!loop.staying) return in_all_trips(agreement_[last]);

    const Bdd entered = of(function_[loop.staying].args[0]);
    const Bdd present = of(loop.staying);
    const Bdd while_present = in_all_trips(unless(negate(present), agreement_[last]));
    const Bdd leaves_early = table_.both(table_.both(entered, present),
                                         table_.both(of(condition_of(function_, Value{exit.imm})),
                                                     negate(of(function_[loop.staying].args[1]))));
    Bdd result = leaves_early == Bdd::False ? table_.both(entered, while_present) : Bdd::False;
    for_each_loop_phi(Value{exit.imm}, [&](Value phi, const ir::Inst& inst) {
      if (inst.args[1] != last) return;
      const Bdd unchanged =
          exit.type == ir::kBool ? table_.same(of(last), of(phi)) : copies(last, phi);
      const Bdd settled = in_all_trips(unless(present, unchanged));
      result = table_.either(result, table_.both(settled, table_.choose(entered, while_present,
                                                                        agreement_[inst.args[0]])));
    });
    return result;
  }

  Bdd agreement_on_phi(Value phi, const ir::Inst& inst) {
    const Value condition = condition_of(function_, Value{inst.imm});
    const Bdd on_choice = agreement_on_choice(condition, inst.args[0], inst.args[1]);
    if (inst.type != ir::kBool || on_choice == Bdd::True) return on_choice;
    // A flag may be sure for some lanes whichever way the votes behind it went, as after a break.
    u32 steps = table_.steps_for_walk(kWalkSteps * 4);
    return table_.either(on_choice, agreement_on_mask(of(phi), steps));
  }

  void visit(Value value) {
    const ir::Inst& inst = function_[value];
    Bdd& agreement = agreement_[value];
    if (!has(inst.op, ir::kControl)) {
      agreement = visit_operation(value, inst);
      return;
    }
    switch (inst.op) {
      case Op::If: regions_.push_back({value}); return enter_arm(true);
      case Op::Else: return inst.imm == value.id + 1 ? void() : enter_arm(false);
      case Op::EndIf: return end_if();
      case Op::Phi: agreement = agreement_on_phi(value, inst); return;
      case Op::Loop: return begin_loop(value);
      case Op::LoopPhi: agreement = visit_loop_phi(value, inst); return;
      case Op::EndLoop: return end_loop(value, inst.args[0]);
      default: agreement = agreement_on_exit(inst);
    }
  }

  const ir::Function& function_;
  const ir::Liveness& live_;
  Truth& truth_;
  BddTable& table_;
  /// For each value, where the two runs agree on it.
  ir::ValueMap<Bdd> agreement_;
  bool has_quads_;
  Bdd launched_ = Bdd::True;
  /// Set if only lane 0 is launched.
  std::optional<Bdd> lone_lane_;
  std::optional<ir::ValueMap<Uniform>> uniformity_;
  SmallVector<Bdd, 128> alone_;
  u32 depth_ = 0;
  SmallVector<Region> regions_;
  SmallVector<LoopProof> loops_;
  u32 round_ = 0;
  bool retry_ = false;
  std::optional<Dependence> dependence_;
};

}  // namespace

std::optional<Dependence> find_dependence(const ir::Function& function, const ir::Liveness& live,
                                          Truth& truth) {
  return IndependenceProof(function, live, truth).run();
}

}  // namespace relane::analysis
