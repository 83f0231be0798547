#pragma once

#include <optional>
#include <vector>

#include "ir/function.hpp"
#include "resources/image_sources.hpp"

namespace relane::resources {

/// How a descriptor that `resolve` can't know follows from one selector and from what it can.
struct TableSlice {
  /// Only the selector, the stride and the bound are filled in.
  DescriptorTable table;
  /// The values that depend on the selector, in order, and the known ones that they read.
  std::vector<ir::Value> dependent;
  std::vector<ir::Value> inputs;
};

/// The ReadFirst, if `inst` is a v_readfirstlane_b32 with its case for an empty EXEC. A descriptor
/// that was read from no lane is taken to serve none.
ir::Value first_lane_read(const ir::Function& function, const ir::Inst& inst);

/// Finds the selector nearest to `descriptor` whose values can be listed: a condition, a small
/// number, or an index that has been scaled to whole descriptors.
std::optional<TableSlice> slice_table(const ir::Function& function, const ir::ValueMap<u8>& known,
                                      const ir::ValueMap<u32>& upper_bounds, ir::Value descriptor);

}  // namespace relane::resources
