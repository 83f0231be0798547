// The guest's topologies as VkPrimitiveTopology.
#pragma once

#include <optional>

#include "isa/launch/primitives.hpp"

namespace relane::routes {

/// None for one that Vulkan lacks. A rectangle's three vertices go to a stage as a triangle.
constexpr std::optional<u32> vk_topology_of(isa::PrimitiveType type) {
  using enum isa::PrimitiveType;
  switch (type) {
    case Points: return 0;
    case Lines: return 1;
    case LineStrip: return 2;
    case Rectangles:
    case Triangles: return 3;
    case TriangleStrip: return 4;
    case TriangleFan: return 5;
    case LinesAdjacency: return 6;
    case LineStripAdjacency: return 7;
    case TrianglesAdjacency: return 8;
    case TriangleStripAdjacency: return 9;
    case Patches: return 10;
    default: return std::nullopt;
  }
}

constexpr std::optional<u32> vk_list_of(isa::PrimitiveShape shape) {
  using enum isa::PrimitiveType;
  return vk_topology_of(std::array{Points, Lines, Triangles}[isa::corners_of(shape) - 1]);
}

}  // namespace relane::routes
