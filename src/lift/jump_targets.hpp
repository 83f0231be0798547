#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ir/function.hpp"
#include "lift/code_map.hpp"
#include "lift/spills.hpp"

namespace relane::lift {

/// A Bool that is known to have the value `holds` where a jump stands.
struct PathCondition {
  ir::Value condition;
  bool holds;
};

/// The offsets that a jump to the B64 `address` may reach: a constant distance into the code, the
/// entries of a table in it with a bounded index, or code that user data or a constant points at.
/// None if they can't be listed. Spilled values are followed only if `spills` is given.
std::optional<std::vector<u32>> find_jump_targets(const ir::Function& function, ir::Value address,
                                                  std::span<const PathCondition> path,
                                                  const Shader& shader, CodeMap& code,
                                                  SpillTracer* spills);

}  // namespace relane::lift
