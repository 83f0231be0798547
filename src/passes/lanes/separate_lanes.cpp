#include "passes/lanes/separate_lanes.hpp"

#include <utility>

#include "analysis/choice.hpp"
#include "analysis/helpers.hpp"
#include "analysis/truth.hpp"
#include "ir/rewriter.hpp"
#include "passes/lanes/drop_unseen_sides.hpp"

namespace relane::passes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

constexpr bool may_change_for_a_lane(Op op) {
  const bool stays = ir::group_of(op) == ir::Group::Arithmetic ||
                     has(op, ir::kRegroups | ir::kLaunchValue) || op == Op::Phi || op == Op::Exit;
  return op == Op::Select || !stays;
}

constexpr ir::Shown kToSeparate = ir::Shown(may_change_for_a_lane).with_masks();

class LaneSeparator {
 public:
  LaneSeparator(const ir::Function& wave, ir::Liveness live, analysis::Lanes lanes)
      : wave_(wave),
        may_meet_(lanes == analysis::Lanes::MayMeet),
        helpers_(analysis::find_helpers(wave, live)),
        rewriter_(wave, std::move(live)),
        b_(rewriter_.builder()),
        truth_(b_.function()) {}

  ir::Function run() {
    if (!may_meet_) b_.header().form = ir::Form::Lane;
    // A host may run a quad that has no pixel.
    if (helpers_.votes_in_loop) go_on_only_if(any_in_quad(b_, b_.bit_not(b_.op(Op::IsHelper))));
    for (Value old = rewriter_.keep_until(kToSeparate, Value{1}); old.id < wave_.size();
         old = rewriter_.keep_until(kToSeparate, Value{old.id + 1})) {
      if (old.id >= helpers_.stop_at) leave_helpers_behind();
      if (has(wave_[old].op, ir::kControl)) {
        old = visit_control(old);
        continue;
      }
      ir::Inst inst = rewriter_.mapped_inst(old);
      bool is_as_it_was = true;
      if (paths_.size() > 1) {
        for (Value& arg : inst.args) {
          if (!arg) break;
          if (b_[arg].type != ir::kBool) continue;
          const Value mask = std::exchange(arg, decided(arg));
          is_as_it_was &= mask == arg;
        }
      }
      const bool plain = inst.op == Op::Select ? b_[inst.args[1]].op != Op::Phi
                                               : has(inst.op, ir::kRegroups | ir::kLaunchValue);
      rewriter_.remap(old, plain && is_as_it_was ? rewriter_.keep(old, inst) : for_one_lane(inst));
    }
    for (; paths_.size() > 1; paths_.pop_back()) b_.end_if();
    return may_have_stale_sides_ && !may_meet_ ? drop_unseen_sides(b_.finish(), truth_)
                                               : b_.finish();
  }

 private:
  struct Path {
    /// What the enclosing branches imply.
    Bdd known = Bdd::True;
    Value condition;
    /// In a loop that lanes leave one by one: the old value that says this one stays.
    Value stays;
    /// In an else arm: what was known at the end of the other.
    Bdd known_if_true = Bdd::True;
  };

  void leave_helpers_behind() {
    helpers_.stop_at = ~0U;
    go_on_only_if(b_.bit_not(b_.op(Op::IsHelper)));
  }

  void go_on_only_if(Value condition) {
    paths_.push_back({truth_.of(condition), condition});
    b_.begin_if(condition);
  }

  /// A constant in place of a mask that the enclosing branches decide.
  Value decided(Value value) { return decided(value, paths_.back().known); }
  Value decided(Value value, Bdd known) {
    if (b_[value].type != ir::kBool || b_[value].op == Op::Const) return value;
    const Bdd both = truth_.table().both(known, truth_.of(value));
    if (both == Bdd::False) return Builder::kFalse;
    return both == known ? Builder::kTrue : value;
  }

  void enter_arm(Bdd condition) {
    paths_.back().known = truth_.table().both(paths_[paths_.size() - 2].known, condition);
  }

