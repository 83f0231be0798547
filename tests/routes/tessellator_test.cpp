#include "routes/tessellator.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "ir/fold/fold.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using isa::Domain;
using isa::Spacing;
using isa::TessellationState;
using isa::TessellatorOutput;

using Factors = std::vector<float>;
/// In 65,536ths.
using Point = std::array<i64, 2>;
using Primitives = std::vector<std::vector<Point>>;

constexpr i64 kWhole = 65536;
constexpr i64 kMiddle = kWhole / 2;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr std::array kSpacings{Spacing::Integer, Spacing::FractionalOdd, Spacing::FractionalEven};

u32 evaluate_pure(Op op, const std::array<u32, 4>& args, i32 error) {
  const auto [x, y, z, w] = std::bit_cast<std::array<float, 4>>(args);
  const auto bits = [](float value) { return std::bit_cast<u32>(value); };
  switch (op) {
    case Op::Select: return args[0] != 0 ? args[1] : args[2];
    case Op::FAdd: return bits(x + y);
    case Op::FSub: return bits(x - y);
    case Op::FMul: return bits(x * y);
    case Op::FMad: return bits(x * y + z);
    case Op::FDiv: return bits(x / y) + error;
    case Op::Sqrt: return bits(std::sqrt(x)) + error;
    case Op::Ceil: return bits(std::ceil(x));
    case Op::RoundEven: return bits(std::nearbyint(x));
    case Op::FloatToU: return x >= 0 && x < 0x1p32F ? static_cast<u32>(x) : 0xdeadbeef;
    case Op::UToFloat: return bits(static_cast<float>(args[0]));
    default: return ir::evaluate(op, args).value();
  }
}

/// Every value of a function of user data. Quotients and roots are off by `error` in the last
/// place.
std::vector<u32> evaluate_all(const ir::Function& function, const std::vector<u32>& user_data,
                              i32 error) {
  std::vector<u32> values(function.size());
  for (u32 id = 1; id < function.size(); ++id) {
    const ir::Inst& inst = function[ir::Value{id}];
    const auto [a, b, c, d] = inst.args;
    if (inst.op == Op::Const) {
      values[id] = inst.imm;
    } else if (inst.op == Op::UserData) {
      values[id] = user_data[inst.imm];
    } else {
      const u32 result =
          evaluate_pure(inst.op, {values[a.id], values[b.id], values[c.id], values[d.id]}, error);
      values[id] = inst.type == ir::kBool ? result & 1 : result;
    }
  }
  return values;
}

/// The factors, then the index and the corner.
struct Program {
  Program(const TessellationState& state, const Factors& floats) {
    for (u32 i = 0; i < state.factors(); ++i) {
      factors.push_back(b.op_imm(Op::UserData, i));
      user_data.push_back(std::bit_cast<u32>(floats.at(i)));
    }
  }

  ir::Builder b{ir::Header{}};
  std::vector<ir::Value> factors;
  std::vector<u32> user_data;
};

u32 count_of(const TessellationState& state, const Factors& factors) {
  Program program(state, factors);
  const ir::Value count = count_tessellated(program.b, state, program.factors);
  return evaluate_all(program.b.function(), program.user_data, 0)[count.id];
}

Primitives tessellate(const TessellationState& state, const Factors& factors, i32 error = 0) {
  Program program(state, factors);
  const ir::Value index = program.b.op_imm(Op::UserData, state.factors());
  const ir::Value corner = program.b.op_imm(Op::UserData, state.factors() + 1);
  const DomainPoint point = tessellated_corner(program.b, state, program.factors, index, corner);
  Primitives primitives(count_of(state, factors));
  for (u32 i = 0; i < primitives.size(); ++i) {
    for (u32 j = 0; j < isa::corners_of(state.shape()); ++j) {
      std::vector<u32> user_data = program.user_data;
      user_data.insert(user_data.end(), {i, j});
      const std::vector<u32> values = evaluate_all(program.b.function(), user_data, error);
      const auto fixed = [&](ir::Value value) {
        return static_cast<i64>(std::bit_cast<float>(values[value.id]) * kWhole);
      };
      primitives[i].push_back({fixed(point[0]), fixed(point[1])});
    }
  }
  return primitives;
}

std::set<Point> points_of(const Primitives& primitives) {
  std::set<Point> points;
  for (const auto& primitive : primitives) points.insert(primitive.begin(), primitive.end());
  return points;
}

/// Vulkan's rule.
u32 segments_of(Spacing spacing, float factor) {
  const u32 whole = static_cast<u32>(std::ceil(std::clamp(factor, 1.0F, 64.0F)));
  if (spacing == Spacing::FractionalOdd) return std::min(whole | 1, 63U);
  return spacing == Spacing::FractionalEven ? whole + whole % 2 : whole;
}

