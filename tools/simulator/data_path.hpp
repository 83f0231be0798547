// What one lane of a main or bitwise group computes, given its sources.
#pragma once

#include "usc/isa.hpp"

namespace relane::simulator {

struct PathInput {
  std::array<u32, 6> sources{};
  bool predicate = false;
  /// Which repeat this is, and what the earlier ones packed.
  u32 repetition = 0;
  u32 packed = 0;
};

struct PathOutput {
  std::array<u32, 2> results{};
  bool predicate = false;
};

/// Nothing if the group uses a mode whose meaning no source gives.
std::optional<PathOutput> evaluate(const usc::Group& group, const PathInput& input);

}  // namespace relane::simulator
