// What formulas come to in the lane run. See "Two runs" in docs/per-lane-proof.md.
#pragma once

#include "analysis/independence.hpp"

namespace relane::analysis {

class LaneRun {
 public:
  LaneRun(const ir::Function& function, Truth& truth, Lanes lanes)
      : function_(function),
        truth_(truth),
        table_(truth.table()),
        quads_meet_(lanes == Lanes::MayMeet || function.header.grouping == ir::Grouping::Quad) {}

  /// Whether `variable` stands for the other lanes' part in a vote, which is false in this run.
  bool is_vote(BddTable::Variable variable) const {
    const ir::Inst& source = function_[truth_.source_of(variable)];
    if (source.op == ir::Op::Any) return source.flags != kVoteStays;
    return source.op == ir::Op::QuadAny && !quads_meet_;
  }

  /// `f` with those variables false.
  Bdd without_votes(Bdd f);

  /// Whether `claim` holds in this run wherever `path` does, which is already without votes.
  bool proves(Bdd path, Bdd claim) {
    return claim == Bdd::True || table_.implies(path, without_votes(claim));
  }

 private:
  const ir::Function& function_;
  Truth& truth_;
  BddTable& table_;
  bool quads_meet_;
  /// The results of `without_votes`, by the id of its argument.
  SmallVector<Bdd, 128> memo_;
  u32 depth_ = 0;
};

}  // namespace relane::analysis