  /// Each arm's own path often decides its side of a flag. If both sides are then known before the
  /// branch, the flag is plain logic, which has to come after the phis.
  Value end_if(Value end) {
    const Path path = paths_.back();
    paths_.pop_back();
    rewriter_.copy_control(end);
    if (b_[path.condition].op == Op::Const) return end;
    struct Flag {
      Value phi;
      Value if_true;
      Value if_false;
    };
    SmallVector<Flag> plain_flags;
    Value last = end;
    analysis::for_each_result(wave_, end, Op::Phi, [&](Value phi) {
      last = phi;
      if (!rewriter_.is_live(phi)) return;
      const ir::Inst& inst = wave_[phi];
      if (inst.type != ir::kBool) return void(rewriter_.copy_control(phi));
      const Bdd known_if_false =
          truth_.table().both(paths_.back().known, BddTable::negate(truth_.of(path.condition)));
      const Value x = decided(rewriter_.mapped(inst.args[0]), path.known_if_true);
      const Value y = decided(rewriter_.mapped(inst.args[1]), known_if_false);
      if (b_.in_scope(x) && b_.in_scope(y)) {
        plain_flags.push_back({phi, x, y});
      } else {
        may_have_stale_sides_ |= b_[x].op != Op::Const && b_[y].op != Op::Const;
        rewriter_.remap(phi, b_.phi(x, y));
      }
    });
    for (const auto& [phi, x, y] : plain_flags) {
      rewriter_.remap(phi, y == Builder::kTrue ? b_.bit_or(b_.bit_not(path.condition), x)
                                               : b_.select(path.condition, x, y));
    }
    return last;
  }

  Value visit_control(Value old) {
    const ir::Inst& inst = wave_[old];
    switch (inst.op) {
      case Op::If: {
        const Value condition = decided(rewriter_.mapped(inst.args[0]));
        paths_.push_back({paths_.back().known, condition});
        if (condition != Builder::kFalse) enter_arm(truth_.of(condition));
        return rewriter_.copy_control(old, condition);
      }
      case Op::Else:
        if (paths_.back().condition == Builder::kTrue) {
          paths_.pop_back();
        } else {
          paths_.back().known_if_true = paths_.back().known;
          if (inst.imm != old.id + 1)
            enter_arm(BddTable::negate(truth_.of(paths_.back().condition)));
        }
        break;
      case Op::EndIf: return end_if(old);
      case Op::Loop: paths_.push_back({paths_.back().known}); break;
      case Op::LoopPhi:
        if ((inst.flags & ir::kStillLooping) == 0) {
          may_have_stale_sides_ |= inst.type == ir::kBool;
          break;
        }
        // The lane repeats only while it is still in the loop, so the phi keeps its first value.
        paths_.back().stays = inst.args[1];
        rewriter_.replace(old, decided(rewriter_.mapped(inst.args[0])));
        return old;
      case Op::EndLoop: {
        Value repeat = rewriter_.mapped(inst.args[0]);
        if (const Value stays = rewriter_.mapped(paths_.back().stays)) {
          if (truth_.implies(stays, repeat)) repeat = stays;
          if (!truth_.implies(repeat, stays)) repeat = b_.bit_and(repeat, stays);
        }
        repeat = decided(repeat);
        paths_.pop_back();
        return rewriter_.copy_control(old, repeat);
      }
      default: break;
    }
    return rewriter_.copy_control(old);
  }

  Value lane_id() {
    if (wave_.header.grouping == ir::Grouping::Workgroup && wave_.header.thread_count() == 1)
      return b_.constant(0);
    switch (wave_.header.grouping) {
      case ir::Grouping::Workgroup:
        return b_.bit_and(b_.op(Op::LocalIndex), wave_.header.wave_size - 1);
      case ir::Grouping::Quad: return b_.bit_and(b_.op(Op::LaneId), 3);
      default: return b_.constant(0);
    }
  }

  /// A select on the condition of the if that gave its first value is that if's own phi.
  Value select_or_phi(const ir::Inst& select) {
    const auto [condition, chosen, other, unused] = select.args;
    const ir::Inst& phi = b_[chosen];
    if (phi.op != Op::Phi || b_[Value{phi.imm}].args[0] != condition) return b_.make(select);
    if (b_[phi.args[1]].op == Op::Undef && (other.id < phi.imm || b_[other].op == Op::Const)) {
      b_.define_else(chosen, other);
    }
    return phi.args[1] == other ? chosen : b_.make(select);
  }

