// The proof behind the per-lane lowering.
//
// It compares two runs of a function in its wave form: the wave's, and one lane's alone, in which a
// vote `Any(m)` gives that lane's own `m`. For each value it finds the condition under which the
// runs agree on it; on a vote they agree where `m` holds. The lane is independent if each effect's
// predicate implies that the runs agree on its operands and on every branch that led to it.
#pragma once

#include <optional>

#include "analysis/truth.hpp"
#include "ir/liveness.hpp"

namespace relane::analysis {

/// Why lanes have to run together.
struct Dependence {
  ir::Value cause;
  const char* reason;
};

/// None if every lane may run alone. In a pixel shader a lane may still rely on its quad.
/// `truth` is the function's, of which the lifter has worked out most.
std::optional<Dependence> find_dependence(const ir::Function& function, const ir::Liveness& live,
                                          Truth& truth);

}  // namespace relane::analysis
