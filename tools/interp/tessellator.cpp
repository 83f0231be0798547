// A patch is rings of points, one inside another. Each side of a ring is zipped to the same side
// of the next with triangles.
#include "interp/tessellator.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "interp/subdivision.hpp"

namespace relane::interp {
namespace {

using FixedPoint = std::array<u32, 2>;
/// The numbers of one side's points, clockwise and with both ends.
using Row = std::vector<u32>;
using Loop = std::vector<Row>;

enum class Rail : u8 { Outer, Inner };

/// One triangle of a zip. It has a segment of one row and a point of the other.
struct Tooth {
  Rail segment;
  /// The row of its first corner.
  Rail leader;
};
using Zip = std::vector<Tooth>;

constexpr Tooth kOuter{Rail::Outer, Rail::Outer};
constexpr Tooth kInner{Rail::Inner, Rail::Inner};
constexpr Tooth kOuterLedInside{Rail::Outer, Rail::Inner};
constexpr Tooth kInnerLedOutside{Rail::Inner, Rail::Outer};

void append_cells(Zip& zip, u32 count, Tooth first, Tooth second) {
  for (u32 cell = 0; cell < count; ++cell) zip.insert(zip.end(), {first, second});
}

/// Between an edge and the first ring. Segments take turns by their birthplaces, so that a growing
/// factor moves no triangle but the one that splits. The ring lacks the first of each half.
Zip border_zip(u32 edge_segments, u32 inner_segments) {
  std::multimap<u32, Tooth> half;
  for (u32 nth = 1; nth < inner_segments / 2; ++nth)
    half.emplace(Subdivision::birthplace(nth), kInner);
  for (u32 nth = 0; nth < edge_segments / 2; ++nth)
    half.emplace(Subdivision::birthplace(nth), kOuter);
  Zip zip;
  for (const auto& [place, tooth] : half) zip.push_back(tooth);
  const Zip mirrored(zip.rbegin(), zip.rend());
  if (inner_segments % 2 != 0) zip.push_back(kInner);
  if (edge_segments % 2 != 0) zip.push_back(kOuterLedInside);
  zip.insert(zip.end(), mirrored.begin(), mirrored.end());
  return zip;
}

/// Between two rings. The diagonals lean towards the side's middle.
Zip ring_zip(u32 cells) {
  Zip zip{kOuter};
  append_cells(zip, cells - cells / 2, kInnerLedOutside, kOuter);
  append_cells(zip, cells / 2, kOuterLedInside, kInner);
  zip.push_back(kOuter);
  return zip;
}

/// Across a last ring that is one cell wide.
Zip centre_zip(u32 cells, bool turns_middle) {
  Zip zip;
  if (!turns_middle) {
    append_cells(zip, cells, kOuterLedInside, kInner);
    return zip;
  }
  append_cells(zip, cells / 2, kOuter, kInner);
  append_cells(zip, 1, kInnerLedOutside, kOuter);
  append_cells(zip, cells / 2, kOuter, kInner);
  return zip;
}

u32 segments_of(const Row& row) { return static_cast<u32>(row.size()) - 1; }

class Tessellator {
 public:
  Tessellator(const isa::TessellationState& state, std::span<const float> factors)
      : state_(state), factors_(factors) {}

  TessellatedPatch run() && {
    if (state_.domain == isa::Domain::Isolines) {
      cut_isolines();
    } else if (state_.domain == isa::Domain::Triangles) {
      cut_triangle();
    } else {
      cut_quad();
    }
    if (state_.output == isa::TessellatorOutput::Points) {
      patch_.corners.resize(patch_.points.size());
      std::iota(patch_.corners.begin(), patch_.corners.end(), 0U);
    }
    return std::move(patch_);
  }

 private:
  Subdivision subdivide(u32 factor) const { return {factors_[factor], state_.spacing}; }

  bool is_uncut() const {
    return std::ranges::all_of(factors_, [&](float factor) {
      return Subdivision(factor, state_.spacing).segments() == 1;
    });
  }

  /// A patch that is cut at all has a point inside, so an inner factor is then more than 1.
  Subdivision subdivide_inside(u32 axis) const {
    constexpr float kJustOverOne = 1 + 1.0F / kFixedOne;
    return {std::fmax(factors_[state_.outer_factors() + axis], kJustOverOne), state_.spacing};
  }

  u32 add_point(u32 u, u32 v) {
    patch_.points.push_back({static_cast<float>(u) / kFixedOne, static_cast<float>(v) / kFixedOne});
    return static_cast<u32>(patch_.points.size()) - 1;
  }

  /// The corners are given clockwise.
  void add_triangle(u32 a, u32 b, u32 c) {
    if (state_.output == isa::TessellatorOutput::Anticlockwise) std::swap(b, c);
    patch_.corners.insert(patch_.corners.end(), {a, b, c});
  }

  void join(const Row& outer, const Row& inner, const Zip& zip) {
    auto out = outer.begin();
    auto in = inner.begin();
    for (const Tooth& tooth : zip) {
      const u32 outside = *out;
      const u32 inside = *in;
      const u32 next = tooth.segment == Rail::Outer ? *++out : *++in;
      if (tooth.leader == Rail::Outer) {
        add_triangle(outside, next, inside);
      } else {
        add_triangle(inside, outside, next);
      }
    }
  }

  /// Each side ends where the next begins.
  static Loop closed(Loop loop) {
    for (size_t side = 0; side < loop.size(); ++side)
      loop[side].push_back(loop[(side + 1) % loop.size()].front());
    return loop;
  }

