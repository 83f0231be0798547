#include "passes/lanes/undo_waterfalls.hpp"

#include <algorithm>

#include "analysis/choice.hpp"
#include "analysis/uniformity.hpp"
#include "ir/access.hpp"
#include "ir/rewriter.hpp"
#include "passes/lanes/wave_idioms.hpp"

namespace relane::passes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

/// What becomes of an instruction in a waterfall.
enum class Fate : u8 {
  Stays,
  /// The Loop, and its EndLoop.
  Unrolls,
  /// It reads the first lane's index, which is that of each lane that is served.
  IsOwnIndex,
  /// It compares the two.
  IsTrue,
  /// A result that every trip gives alike, unless no lane entered.
  IsSameInEachTrip,
  /// It tells of other trips, or of the lanes that they serve, so nothing may come to depend on it.
  IsUnknown,
};

class WaterfallFinder {
 public:
  WaterfallFinder(const ir::Function& wave, const ir::Liveness& live, analysis::Truth& truth)
      : wave_(wave), live_(live), truth_(truth), table_(truth.table()), fates_(wave) {}

  /// Of the innermost loops. None if no loop is a waterfall.
  std::optional<ir::ValueMap<Fate>> run() && {
    bool found = false;
    Value loop;
    for (Value value{1}; value.id < wave_.size(); ++value.id) {
      const ir::Inst& inst = wave_[value];
      if (inst.op == Op::Loop) loop = value;
      if (inst.op != Op::EndLoop || inst.imm != loop.id || live_[loop] == 0) continue;
      if (is_waterfall(loop)) {
        found = true;
        fates_[loop] = fates_[value] = Fate::Unrolls;
      } else {
        std::fill(&fates_[loop], &fates_[value], Fate::Stays);
      }
    }
    return found ? std::optional(std::move(fates_)) : std::nullopt;
  }

 private:
  template <typename Test>
  bool holds_in_body(Value loop, Test test) {
    for (Value value{loop.id + 1}; value.id < wave_[loop].imm; ++value.id) {
      if (live_[value] != 0 && !test(value, wave_[value])) return false;
    }
    return true;
  }

  /// The operand of `read`, if it gives that of the first active lane.
  Value index_read_by(Value read) {
    const ir::Inst& first = wave_[first_lane_read_in(wave_, read)];
    return first.op == Op::ReadFirst && truth_.of(first.args[0]) == active_ ? first.args[1]
                                                                            : Value{};
  }

  bool is_half_of(Value half, Value whole, u32 which) const {
    const ir::Inst& pair = wave_[whole];
    if (pair.op == Op::Pack) return pair.args[which] == half;
    return wave_[half].op == (which == 0 ? Op::Low : Op::High) && wave_[half].args[0] == whole;
  }

  /// Notes the reads, if `first` is the first active lane's `own`.
  bool is_first_of(Value first, Value own) {
    const ir::Inst& inst = wave_[first];
    SmallVector<Value, 2> reads{first};
    if (inst.op == Op::Pack) reads = {inst.args[0], inst.args[1]};
    for (u32 i = 0; i < reads.size(); ++i) {
      const Value index = index_read_by(reads[i]);
      if (reads[i].id < loop_.id ||
          (inst.op == Op::Pack ? !is_half_of(index, own, i) : index != own))
        return false;
    }
    for (const Value read : reads) {
      fates_[read] = Fate::IsOwnIndex;
      indices_.push_back(index_read_by(read));
    }
    return true;
  }

  /// Whether `value` is the older `original` in all of `lanes`.
  bool keeps(Value value, Value original, Bdd lanes, u32& fuel) {
    if (value == original || lanes == Bdd::False) return true;
    if (wave_[value].type == ir::kBool)
      return table_.implies(lanes, table_.same(truth_.of(value), truth_.of(original)));
    if (fuel == 0 || !analysis::is_choice(wave_[value])) return false;
    --fuel;
    const analysis::Choice sides = analysis::sides_of(wave_, value);
    const Bdd condition = truth_.of(sides.condition);
    return keeps(sides.if_true, original, table_.both(lanes, condition), fuel) &&
           keeps(sides.if_false, original, table_.both(lanes, BddTable::negate(condition)), fuel);
  }

  /// What `value` is in a trip that serves some lane.
  Value when_serving(Value value, Bdd served) {
    if (wave_[value].op != Op::Phi) return value;
    const analysis::Choice sides = analysis::sides_of(wave_, value);
    const ir::Inst& vote = wave_[sides.condition];
    return vote.op == Op::Any && truth_.of(vote.args[0]) == served ? sides.if_true : value;
  }

  bool is_invariant(Value value, u32 depth) const {
    const ir::Inst& inst = wave_[value];
    if (value.id < loop_.id || inst.op == Op::Const) return true;
    const auto is_fixed = [&](Value arg) { return is_invariant(arg, depth - 1); };
    return depth > 0 && has(inst.op, ir::kInteger) && std::ranges::all_of(inst.args, is_fixed);
  }

