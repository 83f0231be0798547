#include "passes/ordering/place_barriers.hpp"

#include <algorithm>

#include "ir/access.hpp"
#include "ir/rewriter.hpp"

namespace relane::passes {

using ir::Builder;
using ir::Op;
using ir::Value;

namespace {

constexpr ir::Shown kImpure([](Op op) { return !has(op, ir::kPure); });

class BarrierPlacer {
 public:
  BarrierPlacer(const ir::Function& function, ir::Liveness live, const ir::ValueMap<u8>& wanted,
                const ir::Inst& barrier, const std::function<bool(Value)>& diverges)
      : source_(function),
        rewriter_(function, std::move(live)),
        b_(rewriter_.builder()),
        wanted_(wanted),
        barrier_(barrier),
        diverges_(diverges) {
    for (Value value{1}; diverges && value.id < function.size(); ++value.id) {
      if (wanted[value] != 0) places_.push_back(value.id);
    }
  }

  ir::Function run() {
    for (Value old = rewriter_.keep_until(kImpure, Value{1});
         old.id < source_.size() && !b_.is_full();
         old = rewriter_.keep_until(kImpure, Value{old.id + 1})) {
      if (wanted_[old] != 0 && source_[old].op != barrier_.op) b_.make(barrier_);
      if (has(source_[old].op, ir::kControl)) {
        old = copy_control(old);
      } else {
        ir::Inst inst = rewriter_.mapped_inst(old);
        if (has(inst.op, ir::kPredicated) && !reads_a_constant(inst))
          inst.args[0] = b_.bit_and(active_, inst.args[0]);
        rewriter_.remap(old, rewriter_.keep(old, inst));
      }
    }
    return b_.finish_pass(source_);
  }

 private:
  struct Region {
    Value head;
    Value outer_active;
    bool flattened = false;
    /// A flattened if's condition, or the lanes that are still in a flattened loop.
    Value test;
    size_t first_result = 0;
  };
  /// A flattened loop keeps each result from the trip in which its lane left.
  struct Kept {
    Value exit;
    Value phi;
  };

  /// Any lane may do that.
  bool reads_a_constant(const ir::Inst& inst) const {
    const ir::Space space = ir::Access::unpack(inst.imm).space;
    return inst.op == Op::Load && b_[inst.args[1]].op == Op::Const &&
           (space == ir::Space::PushConstant || space == ir::Space::Uniform);
  }

  bool holds_barrier(Value head) const {
    const ir::Inst& inst = source_[head];
    const u32 end = inst.op == Op::If ? source_[Value{inst.imm}].imm : inst.imm;
    const auto* const place = std::ranges::upper_bound(places_, head.id);
    return place != places_.end() && *place <= end;
  }
  bool must_flatten(Value head) const {
    return holds_barrier(head) && (active_ != Builder::kTrue || diverges_(head));
  }

  template <typename Visit>
  void for_each_result(Value marker, Op op, const Visit& visit) {
    for (Value value{marker.id + 1};
         value.id < source_.size() &&
         (source_[value].op == op || ir::is_constant(source_[value].op));
         ++value.id) {
      if (rewriter_.is_live(value)) visit(value, source_[value]);
    }
  }

  Value begin_if(Value head) {
    const Value condition = rewriter_.mapped(source_[head].args[0]);
    const Value else_marker{source_[head].imm};
    const bool has_else = source_[else_marker].imm != else_marker.id + 1;
    const Value taken = b_.bit_and(active_, condition);
    const bool flattened =
        must_flatten(head) || (active_ != Builder::kTrue && has_else) || b_[taken].op == Op::Const;
    regions_.push_back({head, active_, flattened, condition});
    active_ = flattened ? taken : Builder::kTrue;
    return flattened ? head : rewriter_.copy_control(head, taken);
  }

  Value end_if(Value end) {
    const Region region = regions_.back();
    regions_.pop_back();
    active_ = region.outer_active;
    if (!region.flattened) return rewriter_.copy_control(end);
    for_each_result(end, Op::Phi, [&](Value phi, const ir::Inst& inst) {
      const Value from_then = rewriter_.mapped(inst.args[0]);
      rewriter_.replace(phi, b_.select(region.test, from_then, rewriter_.mapped(inst.args[1])));
    });
    return end;
  }

  void begin_loop(Value head) {
    Region region{head, active_, must_flatten(head), {}, kept_.size()};
    rewriter_.copy_control(head);
    if (region.flattened) {
      active_ = region.test = b_.loop_phi(active_);
      for_each_result(Value{source_[head].imm}, Op::Exit, [&](Value exit, const ir::Inst& inst) {
        kept_.push_back({exit, b_.loop_phi(b_.undef(inst.type))});
      });
    }
    regions_.push_back(region);
  }

  void end_loop(Value end) {
    const Region region = regions_.back();
    regions_.pop_back();
    Value repeat = b_.bit_and(active_, rewriter_.mapped(source_[end].args[0]));
    const std::span results = std::span(kept_).subspan(region.first_result);
    if (region.flattened) {
      for (Kept& kept : results) {
        const Value last = rewriter_.mapped(source_[kept.exit].args[0]);
        const Value next = b_.select(region.test, last, kept.phi);
        b_.set_next(kept.phi, next);
        kept.phi = next;
      }
      b_.set_next(region.test, repeat);
      repeat = b_.op(barrier_.op == Op::Barrier ? Op::GroupAny : Op::Any, repeat);
    }
    rewriter_.copy_control(end, repeat);
    for (const Kept& kept : results) rewriter_.replace(kept.exit, b_.exit(kept.phi));
    kept_.truncate(region.first_result);
    active_ = region.outer_active;
  }

  Value copy_control(Value old) {
    switch (source_[old].op) {
      case Op::If: return begin_if(old);
      case Op::Else:
        if (!regions_.back().flattened) break;
        active_ = b_.bit_and(regions_.back().outer_active, b_.bit_not(regions_.back().test));
        return old;
      case Op::EndIf: return end_if(old);
      case Op::Loop: begin_loop(old); return old;
      case Op::EndLoop: end_loop(old); return old;
      default: break;
    }
    return rewriter_.copy_control(old);
  }

  const ir::Function& source_;
  ir::Rewriter rewriter_;
  Builder& b_;
  const ir::ValueMap<u8>& wanted_;
  const ir::Inst& barrier_;
  const std::function<bool(Value)>& diverges_;
  SmallVector<u32> places_;
  SmallVector<Region> regions_;
  SmallVector<Kept> kept_;
  /// Of the lanes that run this code, those that would have run it without flattening.
  Value active_ = Builder::kTrue;
};

}  // namespace

ir::Function place_barriers(const ir::Function& function, ir::Liveness live,
                            const ir::ValueMap<u8>& wanted, const ir::Inst& barrier,
                            const std::function<bool(Value)>& diverges) {
  return BarrierPlacer(function, std::move(live), wanted, barrier, diverges).run();
}

}  // namespace relane::passes