/// The points of one isoline.
std::set<i64> cuts_of(Spacing spacing, float factor) {
  const TessellationState state{
      .domain = Domain::Isolines, .spacing = spacing, .output = TessellatorOutput::Points};
  std::set<i64> cuts;
  for (const Point& point : points_of(tessellate(state, {factor, 1}))) cuts.insert(point[0]);
  return cuts;
}

using Edge = std::array<Point, 2>;

/// The segments of the domain's outline, clockwise.
std::set<Edge> outline_of(const TessellationState& state, const Factors& factors) {
  std::vector<Point> corners{{0, 1}, {0, 0}, {1, 0}};
  if (state.domain == Domain::Quads) corners.push_back({1, 1});
  std::set<Edge> outline;
  for (size_t side = 0; side < corners.size(); ++side) {
    const Point from = corners[side];
    const Point to = corners[(side + 1) % corners.size()];
    Point last{};
    for (const i64 cut : cuts_of(state.spacing, factors[side])) {
      const Point next{from[0] * (kWhole - cut) + to[0] * cut,
                       from[1] * (kWhole - cut) + to[1] * cut};
      if (cut != 0) outline.insert({last, next});
      last = next;
    }
  }
  return outline;
}

/// Triangles of one winding, whose unshared edges are the outline, cover the domain once.
void expect_cover(TessellationState state, const Factors& factors) {
  SCOPED_TRACE(testing::PrintToString(factors));
  const Primitives triangles = tessellate(state, factors);
  std::set<Edge> unshared;
  for (const auto& triangle : triangles) {
    const Point a = triangle[0], b = triangle[1], c = triangle[2];
    ASSERT_GT((b[0] - a[0]) * (c[1] - a[1]), (c[0] - a[0]) * (b[1] - a[1]));
    for (const Edge& edge : {Edge{a, b}, Edge{b, c}, Edge{c, a}})
      ASSERT_TRUE(unshared.erase({edge[1], edge[0]}) != 0 || unshared.insert(edge).second);
  }
  EXPECT_EQ(unshared, outline_of(state, factors));

  state.output = TessellatorOutput::Points;
  const Primitives points = tessellate(state, factors);
  EXPECT_EQ(points_of(points), points_of(triangles));
  EXPECT_EQ(points.size(), points_of(points).size());
}

TEST(Tessellator, TrianglesCoverTheDomainOnce) {
  for (const Spacing spacing : kSpacings) {
    const TessellationState quads{.domain = Domain::Quads, .spacing = spacing};
    const TessellationState triangles{.domain = Domain::Triangles, .spacing = spacing};
    for (const float u : {1.5F, 2.75F, 3.5F, 4.25F, 6.5F}) {
      expect_cover(triangles, {1, 4.5F, 17.25F, u});
      for (const float v : {1.5F, 2.75F, 4.25F, 5.5F}) expect_cover(quads, {1, 2, 3, 9.5F, u, v});
    }
    expect_cover(triangles, {64, 37.5F, 2, 12.5F});
    expect_cover(quads, {64, 37.5F, 22.5F, 1, 2.5F, 43.5F});
  }
}

TEST(Tessellator, CutsLinesEvenlyAboutTheirMiddle) {
  for (const Spacing spacing : kSpacings) {
    for (u32 quarters = 1; quarters < 270; quarters += 3) {
      const float factor = static_cast<float>(quarters) / 4;
      const std::set<i64> cuts = cuts_of(spacing, factor);
      EXPECT_EQ(cuts.size(), segments_of(spacing, factor) + 1) << factor;
      for (const i64 cut : cuts) EXPECT_TRUE(cuts.contains(kWhole - cut)) << factor;
    }
  }
}

TEST(Tessellator, SlidesPointsWithFractionalFactors) {
  // Halfway from 0 to 1/3, and from 1/2 to 1/4.
  EXPECT_EQ(cuts_of(Spacing::FractionalOdd, 2), (std::set<i64>{0, 10923, 54613, kWhole}));
  EXPECT_EQ(cuts_of(Spacing::FractionalEven, 3), (std::set<i64>{0, 24576, kMiddle, 40960, kWhole}));
}

TEST(Tessellator, LeavesAPatchOfOnesWhole) {
  for (const Spacing spacing : {Spacing::Integer, Spacing::FractionalOdd}) {
    EXPECT_EQ(tessellate({.spacing = spacing}, {1, 0.5F, 1, 1}),
              (Primitives{{{0, kWhole}, {0, 0}, {kWhole, 0}}}));
    EXPECT_EQ(tessellate({.domain = Domain::Quads, .spacing = spacing}, {1, 1, 1, 1, 0, 1}),
              (Primitives{{{0, 0}, {kWhole, 0}, {0, kWhole}},
                          {{kWhole, 0}, {kWhole, kWhole}, {0, kWhole}}}));
  }
}