  /// Where other trips leave a phi alone, a lane starts its own trip with the first value, and ends
  /// the loop with what that trip left.
  void find_values_of_other_trips(Value active_phi, Bdd served, Bdd waits) {
    const ir::Inst& repeat = wave_[when_serving(analysis::condition_of(wave_, loop_), served)];
    const bool each_trip_serves =
        repeat.op == Op::Any && table_.implies(truth_.of(repeat.args[0]), waits);
    SmallVector<Value> results;
    analysis::for_each_result(wave_, loop_, Op::LoopPhi, [&](Value phi) {
      if (live_[phi] == 0 || phi == active_phi) return;
      u32 fuel = 16;
      if (keeps(wave_[phi].args[1], phi, BddTable::negate(served), fuel)) {
        results.push_back(wave_[phi].args[1]);
      } else {
        fates_[phi] = Fate::IsUnknown;
      }
    });
    analysis::for_each_result(wave_, Value{wave_[loop_].imm}, Op::Exit, [&](Value exit) {
      WorkBudget::spend(results.size());
      const Value result = wave_[exit].args[0];
      if (std::ranges::count(results, result) != 0) return;
      const bool is_same = each_trip_serves && is_invariant(when_serving(result, served), 2);
      fates_[exit] = is_same ? Fate::IsSameInEachTrip : Fate::IsUnknown;
    });
  }

  /// Trips run one after another, so two accesses of which one writes could tell them apart.
  bool order_of_trips_is_free(Bdd served) {
    u32 accesses = 0;
    bool writes = false;
    const bool are_served = holds_in_body(loop_, [&](Value, const ir::Inst& inst) {
      if (inst.op == Op::GuestImageWaveRead) return false;
      if (!has(inst.op, ir::kPredicated)) return !has(inst.op, ir::kEffect) || inst.op == Op::Wait;
      const bool is_scalar =
          inst.op == Op::ScalarBufferLoad ||
          (inst.op == Op::Load && ir::Access::unpack(inst.imm).space == ir::Space::Constant);
      accesses += is_scalar ? 0 : 1;
      writes |= has(inst.op, ir::kEffect);
      return !has(inst.op, ir::kEffect) || table_.implies(truth_.of(inst.args[0]), served);
    });
    return are_served && (!writes || accesses == 1);
  }

  /// A derivative sees the registers of lanes that earlier trips may have served.
  bool serves_whole_quads() {
    const bool needs_quad = !holds_in_body(loop_, [](Value, const ir::Inst& inst) {
      return !has(inst.op, ir::kNeedsQuad | ir::kWithinQuad);
    });
    if (!needs_quad) return true;
    if (wave_.header.grouping != ir::Grouping::Quad) return false;
    if (!in_quad_) in_quad_ = analysis::find_uniformity(wave_, analysis::Among::LanesOfQuad);
    return std::ranges::all_of(indices_, [&](Value index) {
      const bool is_carried = index.id > loop_.id && wave_[index].op == Op::LoopPhi;
      return (*in_quad_)[is_carried ? wave_[index].args[0] : index] != analysis::Uniform::No;
    });
  }

  bool is_waterfall(Value loop) {
    loop_ = loop;
    indices_.clear();
    Value active_phi;
    analysis::for_each_result(wave_, loop, Op::LoopPhi, [&](Value phi) {
      if ((wave_[phi].flags & ir::kStillLooping) != 0) active_phi = phi;
    });
    if (!active_phi) return false;
    const Bdd entered = truth_.of(wave_[active_phi].args[0]);
    Bdd served = active_ = table_.both(entered, truth_.of(active_phi));
    holds_in_body(loop, [&](Value value, const ir::Inst& inst) {
      const auto [x, y, z, w] = inst.args;
      if (inst.op == Op::Eq && (is_first_of(x, y) || is_first_of(y, x))) {
        fates_[value] = Fate::IsTrue;
        served = table_.both(served, truth_.of(value));
      }
      return true;
    });
    if (indices_.empty()) return false;

    const Bdd goes_on = table_.both(truth_.of(wave_[active_phi].args[1]),
                                    truth_.of(analysis::condition_of(wave_, loop)));
    const Bdd waits = table_.both(active_, BddTable::negate(served));
    const Bdd is_possible = table_.either(entered, BddTable::negate(truth_.of(active_phi)));
    if (!table_.implies(is_possible, table_.same(goes_on, waits)) ||
        !order_of_trips_is_free(served) || !serves_whole_quads()) {
      return false;
    }
    find_values_of_other_trips(active_phi, served, waits);
    holds_in_body(loop, [&](Value value, const ir::Inst& inst) {
      if (!has(inst.op, ir::kCrossLane) || has(inst.op, ir::kWithinQuad)) return true;
      const bool is_own_vote =
          inst.op == Op::Any &&
          (truth_.of(inst.args[0]) == active_ || table_.implies(truth_.of(inst.args[0]), served));
      if (!is_own_vote && fates_[value] == Fate::Stays) fates_[value] = Fate::IsUnknown;
      return true;
    });
    return true;
  }

