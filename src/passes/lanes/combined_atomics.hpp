// Where all active lanes make an atomic at one address, ACO and LLVM have the first lane make it
// for them all, with the total of their operands. Each lane's result is then the first lane's,
// combined with the operands of the lanes below it. This recognises both parts.
#pragma once

#include <optional>
#include <vector>

#include "analysis/truth.hpp"
#include "analysis/uniformity.hpp"
#include "passes/lanes/ladders.hpp"

namespace relane::passes {

/// `value * factor`, or `factor` alone if there is no value.
struct Multiple {
  ir::Value value;
  u32 factor = 1;

  bool operator==(const Multiple&) const = default;
};

struct CombinedAtomic {
  /// How the total was made.
  enum class Total : u8 {
    /// The lanes have one operand, and repeating the operation changes nothing.
    Same,
    /// The lanes have one operand, which was multiplied by their number.
    Counted,
    Ladder,
    /// A loop has read the lanes one by one.
    Loop,
  };

  ir::Value atomic;
  /// The lanes that it is made for.
  ir::Value lanes;
  /// What combines the operands. For a subtraction it is Add.
  ir::Op op = ir::Op::None;
  bool subtracts = false;
  Total total = Total::Same;
  /// Each lane's own operand.
  Multiple operand;
  /// The ladder's source, or the loop's phi for the total so far.
  ir::Value partial;
};

class CombinedAtomics {
 public:
  CombinedAtomics(const ir::Function& wave, const ir::Liveness& live, analysis::Truth& truth)
      : wave_(wave), live_(live), truth_(truth) {}

  /// None for any other instruction.
  std::optional<CombinedAtomic> describe(ir::Value value);
  /// Whether `value` is, in each of the atomic's lanes, the total of those below it.
  bool is_total_below(const CombinedAtomic& combined, ir::Value value);
  /// What `value` is in `lanes`, without the selects that they all pass the same way.
  ir::Value seen_by(Bdd lanes, ir::Value value);

 private:
  bool is_uniform(ir::Value value);
  const Ladder* ladder_at(ir::Value value);
  bool elects_from(ir::Value test, ir::Value lanes);
  ir::Value lanes_that_elect(ir::Value predicate);
  bool is_count(const CombinedAtomic& combined, ir::Value value, bool is_prefix);
  std::optional<Multiple> per_lane(const CombinedAtomic& combined, ir::Value value, bool is_prefix,
                                   u32 depth = 4);
  std::optional<Multiple> per_lane_of_wave(ir::Value total) const;
  bool match_ladder(CombinedAtomic& combined, ir::Value total);
  bool match_loop(CombinedAtomic& combined, ir::Value total);
  bool match_total(CombinedAtomic& combined, ir::Value total);

  const ir::Function& wave_;
  const ir::Liveness& live_;
  analysis::Truth& truth_;
  std::optional<ir::ValueMap<analysis::Uniform>> uniformity_;
  std::optional<std::vector<Ladder>> ladders_;
};

}  // namespace relane::passes
