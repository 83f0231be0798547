// Which of a run of vertices make each primitive: Vulkan's order, with the first vertex provoking.
#pragma once

#include <array>

#include "isa/launch/primitives.hpp"

namespace relane::interp {

inline constexpr u32 kMostCorners = 6;

struct AssembledPrimitive {
  /// The triangles of one quad or polygon share theirs.
  u32 id = 0;
  u32 corners = 0;
  /// Places in the run.
  std::array<u32, kMostCorners> vertices{};
};

/// Quads and polygons count as their triangles. There are none for patches.
u32 primitive_count(isa::PrimitiveType type, u32 vertices);
/// With its adjacent vertices.
AssembledPrimitive assemble_primitive(isa::PrimitiveType type, u32 vertices, u32 index);
AssembledPrimitive without_adjacency(const AssembledPrimitive& primitive);

}  // namespace relane::interp