  /// Each coordinate of a corner is 0 or 1.
  Loop add_edges(std::span<const FixedPoint> corners) {
    Loop loop(corners.size());
    for (u32 side = 0; side < corners.size(); ++side) {
      const FixedPoint& from = corners[side];
      const FixedPoint& to = corners[(side + 1) % corners.size()];
      const Subdivision edge = subdivide(side);
      for (u32 point = 0; point < edge.segments(); ++point) {
        const u32 along = edge.position(point);
        loop[side].push_back(add_point(from[0] * (kFixedOne - along) + to[0] * along,
                                       from[1] * (kFixedOne - along) + to[1] * along));
      }
    }
    return closed(std::move(loop));
  }

  void join_rings(const Loop& outer, const Loop& inner, bool is_border) {
    for (size_t side = 0; side < outer.size(); ++side) {
      const u32 cells = segments_of(inner[side]);
      join(outer[side], inner[side],
           is_border ? border_zip(segments_of(outer[side]), cells + 2) : ring_zip(cells));
    }
  }

  void cut_isolines() {
    const Subdivision along = subdivide(0);
    const Subdivision across(factors_[1], isa::Spacing::Integer);
    for (u32 line = 0; line < across.segments(); ++line) {
      for (u32 point = 0; point <= along.segments(); ++point) {
        const u32 added = add_point(along.position(point), across.position(line));
        if (point != 0) patch_.corners.insert(patch_.corners.end(), {added - 1, added});
      }
    }
  }

  Loop add_triangle_ring(const Subdivision& inside, u32 ring) {
    constexpr u32 kThird = kFixedOne / 3;
    const u32 count = inside.segments();
    if (2 * ring == count) return Loop(3, Row{add_point(kThird, kThird)});
    // The centre is a third of the way across, where an edge's middle is half way along.
    const u32 depth = (inside.position(ring) * 2 * kThird + kFixedOne / 2) / kFixedOne;
    Loop loop(3);
    for (u32 side = 0; side < 3; ++side) {
      for (u32 point = ring; point < count - ring; ++point) {
        const u32 along = inside.position(side == 1 ? point : count - point) - divide_up(depth, 2U);
        loop[side].push_back(side == 0
                                 ? add_point(depth, along)
                                 : add_point(along, side == 1 ? depth : kFixedOne - along - depth));
      }
    }
    return closed(std::move(loop));
  }

  void cut_triangle() {
    constexpr FixedPoint kCorners[] = {{0, 1}, {0, 0}, {1, 0}};
    Loop outer = add_edges(kCorners);
    const Subdivision inside = is_uncut() ? subdivide(3) : subdivide_inside(0);
    for (u32 ring = 1; 2 * ring <= inside.segments(); ++ring) {
      Loop inner = add_triangle_ring(inside, ring);
      join_rings(outer, inner, ring == 1);
      outer = std::move(inner);
    }
    if (inside.segments() % 2 != 0) add_triangle(outer[0][0], outer[1][0], outer[2][0]);
  }

  /// The last ring may have no width, and then goes back over its own points.
  Loop add_quad_ring(const Subdivision& u, const Subdivision& v, u32 ring) {
    const u32 right = u.segments() - ring;
    const u32 bottom = v.segments() - ring;
    const FixedPoint corners[] = {{ring, bottom}, {ring, ring}, {right, ring}, {right, bottom}};
    std::map<FixedPoint, u32> added;
    Loop loop(4);
    for (u32 side = 0; side < 4; ++side) {
      const FixedPoint& to = corners[(side + 1) % 4];
      const u32 axis = 1 - side % 2;
      for (FixedPoint at = corners[side];; at[axis] < to[axis] ? ++at[axis] : --at[axis]) {
        const auto [entry, is_new] = added.try_emplace(at);
        if (is_new) entry->second = add_point(u.position(at[0]), v.position(at[1]));
        loop[side].push_back(entry->second);
        if (at == to) break;
      }
    }
    return loop;
  }

  void cut_quad() {
    if (is_uncut()) {
      patch_.points = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
      add_triangle(0, 1, 3);
      add_triangle(1, 2, 3);
      return;
    }
    constexpr FixedPoint kCorners[] = {{0, 1}, {0, 0}, {1, 0}, {1, 1}};
    Loop outer = add_edges(kCorners);
    const Subdivision u = subdivide_inside(0);
    const Subdivision v = subdivide_inside(1);
    const u32 narrower = std::min(u.segments(), v.segments());
    for (u32 ring = 1; 2 * ring <= narrower; ++ring) {
      Loop inner = add_quad_ring(u, v, ring);
      join_rings(outer, inner, ring == 1);
      outer = std::move(inner);
    }
    if (narrower % 2 == 0) return;
    const u32 side = u.segments() > v.segments() ? 1 : 0;
    const u32 cells = segments_of(outer[side]);
    std::ranges::reverse(outer[side + 2]);
    join(outer[side], outer[side + 2], centre_zip(cells, side == 0 && cells % 2 != 0));
  }

  const isa::TessellationState& state_;
  std::span<const float> factors_;
  TessellatedPatch patch_;
};

}  // namespace

TessellatedPatch tessellate(const isa::TessellationState& state, std::span<const float> factors) {
  const auto is_positive = [](float factor) { return factor > 0; };
  if (!std::ranges::all_of(factors.first(state.outer_factors()), is_positive)) return {};
  std::vector<float> clamped;
  for (const float factor : factors.first(state.factors()))
    clamped.push_back(std::fmin(std::fmax(factor, state.least_factor), state.most_factor));
  return Tessellator(state, clamped).run();
}

}  // namespace relane::interp
