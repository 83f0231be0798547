// The answers are those of Vulkan's chapter on tessellation, and Direct3D's 16-bit coordinates.
#include "interp/tessellator.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <map>

namespace relane::interp {
namespace {

using isa::Domain;
using isa::Spacing;
using isa::TessellatorOutput;
using testing::ElementsAre;
using Point = std::array<float, 2>;

TessellatedPatch cut(const isa::TessellationState& state, const std::vector<float>& factors) {
  return tessellate(state, factors);
}

std::vector<float> line_points(Spacing spacing, float factor) {
  std::vector<float> points;
  const isa::TessellationState state{
      .domain = Domain::Isolines, .spacing = spacing, .output = TessellatorOutput::Lines};
  for (const Point& point : cut(state, {factor, 1}).points) points.push_back(point[0]);
  return points;
}

TEST(Tessellator, SpacingRoundsAFactorUp) {
  EXPECT_THAT(line_points(Spacing::Integer, 3.1F), ElementsAre(0, 0.25, 0.5, 0.75, 1));
  EXPECT_THAT(line_points(Spacing::Integer, 3), ElementsAre(0, 0x5555p-16, 0xaaabp-16, 1));
  EXPECT_THAT(line_points(Spacing::FractionalEven, 0.5), ElementsAre(0, 0.5, 1));
  EXPECT_THAT(line_points(Spacing::FractionalOdd, 0.5), ElementsAre(0, 1));
  EXPECT_EQ(line_points(Spacing::FractionalOdd, 99).size(), 64);
  EXPECT_EQ(line_points(Spacing::FractionalEven, 99).size(), 65);
}

TEST(Tessellator, AFractionMakesTwoShortSegments) {
  // Half way from (0, 1/2, 1/2) to (0, 1/4, 1/2).
  EXPECT_THAT(line_points(Spacing::FractionalEven, 3), ElementsAre(0, 0.375, 0.5, 0.625, 1));
}

TEST(Tessellator, IsolinesLeaveOutTheLastLine) {
  const auto patch = cut({.domain = Domain::Isolines, .output = TessellatorOutput::Lines}, {1, 2});
  EXPECT_THAT(patch.points, ElementsAre(Point{0, 0}, Point{1, 0}, Point{0, 0.5}, Point{1, 0.5}));
  EXPECT_THAT(patch.corners, ElementsAre(0, 1, 2, 3));
}

TEST(Tessellator, OnlyAnOuterFactorCulls) {
  for (const float factor : {0.0F, -1.0F, std::numeric_limits<float>::quiet_NaN()}) {
    EXPECT_TRUE(cut({.least_factor = 1}, {1, 1, factor, 1}).points.empty());
    EXPECT_EQ(cut({}, {1, 1, 1, factor}).corners.size(), 3);
  }
}

TEST(Tessellator, RegistersClampTheFactors) {
  const isa::TessellationState state{.domain = Domain::Quads,
                                     .output = TessellatorOutput::Points,
                                     .least_factor = 2,
                                     .most_factor = 2};
  EXPECT_EQ(cut(state, {1, 9, 1, 9, 1, 9}).corners.size(), 9);
}

/// Every triangle winds the same way, they fill the domain, and only its border has open edges.
void expect_tiling(const isa::TessellationState& state, const std::vector<float>& factors) {
  const TessellatedPatch patch = cut(state, factors);
  const double sign = state.output == TessellatorOutput::Clockwise ? 1 : -1;
  double total = 0;
  std::map<std::pair<u32, u32>, int> edges;
  for (size_t first = 0; first < patch.corners.size(); first += 3) {
    double area = 0;
    for (u32 corner = 0; corner < 3; ++corner) {
      const u32 from = patch.corners[first + corner];
      const u32 to = patch.corners[first + (corner + 1) % 3];
      const Point& a = patch.points.at(from);
      const Point& b = patch.points.at(to);
      area += sign * (double{a[0]} * b[1] - double{a[1]} * b[0]) / 2;
      ++edges[{from, to}];
    }
    EXPECT_GT(area, 0);
    total += area;
  }
  EXPECT_EQ(total, state.domain == Domain::Quads ? 1 : 0.5);
  size_t border = 0;
  for (u32 edge = 0; edge < state.outer_factors(); ++edge)
    border += line_points(state.spacing, factors[edge]).size() - 1;
  for (const auto& [edge, count] : edges) {
    EXPECT_EQ(count, 1);
    if (!edges.contains({edge.second, edge.first})) --border;
  }
  EXPECT_EQ(border, 0);
}

TEST(Tessellator, TrianglesTileTheDomain) {
  for (const Domain domain : {Domain::Triangles, Domain::Quads}) {
    for (const Spacing spacing :
         {Spacing::Integer, Spacing::FractionalOdd, Spacing::FractionalEven}) {
      for (const auto output : {TessellatorOutput::Clockwise, TessellatorOutput::Anticlockwise}) {
        const isa::TessellationState state{.domain = domain, .spacing = spacing, .output = output};
        expect_tiling(state, {1, 1, 1, 1, 1, 1});
        expect_tiling(state, {1, 2.5, 7, 4.5, 9, 3.5});
        expect_tiling(state, {13.5, 1, 6, 5, 3, 7});
        expect_tiling(state, {3, 20, 2, 8, 6, 5});
      }
    }
  }
}

}  // namespace
}  // namespace relane::interp