  /// The formulas do not show that a lane's own mask decides the vote, so the path says so.
  Value vote_in_quad(Value mask) {
    const Value vote = any_in_quad(b_, mask);
    const Bdd follows = truth_.table().either(BddTable::negate(truth_.of(mask)), truth_.of(vote));
    paths_.back().known = truth_.table().both(paths_.back().known, follows);
    return vote;
  }

  Value for_one_lane(const ir::Inst& inst) {
    if (may_meet_ && (analysis::is_meeting(inst) || has(inst.op, ir::kNamesLane))) {
      return b_.make({inst.op, 0, inst.type, inst.imm, inst.args});
    }
    const bool has_quad = wave_.header.grouping == ir::Grouping::Quad;
    switch (inst.op) {
      case Op::Select: return inst.type == ir::kBool ? b_.make(inst) : select_or_phi(inst);
      case Op::Launched: return Builder::kTrue;
      case Op::Any:
      case Op::ReadLane: return inst.args[0];
      case Op::ReadFirst: return inst.args[1];
      case Op::Ballot:
        // Observed only where this lane is the wave's one.
        return inst.imm == 0 ? b_.select(inst.args[0], b_.constant(1), b_.constant(0))
                             : b_.constant(0);
      case Op::LaneId: return lane_id();
      case Op::WaveId:
        return b_.shr(b_.op(Op::LocalIndex), std::countr_zero(wave_.header.wave_size));
      case Op::LaneBit: {
        may_have_stale_sides_ = true;
        const Value lane = lane_id();
        const bool narrow =
            wave_.header.wave_size == 32 || wave_.header.grouping != ir::Grouping::Workgroup;
        const Value word =
            narrow ? inst.args[0] : b_.select(b_.below(lane, 32), inst.args[0], inst.args[1]);
        return b_.ne(b_.bit_and(b_.op(Op::ShrU, word, lane), 1), 0);
      }
      case Op::QuadAny: return has_quad ? vote_in_quad(inst.args[0]) : inst.args[0];
      case Op::QuadRead:
      case Op::QuadSwap: return has_quad ? b_.make(inst) : inst.args[0];
      default: break;
    }
    // The proof has shown that nothing observes what the other cross-lane operations give.
    if (!has(inst.op, ir::kCrossLane) && inst.op != Op::Clock) return b_.make(inst);
    return inst.type == ir::kB32 ? b_.constant(0) : b_.undef(inst.type);
  }

  const ir::Function& wave_;
  bool may_meet_;
  analysis::Helpers helpers_;
  ir::Rewriter rewriter_;
  Builder& b_;
  analysis::Truth truth_;
  /// Only flags that are merged or carried bring enough of those to be worth a look.
  bool may_have_stale_sides_ = false;
  SmallVector<Path> paths_{Path{}};
};

}  // namespace

Value any_in_quad(Builder& b, Value mask) {
  if (b[mask].op == Op::Const) return mask;
  // Hosts move numbers between lanes, so a Bool is converted once and not at each step.
  if (b.type_of(mask) == ir::kBool) {
    const Value one = b.constant(1);
    return b.ne(any_in_quad(b, b.select(mask, one, b.constant(0))), 0);
  }
  const Value in_row = b.bit_or(mask, b.op_imm(Op::QuadSwap, 1, mask));
  return b.bit_or(in_row, b.op_imm(Op::QuadSwap, 2, in_row));
}

bool speaks_of_waves(const ir::Function& function) {
  constexpr auto kIsAboutWaves = [](Op op) {
    return has(op, ir::kNamesLane | ir::kCrossLane) || op == Op::Clock || op == Op::GroupAny;
  };
  // Unrolled, it tests only the few operations that count.
  return [&]<size_t... kOps>(std::index_sequence<kOps...>) {
    return ((kIsAboutWaves(Op{kOps}) && function.ops[kOps]) || ...);
  }(std::make_index_sequence<ir::kOpCount>());
}

ir::Function separate_lanes(const ir::Function& wave, ir::Liveness live, analysis::Lanes lanes) {
  return LaneSeparator(wave, std::move(live), lanes).run();
}

}  // namespace relane::passes
