#pragma once

#include <array>
#include <optional>

#include "support/bits.hpp"

namespace relane::lift {

/// Which of the launches that the hardware could make a shader before the rasteriser is lifted for.
/// By default it is a wave of one thread.
struct Placement {
  /// An NGG shader has a whole workgroup, as a hull shader always does.
  bool as_workgroup = false;
  /// How many threads run each half of a merged shader. With none, GroupThreads says.
  std::optional<std::array<u32, 2>> threads = std::array{1U, 1U};
  /// The stream to which the wave's one vertex is written, if any.
  std::optional<u32> stream;
};

}  // namespace relane::lift
