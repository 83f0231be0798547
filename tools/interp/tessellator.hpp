// Cuts a patch as Direct3D 11 specifies, down to the order of points, primitives and corners.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "isa/launch/primitives.hpp"

namespace relane::interp {

struct TessellatedPatch {
  /// U and V.
  std::vector<std::array<float, 2>> points;
  /// Each primitive's points in turn.
  std::vector<u32> corners;
};

/// `factors` are in the order of their ring. A patch that they cull has no points.
TessellatedPatch tessellate(const isa::TessellationState& state, std::span<const float> factors);

}  // namespace relane::interp
