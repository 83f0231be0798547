#include "passes/lanes/separate_lanes.hpp"

#include <utility>

#include "analysis/truth.hpp"
#include "ir/rewriter.hpp"

namespace relane::passes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

constexpr ir::Shown kToSeparate = ir::Shown([](Op op) {
                                    const bool is_same_for_a_lane =
                                        ir::group_of(op) == ir::Group::Arithmetic ||
                                        has(op, ir::kRegroups | ir::kLaunchValue) ||
                                        op == Op::Phi || op == Op::Exit;
                                    return op == Op::Select || !is_same_for_a_lane;
                                  }).with_masks();

class LaneSeparator {
 public:
  LaneSeparator(const ir::Function& wave, ir::Liveness live)
      : wave_(wave),
        rewriter_(wave, std::move(live)),
        b_(rewriter_.builder()),
        truth_(b_.function()) {}

  ir::Function run() {
    b_.header().form = ir::Form::Lane;
    for (Value old = rewriter_.keep_until(kToSeparate, Value{1}); old.id < wave_.size();
         old = rewriter_.keep_until(kToSeparate, Value{old.id + 1})) {
      if (old.id >= helpers_leave_at_) leave_helpers_behind();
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
    if (helpers_left_) b_.end_if();
    return b_.finish();
  }

 private:
  struct Path {
    /// What the enclosing branches imply.
    Bdd known = Bdd::True;
    Value condition;
    /// In a loop that lanes leave one by one: the old value that says this one stays.
    Value stays;
  };

  /// Where helper lanes can stop: at the first branch or loop after the last use of the quad. They
  /// have no effect from there on, and without them the mask of live pixels folds away.
  u32 end_of_quad_work() const {
    if (!wave_.uses(Op::IsHelper) || !wave_.uses(Op::Loop)) return ~0U;
    u32 end = 1;
    u32 depth = 0;
    bool needs_quad = false;
    for (Value value{1}; value.id < wave_.size(); ++value.id) {
      if (!rewriter_.is_live(value)) continue;
      const Op op = wave_[value].op;
      if (op == Op::If || op == Op::Loop) ++depth;
      if (op == Op::EndIf || op == Op::EndLoop) --depth;
      needs_quad |= has(op, ir::kNeedsQuad | ir::kWithinQuad);
      if (needs_quad && depth == 0) end = value.id + 1;
      needs_quad &= depth != 0;
    }
    while (end < wave_.size() && wave_[Value{end}].op != Op::Loop && wave_[Value{end}].op != Op::If)
      ++end;
    return end;
  }

  void leave_helpers_behind() {
    helpers_leave_at_ = ~0U;
    helpers_left_ = true;
    const Value condition = b_.bit_not(b_.op(Op::IsHelper));
    paths_.push_back({truth_.of(condition), condition});
    b_.begin_if(condition);
  }

  /// A constant in place of a mask that the enclosing branches decide.
  Value decided(Value value) {
    if (b_[value].type != ir::kBool || b_[value].op == Op::Const) return value;
    const Bdd known = paths_.back().known;
    const Bdd both = truth_.table().both(known, truth_.of(value));
    if (both == Bdd::False) return Builder::kFalse;
    return both == known ? Builder::kTrue : value;
  }

  void enter_arm(Bdd condition) {
    paths_.back().known = truth_.table().both(paths_[paths_.size() - 2].known, condition);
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
        } else if (inst.imm != old.id + 1) {
          enter_arm(BddTable::negate(truth_.of(paths_.back().condition)));
        }
        break;
      case Op::EndIf: paths_.pop_back(); break;
      case Op::Loop: paths_.push_back({paths_.back().known}); break;
      case Op::LoopPhi:
        if ((inst.flags & ir::kStillLooping) == 0) break;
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

  Value for_one_lane(const ir::Inst& inst) {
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
        const Value lane = lane_id();
        const bool narrow =
            wave_.header.wave_size == 32 || wave_.header.grouping != ir::Grouping::Workgroup;
        const Value word =
            narrow ? inst.args[0] : b_.select(b_.below(lane, 32), inst.args[0], inst.args[1]);
        return b_.ne(b_.bit_and(b_.op(Op::ShrU, word, lane), 1), 0);
      }
      case Op::QuadAny: return has_quad ? any_in_quad(b_, inst.args[0]) : inst.args[0];
      case Op::QuadRead:
      case Op::QuadSwap: return has_quad ? b_.make(inst) : inst.args[0];
      default: break;
    }
    // The proof has shown that nothing observes what the other cross-lane operations give.
    if (!has(inst.op, ir::kCrossLane) && inst.op != Op::Clock) return b_.make(inst);
    return inst.type == ir::kB32 ? b_.constant(0) : b_.undef(inst.type);
  }

  const ir::Function& wave_;
  ir::Rewriter rewriter_;
  Builder& b_;
  analysis::Truth truth_;
  u32 helpers_leave_at_ = end_of_quad_work();
  bool helpers_left_ = false;
  SmallVector<Path> paths_{Path{}};
};

}  // namespace

Value any_in_quad(Builder& b, Value mask) {
  if (b[mask].op == Op::Const) return mask;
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

ir::Function separate_lanes(const ir::Function& wave, ir::Liveness live) {
  return LaneSeparator(wave, std::move(live)).run();
}

}  // namespace relane::passes
