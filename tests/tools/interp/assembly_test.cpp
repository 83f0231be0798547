// The answers are those of Vulkan's chapter on drawing, and OpenGL's for what Vulkan lacks.
#include "interp/assembly.hpp"

#include <gtest/gtest.h>

#include <string>

namespace relane::interp {
namespace {

using enum isa::PrimitiveType;

/// "id:corners" for each primitive, with a digit for each corner.
std::string assembled(isa::PrimitiveType type, u32 vertices, bool keeps_adjacency = true) {
  std::string text;
  for (u32 index = 0; index < primitive_count(type, vertices); ++index) {
    AssembledPrimitive primitive = assemble_primitive(type, vertices, index);
    if (!keeps_adjacency) primitive = without_adjacency(primitive);
    text += (index == 0 ? "" : " ") + std::to_string(primitive.id) + ":";
    for (u32 corner = 0; corner < primitive.corners; ++corner)
      text += std::to_string(primitive.vertices[corner]);
  }
  return text;
}

TEST(Assembly, ListsDropAnUnfinishedPrimitive) {
  EXPECT_EQ(assembled(Points, 2), "0:0 1:1");
  EXPECT_EQ(assembled(Lines, 5), "0:01 1:23");
  EXPECT_EQ(assembled(Triangles, 8), "0:012 1:345");
  EXPECT_EQ(assembled(Rectangles, 8), "0:012 1:345");
  EXPECT_EQ(assembled(Quads, 9), "0:012 0:023 1:456 1:467");
}

TEST(Assembly, TheFirstVertexProvokes) {
  EXPECT_EQ(assembled(LineStrip, 3), "0:01 1:12");
  EXPECT_EQ(assembled(LineLoop, 3), "0:01 1:12 2:20");
  EXPECT_EQ(assembled(TriangleStrip, 5), "0:012 1:132 2:234");
  EXPECT_EQ(assembled(TriangleFan, 4), "0:120 1:230");
  EXPECT_EQ(assembled(QuadStrip, 7), "0:013 0:032 1:235 1:254");
  EXPECT_EQ(assembled(Polygon, 4), "0:012 0:023");
}

TEST(Assembly, AdjacentVerticesLieBetweenTheCorners) {
  EXPECT_EQ(assembled(LinesAdjacency, 9), "0:0123 1:4567");
  EXPECT_EQ(assembled(LineStripAdjacency, 5), "0:0123 1:1234");
  EXPECT_EQ(assembled(LineStripAdjacency, 5, false), "0:12 1:23");
  EXPECT_EQ(assembled(TrianglesAdjacency, 7), "0:012345");
  EXPECT_EQ(assembled(TriangleStripAdjacency, 7), "0:012543");
  EXPECT_EQ(assembled(TriangleStripAdjacency, 8), "0:012643 1:256740");
  EXPECT_EQ(assembled(TriangleStripAdjacency, 10), "0:012643 1:256840 2:426987");
  EXPECT_EQ(assembled(TriangleStripAdjacency, 10, false), "0:024 1:264 2:468");
}

TEST(Assembly, TooFewVerticesMakeNothing) {
  for (const auto type : {LineStrip, LineLoop, TriangleFan, QuadStrip, TriangleStripAdjacency})
    EXPECT_EQ(assembled(type, 1), "");
}

}  // namespace
}  // namespace relane::interp
