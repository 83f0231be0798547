// What a vertex's exports give the rasteriser.
#pragma once

#include <array>
#include <span>

#include "interp/wave.hpp"
#include "isa/launch/graphics.hpp"

namespace relane::interp {

using Quad32 = std::array<u32, 4>;

/// A vertex's distances are those that it exports, and then those from the user planes.
inline constexpr u32 kFirstUserPlane = 8;
inline constexpr u32 kDistanceCount = kFirstUserPlane + isa::kUserPlaneCount;

struct ShadedVertex {
  std::array<float, 4> position{};
  std::array<float, kDistanceCount> distances{};
  bool kill_flag = false;
  float point_size = 1;
  u32 layer = 0;
  u32 viewport = 0;
  std::array<Quad32, isa::kAttributeCount> parameters{};
};

/// Runs an export of a position or a parameter. `out` has a vertex for each lane of the wave.
Result<void> export_vertices(const Wave& wave, const isa::Instruction& instruction,
                             const isa::VertexState& state, std::span<ShadedVertex> out);

}  // namespace relane::interp
