#include "passes/lanes/drop_unseen_sides.hpp"

#include "analysis/choice.hpp"
#include "analysis/uniformity.hpp"
#include "ir/rewriter.hpp"

namespace relane::passes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

enum class Unseen : u8 { Neither, IfTrue, IfFalse };

/// A backward walk that finds, for each choice and each piece of logic, where its value can matter.
/// The first operand of an And or an Or matters wherever the result does, so changing any number of
/// values where they don't matter changes nothing.
class SightFinder {
 public:
  SightFinder(const ir::Function& lane, analysis::Truth& truth)
      : lane_(lane), truth_(truth), table_(truth.table()), seen_(lane, Bdd::False), unseen_(lane) {}

  /// None if every side is seen.
  std::optional<ir::ValueMap<Unseen>> run(const ir::Liveness& live) && {
    for (Value value{lane_.size() - 1}; value; --value.id) {
      if (live[value] != 0) visit(value, live);
    }
    return found_any_ ? std::optional(std::move(unseen_)) : std::nullopt;
  }

 private:
  static bool is_followed(const ir::Inst& inst) {
    return analysis::is_choice(inst) || (inst.type == ir::kBool && has(inst.op, ir::kBitwise));
  }

  void see(Value value, Bdd where) {
    if (is_followed(lane_[value])) seen_[value] = table_.either(seen_[value], where);
  }
  Bdd where_also(Bdd where, Value condition, bool holds) {
    const Bdd formula = truth_.of(condition);
    return table_.both(where, holds ? formula : BddTable::negate(formula));
  }

  /// A loop's own phi costs nothing there, and shows that the value is a counter.
  bool is_worth_dropping(Value choice, Value side) const {
    const ir::Inst& inst = lane_[side];
    return !ir::is_constant(inst.op) &&
           (lane_[choice].op == Op::Select || inst.op != Op::LoopPhi || inst.type == ir::kBool);
  }

  void visit_choice(Value choice) {
    const analysis::Choice sides = analysis::sides_of(lane_, choice);
    see(sides.condition, seen_[choice]);
    for (const bool holds : {true, false}) {
      const Value side = holds ? sides.if_true : sides.if_false;
      const Bdd where = where_also(seen_[choice], sides.condition, holds);
      see(side, where);
      if (where != Bdd::False || seen_[choice] == Bdd::False || !is_worth_dropping(choice, side))
        continue;
      unseen_[choice] = holds ? Unseen::IfTrue : Unseen::IfFalse;
      found_any_ = true;
    }
  }

  void visit_logic(Value value, const ir::Inst& inst) {
    Value first = inst.args[0];
    Value second = inst.args[1];
    if (lane_[first].op == Op::Phi && lane_[second].op != Op::Phi) std::swap(first, second);
    see(first, seen_[value]);
    const bool may_decide = (inst.op == Op::And || inst.op == Op::Or) && is_followed(lane_[second]);
    see(second, may_decide ? where_also(seen_[value], first, inst.op == Op::And) : seen_[value]);
  }

  void visit(Value value, const ir::Liveness& live) {
    const ir::Inst& inst = lane_[value];
    if (analysis::is_choice(inst)) return visit_choice(value);
    if (is_followed(inst)) return visit_logic(value, inst);
    if (inst.op == Op::Exit) {
      const Value repeat = analysis::condition_of(lane_, Value{inst.imm});
      return see(inst.args[0], BddTable::negate(truth_.of(repeat)));
    }
    if (inst.op == Op::EndLoop) {
      analysis::for_each_result(lane_, Value{inst.imm}, Op::LoopPhi, [&](Value phi) {
        if (live[phi] != 0) see(lane_[phi].args[1], truth_.of(inst.args[0]));
      });
    }
    for (const Value arg : inst.args) {
      if (!arg) break;
      see(arg, Bdd::True);
      if (inst.op == Op::LoopPhi) break;
    }
  }

  const ir::Function& lane_;
  analysis::Truth& truth_;
  BddTable& table_;
  ir::ValueMap<Bdd> seen_;
  ir::ValueMap<Unseen> unseen_;
  bool found_any_ = false;
};

}  // namespace

ir::Function drop_unseen_sides(ir::Function lane, analysis::Truth& truth) {
  truth.follow(lane);
  ir::Liveness live = ir::find_live(lane);
  const auto unseen = SightFinder(lane, truth).run(live);
  if (!unseen) return lane;
  ir::Rewriter rewriter(lane, std::move(live));
  Builder& b = rewriter.builder();
  static constexpr ir::Shown kChoices{Op::Select, Op::Phi};
  for (Value old = rewriter.keep_until(kChoices, Value{1}); old.id < lane.size();
       old = rewriter.keep_until(kChoices, Value{old.id + 1})) {
    const ir::Inst& inst = lane[old];
    const analysis::Choice sides = analysis::sides_of(lane, old);
    const bool keeps_first = (*unseen)[old] == Unseen::IfFalse;
    const Value kept = keeps_first ? sides.if_true : sides.if_false;
    const Value test = rewriter.mapped(inst.op == Op::Phi ? Value{inst.imm} : sides.condition);
    if ((*unseen)[old] == Unseen::Neither || b[test].op == Op::Const) {
      if (inst.op == Op::Phi) rewriter.copy_control(old);
      if (inst.op == Op::Select) rewriter.remap(old, rewriter.keep(old, rewriter.mapped_inst(old)));
    } else if (const Value value = rewriter.mapped(kept); b.in_scope(value)) {
      rewriter.remap(old, value);
    } else {
      const Value any = inst.type == ir::kBool ? Builder::kFalse : b.undef(inst.type);
      rewriter.remap(old, keeps_first ? b.phi(value, any) : b.phi(any, value));
    }
  }
  return b.finish_pass(lane);
}

}  // namespace relane::passes
