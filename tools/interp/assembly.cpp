#include "interp/assembly.hpp"

#include <algorithm>

namespace relane::interp {
namespace {

AssembledPrimitive primitive_of(u32 id, std::initializer_list<u32> vertices) {
  AssembledPrimitive primitive{id, static_cast<u32>(vertices.size())};
  std::ranges::copy(vertices, primitive.vertices.begin());
  return primitive;
}

AssembledPrimitive consecutive(u32 id, u32 first, u32 corners) {
  AssembledPrimitive primitive{id, corners};
  for (u32 corner = 0; corner < corners; ++corner) primitive.vertices[corner] = first + corner;
  return primitive;
}

AssembledPrimitive half_of_quad(u32 index, const std::array<u32, 4>& quad) {
  return primitive_of(index / 2, {quad[0], quad[1 + index % 2], quad[2 + index % 2]});
}

AssembledPrimitive in_adjacency_strip(u32 index, bool is_last) {
  const u32 first = 2 * index;
  const u32 behind = index == 0 ? 1 : first - 2;
  const u32 ahead = first + (is_last ? 5 : 6);
  return index % 2 == 0
             ? primitive_of(index, {first, behind, first + 2, ahead, first + 4, first + 3})
             : primitive_of(index, {first, first + 3, first + 4, ahead, first + 2, behind});
}

}  // namespace

u32 primitive_count(isa::PrimitiveType type, u32 vertices) {
  using enum isa::PrimitiveType;
  const auto after = [&](u32 shared) { return vertices - std::min(vertices, shared); };
  switch (type) {
    case Points: return vertices;
    case Lines: return vertices / 2;
    case LineStrip: return after(1);
    case LineLoop: return vertices < 2 ? 0 : vertices;
    case Triangles:
    case Rectangles: return vertices / 3;
    case TriangleFan:
    case TriangleStrip:
    case Polygon: return after(2);
    case LinesAdjacency: return vertices / 4;
    case LineStripAdjacency: return after(3);
    case TrianglesAdjacency: return vertices / 6;
    case TriangleStripAdjacency: return after(4) / 2;
    case Quads: return vertices / 4 * 2;
    case QuadStrip: return after(2) / 2 * 2;
    default: return 0;
  }
}

AssembledPrimitive assemble_primitive(isa::PrimitiveType type, u32 vertices, u32 index) {
  using enum isa::PrimitiveType;
  const u32 odd = index % 2;
  const u32 even = index - odd;
  switch (type) {
    case Lines: return consecutive(index, 2 * index, 2);
    case LineStrip:
    case LineLoop: return primitive_of(index, {index, (index + 1) % vertices});
    case Triangles:
    case Rectangles: return consecutive(index, 3 * index, 3);
    case TriangleFan: return primitive_of(index, {index + 1, index + 2, 0});
    case TriangleStrip: return primitive_of(index, {index, index + 1 + odd, index + 2 - odd});
    case Polygon: return primitive_of(0, {0, index + 1, index + 2});
    case LinesAdjacency: return consecutive(index, 4 * index, 4);
    case LineStripAdjacency: return consecutive(index, index, 4);
    case TrianglesAdjacency: return consecutive(index, 6 * index, 6);
    case TriangleStripAdjacency:
      return in_adjacency_strip(index, index + 1 == primitive_count(type, vertices));
    case Quads: return half_of_quad(index, {2 * even, 2 * even + 1, 2 * even + 2, 2 * even + 3});
    case QuadStrip: return half_of_quad(index, {even, even + 1, even + 3, even + 2});
    default: return consecutive(index, index, 1);
  }
}

AssembledPrimitive without_adjacency(const AssembledPrimitive& primitive) {
  const auto& at = primitive.vertices;
  if (primitive.corners == 4) return primitive_of(primitive.id, {at[1], at[2]});
  if (primitive.corners == 6) return primitive_of(primitive.id, {at[0], at[2], at[4]});
  return primitive;
}

}  // namespace relane::interp
