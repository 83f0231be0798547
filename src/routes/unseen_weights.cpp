#include "routes/unseen_weights.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "analysis/truth.hpp"
#include "ir/liveness.hpp"
#include "ir/rewriter.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using ir::Value;

bool merges_weights(const ir::Function& function) {
  return std::ranges::any_of(function.code, [&](const ir::Inst& inst) {
    return (inst.op == Op::Select || inst.op == Op::Phi || inst.op == Op::LoopPhi) &&
           std::ranges::any_of(inst.args,
                               [&](Value arg) { return function[arg].op == Op::Barycentric; });
  });
}

/// Finds, backwards, the lanes in which each value may matter.
class Observers {
 public:
  explicit Observers(const ir::Function& function)
      : function_(function),
        live_(ir::find_live(function)),
        truth_(function),
        table_(truth_.table()),
        seen_(function, Bdd::False),
        has_weight_(function) {
    for (Value value{1}; value.id < function.size(); ++value.id) {
      if (live_[value] != 0) note(value);
    }
    for (Value value{function.size() - 1}; value; --value.id) {
      while (!by_quad_.empty() && by_quad_.back().id >= value.id) by_quad_.pop_back();
      if (has_weight_[value] != 0) pass_back(value);
    }
  }

  const ir::Liveness& live() const { return live_; }

  /// The operand that can stand for a Select, if the other has a weight and is never seen.
  std::optional<u32> only_side_seen(Value select) {
    const auto& args = function_[select].args;
    for (const u32 side : {1U, 2U}) {
      if (has_weight_[args[3 - side]] != 0 && picking(select, 3 - side) == Bdd::False) return side;
    }
    return std::nullopt;
  }

 private:
  /// How many of the masks before an operation on the quad are tried as bounds of its lanes.
  static constexpr size_t kMostQuadMasks = 8;

  /// The `x` of `x | QuadSwap(x)`, as the lane form spells half of a QuadAny.
  Value joined_across(Value value, u32 swap) const {
    const ir::Inst& inst = function_[value];
    for (u32 side = 0; side < 2 && inst.op == Op::Or; ++side) {
      const ir::Inst& other = function_[inst.args[1 - side]];
      if (other.op == Op::QuadSwap && other.imm == swap && other.args[0] == inst.args[side])
        return inst.args[side];
    }
    return {};
  }

  void note(Value value) {
    const ir::Inst& inst = function_[value];
    const auto [x, y, z, w] = inst.args;
    has_weight_[value] = inst.op == Op::Barycentric
                             ? 1
                             : has_weight_[x] | has_weight_[y] | has_weight_[z] | has_weight_[w];
    if (inst.op == Op::Launched) launched_ = truth_.of(value);
    const Value joined = inst.op == Op::Ne && function_.constant(y) ? x : value;
    if (inst.op == Op::QuadAny ||
        (inst.type == ir::kBool && joined_across(joined_across(joined, 2), 1))) {
      by_quad_.push_back(value);
    }
    // A mask means something else in the next trip.
    if (inst.op == Op::LoopPhi) seen_[inst.args[1]] = Bdd::True;
  }

  Bdd picking(Value select, u32 side) {
    const Bdd condition = truth_.of(function_[select].args[0]);
    return table_.both(seen_[select], side == 1 ? condition : BddTable::negate(condition));
  }

  /// At least the quads that have one of `lanes`.
  Bdd quads_of(Bdd lanes) {
    Bdd quads = table_.implies(lanes, launched_) ? launched_ : Bdd::True;
    for (const Value mask : std::span(by_quad_).last(std::min(by_quad_.size(), kMostQuadMasks))) {
      if (table_.implies(lanes, truth_.of(mask))) quads = table_.both(quads, truth_.of(mask));
    }
    return quads;
  }

  /// In which an instruction reads its operands, but for its predicate.
  Bdd lanes_read(Value value) {
    const ir::Inst& inst = function_[value];
    Bdd lanes = has(inst.op, ir::kPure) || inst.op == Op::Phi ? seen_[value] : Bdd::True;
    if (has(inst.op, ir::kPredicated)) lanes = truth_.of(inst.args[0]);
    if (lanes == Bdd::False) return lanes;
    if (has(inst.op, ir::kNeedsQuad | ir::kWithinQuad)) return quads_of(lanes);
    return has(inst.op, ir::kCrossLane) ? Bdd::True : lanes;
  }

  void pass_back(Value value) {
    const ir::Inst& inst = function_[value];
    const Bdd lanes = lanes_read(value);
    for (u32 index = 0; index < inst.args.size() && inst.args[index]; ++index) {
      if (has_weight_[inst.args[index]] == 0) continue;
      Bdd own = index == 0 && has(inst.op, ir::kPredicated) ? Bdd::True : lanes;
      if (inst.op == Op::Select && index != 0) own = picking(value, index);
      // Masks stay as they are, since the formulas speak of them.
      if (function_[inst.args[index]].type == ir::kBool) own = Bdd::True;
      seen_[inst.args[index]] = table_.either(seen_[inst.args[index]], own);
    }
  }

  const ir::Function& function_;
  ir::Liveness live_;
  analysis::Truth truth_;
  BddTable& table_;
  ir::ValueMap<Bdd> seen_;
  ir::ValueMap<u8> has_weight_;
  /// Masks that are the same throughout each quad, as that of the launched lanes is.
  std::vector<Value> by_quad_;
  Bdd launched_ = Bdd::True;
};

}  // namespace

void drop_unseen_weights(ir::Function& pixel) {
  if (!merges_weights(pixel)) return;
  Observers observers(pixel);
  ir::Rewriter rewriter(pixel, observers.live());
  static constexpr ir::Shown kSelects{Op::Select};
  pixel = rewriter.run_on(kSelects, [&](Value old, const ir::Inst& inst) {
    const auto side = observers.only_side_seen(old);
    return side ? inst.args[*side] : rewriter.keep(old, inst);
  });
}

}  // namespace relane::routes