TEST(Tessellator, TakesAnInnerOneForTwoBesideACutEdge) {
  constexpr Point kCentre{kWhole / 3, kWhole / 3};
  EXPECT_EQ(tessellate({}, {1, 2, 1, 1}), (Primitives{{kCentre, {0, kWhole}, {0, 0}},
                                                      {{0, 0}, {kMiddle, 0}, kCentre},
                                                      {{kMiddle, 0}, {kWhole, 0}, kCentre},
                                                      {kCentre, {kWhole, 0}, {0, kWhole}}}));
}

TEST(Tessellator, PointsAGridsDiagonalsAtItsCentre) {
  for (const auto& triangle : tessellate({.domain = Domain::Quads}, Factors(6, 8))) {
    for (u32 i = 0; i < 3; ++i) {
      const Point from = triangle[i], to = triangle[(i + 1) % 3];
      const i64 slope = (to[0] - from[0]) * (to[1] - from[1]);
      if (slope == 0) continue;
      EXPECT_EQ(slope > 0, (from[0] + to[0] < kWhole) == (from[1] + to[1] < kWhole));
    }
  }
}

TEST(Tessellator, SwapsTheLastCornersForTheOtherWinding) {
  const Factors factors{3, 1, 6, 2, 5, 4};
  Primitives swapped = tessellate({.domain = Domain::Quads}, factors);
  for (auto& triangle : swapped) std::swap(triangle[1], triangle[2]);
  EXPECT_EQ(
      tessellate({.domain = Domain::Quads, .output = TessellatorOutput::Anticlockwise}, factors),
      swapped);
}

TEST(Tessellator, CountsIsolinesByTheSecondFactor) {
  const TessellationState state{.domain = Domain::Isolines,
                                .spacing = Spacing::FractionalOdd,
                                .output = TessellatorOutput::Lines};
  EXPECT_EQ(tessellate(state, {1, 1.5F}),
            (Primitives{{{0, 0}, {kWhole, 0}}, {{0, kMiddle}, {kWhole, kMiddle}}}));
}

TEST(Tessellator, CullsByOuterFactorsBeforeClamping) {
  for (const Domain domain : {Domain::Isolines, Domain::Triangles, Domain::Quads}) {
    const TessellationState state{
        .domain = domain, .output = TessellatorOutput::Points, .least_factor = 2};
    for (const float bad : {0.0F, -0.0F, -1.0F, -kInfinity, kNan, -kNan, 1e-40F}) {
      for (u32 i = 0; i < state.factors(); ++i) {
        Factors factors(6, 2);
        factors[i] = bad;
        EXPECT_EQ(count_of(state, factors),
                  i < state.outer_factors() ? 0 : count_of(state, Factors(6, 2)));
      }
    }
  }
}

TEST(Tessellator, ClampsFactors) {
  EXPECT_EQ(tessellate({.least_factor = 2.5F, .most_factor = 5}, {1, 4, kInfinity, kInfinity}),
            tessellate({}, {3, 4, 5, 5}));
}

TEST(Tessellator, LeavesPowersOfTwoToTheShader) {
  EXPECT_EQ(tessellate({.spacing = Spacing::PowerOfTwo}, {3, 4, 5, 6}),
            tessellate({}, {3, 4, 5, 6}));
}

TEST(Tessellator, KnowsItsLargestPatch) {
  EXPECT_EQ(most_tessellated({.domain = Domain::Quads}), 2U * 64 * 64);
  const std::multimap<Domain, TessellatorOutput> outputs{
      {Domain::Isolines, TessellatorOutput::Points},
      {Domain::Isolines, TessellatorOutput::Lines},
      {Domain::Triangles, TessellatorOutput::Points},
      {Domain::Triangles, TessellatorOutput::Clockwise},
      {Domain::Quads, TessellatorOutput::Points},
      {Domain::Quads, TessellatorOutput::Clockwise}};
  for (const auto& [domain, output] : outputs) {
    for (const Spacing spacing : kSpacings) {
      for (const float most : {0.0F, 2.5F, 7.5F, 64.0F}) {
        const TessellationState state{
            .domain = domain, .spacing = spacing, .output = output, .most_factor = most};
        EXPECT_EQ(most_tessellated(state), count_of(state, Factors(6, kInfinity)));
      }
    }
  }
}

TEST(Tessellator, DoesNotDependOnHowAHostDivides) {
  const TessellationState state{.domain = Domain::Quads, .spacing = Spacing::FractionalEven};
  const Factors factors{64, 47.5F, 8, 13, 6, 32};
  const Primitives exact = tessellate(state, factors);
  EXPECT_EQ(tessellate(state, factors, 8), exact);
  EXPECT_EQ(tessellate(state, factors, -8), exact);
}

}  // namespace
}  // namespace relane::routes
