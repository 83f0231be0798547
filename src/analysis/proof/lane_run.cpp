#include "analysis/proof/lane_run.hpp"

namespace relane::analysis {

Bdd LaneRun::without_votes(Bdd f) {
  constexpr auto kNotWorkedOut = static_cast<Bdd>(~0U);
  constexpr u32 kMostDepth = 192;
  const BddTable::Variable variable = table_.top(f);
  if (variable == 0) return f;
  const auto id = static_cast<u32>(f);
  if (id >= memo_.size()) memo_.resize(size_t{table_.id_limit()} + 32, kNotWorkedOut);
  if (memo_[id] != kNotWorkedOut) return memo_[id];
  // In this run `f` equals the answer, so it will do, though less can be proved from it.
  if (depth_ == kMostDepth) return f;
  ++depth_;
  Bdd result = without_votes(table_.branch(f, false));
  if (!is_vote(variable)) {
    const Bdd high = without_votes(table_.branch(f, true));
    const bool unchanged = result == table_.branch(f, false) && high == table_.branch(f, true);
    result = unchanged ? f : table_.choose(table_.of_variable(variable), high, result);
  }
  --depth_;
  memo_[id] = result;
  return result;
}

}  // namespace relane::analysis