  const ir::Function& wave_;
  const ir::Liveness& live_;
  analysis::Truth& truth_;
  BddTable& table_;
  ir::ValueMap<Fate> fates_;
  std::optional<ir::ValueMap<analysis::Uniform>> in_quad_;
  /// Of the loop that is being looked at.
  Value loop_;
  Bdd active_ = Bdd::False;
  SmallVector<Value> indices_;
};

class WaterfallUnroller {
 public:
  WaterfallUnroller(const ir::Function& wave, const ir::Liveness& live,
                    const ir::ValueMap<Fate>& fates)
      : wave_(wave), fates_(fates), rewriter_(wave, live), b_(rewriter_.builder()) {}

  ir::Function run() {
    for (Value old{1}; old.id < wave_.size(); ++old.id) {
      if (!rewriter_.is_live(old)) continue;
      if (fates_[old] == Fate::Unrolls) {
        b_.set_offset(wave_.offsets[old.id]);
        wave_[old].op == Op::Loop ? begin_trip(old) : end_trip(old);
      } else if (has(wave_[old].op, ir::kControl)) {
        old = rewriter_.copy_control(old);
      } else {
        rewriter_.remap(old, replacement_for(old, rewriter_.mapped_inst(old)));
      }
    }
    return b_.finish();
  }

 private:
  /// The proof never takes the runs to agree on the clock.
  Value unknown(ir::Type type) {
    const Value clock = b_.op(Op::Clock);
    const Value scalar = type.scalar == ir::Scalar::B64    ? clock
                         : type.scalar == ir::Scalar::Bool ? b_.ne(b_.low(clock), 0)
                                                           : b_.low(clock);
    return b_.compose(SmallVector<Value>(type.count, scalar));
  }

  Value replacement_for(Value old, const ir::Inst& inst) {
    switch (fates_[old]) {
      case Fate::IsOwnIndex: return rewriter_.mapped(wave_[first_lane_read_in(wave_, old)].args[1]);
      case Fate::IsTrue: return Builder::kTrue;
      case Fate::IsUnknown: return unknown(inst.type);
      default: return b_.make(inst);
    }
  }

  /// A lane that does not enter has no index, and must not load from where that would lead.
  void begin_trip(Value loop) {
    analysis::for_each_result(wave_, loop, Op::LoopPhi, [&](Value phi) {
      if (!rewriter_.is_live(phi)) return;
      if (fates_[phi] == Fate::IsUnknown) return rewriter_.replace(phi, unknown(wave_[phi].type));
      const Value initial = rewriter_.mapped(wave_[phi].args[0]);
      if ((wave_[phi].flags & ir::kStillLooping) != 0) entered_ = initial;
      phis_.push_back(phi);
      rewriter_.replace(phi, initial);
    });
    vote_ = b_.op(Op::Any, entered_);
    if (vote_ != Builder::kTrue) b_.begin_if(vote_);
  }

  void end_trip(Value end) {
    SmallVector<Value> exits;
    SmallVector<Value> results;
    analysis::for_each_result(wave_, end, Op::Exit, [&](Value exit) {
      if (rewriter_.is_live(exit) && fates_[exit] != Fate::IsUnknown)
        results.push_back(rewriter_.mapped(wave_[exits.push_back(exit)].args[0]));
    });
    if (vote_ != Builder::kTrue) {
      b_.begin_else();
      SmallVector<Value> if_skipped;
      for (const Value exit : exits) {
        const Value* const phi = std::ranges::find(phis_, wave_[exit].args[0],
                                                   [&](Value each) { return wave_[each].args[1]; });
        if_skipped.push_back(phi != phis_.end() ? rewriter_.mapped(*phi)
                                                : unknown(wave_[exit].type));
      }
      b_.end_if();
      for (size_t i = 0; i < exits.size(); ++i) results[i] = b_.phi(results[i], if_skipped[i]);
    }
    for (size_t i = 0; i < exits.size(); ++i) rewriter_.replace(exits[i], results[i]);
    analysis::for_each_result(wave_, end, Op::Exit, [&](Value exit) {
      if (rewriter_.is_live(exit)) rewriter_.replace(exit, unknown(wave_[exit].type));
    });
    phis_.clear();
  }

  const ir::Function& wave_;
  const ir::ValueMap<Fate>& fates_;
  ir::Rewriter rewriter_;
  Builder& b_;
  Value entered_;
  Value vote_;
  SmallVector<Value> phis_;
};

}  // namespace

std::optional<ir::Function> undo_waterfalls(const ir::Function& wave, const ir::Liveness& live,
                                            analysis::Truth& truth) {
  if (!wave.uses(Op::ReadFirst) || !wave.uses(Op::Loop)) return std::nullopt;
  const auto fates = WaterfallFinder(wave, live, truth).run();
  if (!fates) return std::nullopt;
  return WaterfallUnroller(wave, live, *fates).run();
}

}  // namespace relane::passes
