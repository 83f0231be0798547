// The points of a triangle or a quad lie on loops, one inside another, and its triangles in the
// rings between them. Both are numbered from the outside in, and clockwise from u = 0, v = 1. What
// a loop encloses grows as the square of its size, so a root finds the loop of a number.
#include "routes/tessellator.hpp"

#include <limits>

#include "routes/tessellator_spacing.hpp"
#include "routes/tessellator_strips.hpp"

namespace relane::routes::tessellator {
namespace {

using isa::TessellationState;
using isa::TessellatorOutput;

using FixedPoint = std::array<Value, 2>;
using BySide = std::array<Value, 4>;

/// A point of a loop.
struct Spot {
  /// 0 for the patch's edge.
  Value depth;
  Value side;
  /// From the side's start.
  Value step;
  /// The level of that side's edge. Any will do for the start of a side.
  Value edge_level;
};

/// One of the things that are numbered along the sides of a loop or a ring.
struct Numbered {
  Value side;
  Value number;
  Value edge_level;
};

Value is_kept(Builder& b, std::span<const Value> outer_factors) {
  // Direct3D's comparisons take a denormal for zero.
  constexpr u32 kLeast = std::bit_cast<u32>(std::numeric_limits<float>::min());
  constexpr u32 kMost = std::bit_cast<u32>(std::numeric_limits<float>::infinity());
  Value kept = Builder::kTrue;
  for (const Value factor : outer_factors)
    kept = b.bit_and(kept, b.below(minus(b, factor, kLeast), kMost - kLeast + 1));
  return kept;
}

bool gives_triangles(const TessellationState& state) {
  return state.shape() == isa::PrimitiveShape::Triangle;
}

/// A triangle or a quad, which gives triangles or points.
class Patch {
 public:
  Patch(Builder& b, const TessellationState& state, std::span<const Value> factors);

  Value count() const;
  FixedPoint corner(Value index, Value corner) const;

 private:
  bool is_quad() const { return sides_ == 4; }
  /// Which inner factor cuts a side. A quad's first side runs along v.
  u32 axis_of(u32 side) const { return is_quad() && side % 2 == 0 ? 1 : 0; }
  /// The segments in the sides of a loop, by axis. Depth 0 is taken as cut by the inner factors.
  std::array<Value, 2> sizes_at(Value depth) const;
  /// The triangles inside a loop, or the points on and inside it.
  Value enclosed(Value depth) const;
  Value total() const;
  /// The innermost loop that encloses the triangle or point `index`.
  Value depth_of(Value index) const;
  Numbered find_side(Value index, Value depth, const BySide& counts) const;
  Value along_side(Value side, const std::array<Value, 2>& by_axis) const;
  Spot select_spot(Value condition, Value depth, Value side, const Spot& otherwise) const;

  Spot find_point(Value index) const;
  Spot find_corner(Value index, Value corner) const;
  FixedPoint place_in_quad(const Spot& spot) const;
  FixedPoint place_in_triangle(const Spot& spot) const;

  Builder& b_;
  const TessellationState& state_;
  Spacer spacer_;
  u32 sides_;
  BySide edge_levels_;
  /// A triangle has the same twice.
  std::array<Value, 2> inner_levels_;
  /// No factor cuts it. Any other patch has at least one point inside.
  Value is_uncut_;
};

Patch::Patch(Builder& b, const TessellationState& state, std::span<const Value> factors)
    : b_(b), state_(state), spacer_(state, state.spacing), sides_(state.outer_factors()) {
  // All levels are at least 1, so their bits together are those of 1 only if each is.
  Value together = b.constant(0);
  for (u32 side = 0; side < sides_; ++side) {
    edge_levels_[side] = spacer_.level(b, factors[side]);
    together = b.bit_or(together, edge_levels_[side]);
  }
  for (u32 axis = 0; axis < 2; ++axis) {
    const Value level = spacer_.inner_level(b, factors[is_quad() ? sides_ + axis : sides_]);
    inner_levels_[axis] = spacer_.cutting(b, level);
    if (is_quad() || axis == 0) together = b.bit_or(together, level);
  }
  is_uncut_ = spacer_.is_uncut(b, together);
}

std::array<Value, 2> Patch::sizes_at(Value depth) const {
  const Value lost = b_.shl(depth, 1);
  return {b_.sub(spacer_.segments(b_, inner_levels_[0]), lost),
          b_.sub(spacer_.segments(b_, inner_levels_[1]), lost)};
}

Value Patch::enclosed(Value depth) const {
  Builder& b = b_;
  const auto [width, height] = sizes_at(depth);
  if (gives_triangles(state_)) {
    const Value cells = b.mul(width, height);
    return is_quad() ? b.shl(cells, 1) : b.shr(b.mul(cells, 3), 1);
  }
  const Value columns = b.add(width, 1);
  const Value grid = b.mul(columns, b.add(height, 1));
  return is_quad() ? grid : b.shr(b.add(b.mul(grid, 3), 1), 2);
}

Value Patch::total() const {
  Builder& b = b_;
  Value sum = enclosed(b.constant(1));
  for (u32 side = 0; side < sides_; ++side)
    sum = b.add(sum, spacer_.segments(b, edge_levels_[side]));
  if (!gives_triangles(state_)) return sum;
  const auto [width, height] = sizes_at(b.constant(1));
  return b.add(sum, is_quad() ? b.shl(b.add(width, height), 1) : b.mul(width, 3));
}

Value Patch::count() const {
  Builder& b = b_;
  const u32 if_uncut = gives_triangles(state_) ? sides_ - 2 : sides_;
  return b.select(is_uncut_, b.constant(if_uncut), total());
}

Value Patch::depth_of(Value index) const {
  Builder& b = b_;
  const auto [width, height] = sizes_at(b.constant(0));
  const u32 points = gives_triangles(state_) ? 0 : 1;
  // This solves enclosed(depth) >= total() - index.
  const Value left = b.shl(b.sub(total(), index), 1 + points);
  Value depth;
  if (is_quad()) {
    const Value excess = b.sub(width, height);
    const Value root = root_rounded_up(b, b.add(left, b.mul(excess, excess)), 1);
    depth = b.sar(b.sub(b.add(b.add(width, height), 2 * points), root), 2);
  } else {
    const Value root = root_rounded_up(b, minus(b, left, points), 3);
    depth = b.sar(b.sub(b.add(width, points), root), 1);
  }
  return b.op(Op::MaxS, depth, b.constant(0));
}

Numbered Patch::find_side(Value index, Value depth, const BySide& counts) const {
  Builder& b = b_;
  const Value in_loop = b.sub(enclosed(depth), b.sub(total(), index));
  Value rest = b.select(b.eq(depth, 0), index, in_loop);
  Numbered found{b.constant(0), rest, edge_levels_[0]};
  for (u32 side = 1; side < sides_; ++side) {
    rest = b.sub(rest, counts[side - 1]);
    const Value is_earlier = b.op(Op::LtS, rest, b.constant(0));
    found = {b.select(is_earlier, found.side, b.constant(side)),
             b.select(is_earlier, found.number, rest),
             b.select(is_earlier, found.edge_level, edge_levels_[side])};
  }
  return found;
}

Value Patch::along_side(Value side, const std::array<Value, 2>& by_axis) const {
  return is_quad() ? b_.select(is_odd(b_, side), by_axis[0], by_axis[1]) : by_axis[0];
}

/// The start of a side, if `condition` holds.
Spot Patch::select_spot(Value condition, Value depth, Value side, const Spot& otherwise) const {
  Builder& b = b_;
  return {b.select(condition, depth, otherwise.depth), b.select(condition, side, otherwise.side),
          b.select(condition, b.constant(0), otherwise.step), otherwise.edge_level};
}

Spot Patch::find_point(Value index) const {
  Builder& b = b_;
  // An uncut quad starts from its second corner.
  if (is_quad()) index = b.select(is_uncut_, b.bit_and(b.add(index, 1), 3), index);
  const Value depth = depth_of(index);
  const std::array<Value, 2> sizes = sizes_at(depth);
  BySide counts;
  for (u32 side = 0; side + 1 < sides_; ++side) {
    const Value on_edge = spacer_.segments(b, edge_levels_[side]);
    counts[side] = b.select(b.eq(depth, 0), on_edge, sizes[axis_of(side)]);
  }
  const Numbered point = find_side(index, depth, counts);
  return {depth, point.side, point.number, point.edge_level};
}

Spot Patch::find_corner(Value index, Value corner) const {
  Builder& b = b_;
  const Value depth = depth_of(index);
  const Value at_edge = b.eq(depth, 0);
  const std::array<Value, 2> sizes = sizes_at(depth);
  // A loop that is one segment wide has none inside it.
  const Value at_centre = b.eq(b.op(Op::MinU, sizes[0], sizes[1]), 1);
  const Value is_tall = b.op(Op::LeU, sizes[0], sizes[1]);

  BySide counts;
  for (u32 side = 0; side + 1 < sides_; ++side) {
    const Value size = sizes[axis_of(side)];
    const Value outer = b.select(at_edge, spacer_.segments(b, edge_levels_[side]), size);
    counts[side] = b.add(outer, minus(b, size, 2));
  }
  if (is_quad()) {
    // Its centre is one strip, from the first of the longest sides to the opposite one.
    counts[0] = b.select(b.bit_and(at_centre, is_tall), total(), counts[0]);
    counts[1] = b.select(at_centre, total(), counts[1]);
  }
  const auto [side, triangle, edge_level] = find_side(index, depth, counts);

  const Value size = along_side(side, sizes);
  const Stitch from_edge = edge_stitch(b, triangle, spacer_.segments(b, edge_level), size);
  Stitch stitch = select_stitch(b, at_edge, from_edge, ring_stitch(b, triangle, size));
  if (is_quad()) {
    const Value turns_middle = b.bit_and(is_tall, is_odd(b, size));
    stitch = select_stitch(b, at_centre, centre_stitch(b, triangle, size, turns_middle), stitch);
  }
  const StripPoint point = corner_of_stitch(b, stitch, triangle, corner);
  const Value inwards = one_if(b, point.is_inner);
  Spot spot{b.add(depth, inwards), side, point.step, edge_level};
  if (!is_quad()) return select_spot(b.bit_or(at_centre, is_uncut_), depth, corner, spot);

  // The centre's far row starts level with the near one, a step before a loop's side would.
  spot.step = b.select(at_centre, b.sub(spot.step, inwards), spot.step);
  const Value uncut_side = b.select(b.eq(corner, 2), b.constant(0), b.add(b.add(index, corner), 1));
  return select_spot(is_uncut_, depth, uncut_side, spot);
}

FixedPoint Patch::place_in_quad(const Spot& spot) const {
  Builder& b = b_;
  const Value along_u = is_odd(b, spot.side);
  const Value along_level =
      b.select(b.eq(spot.depth, 0), spot.edge_level, along_side(spot.side, inner_levels_));
  const Value across_level = b.select(along_u, inner_levels_[1], inner_levels_[0]);
  const auto mirror_unless = [&](Value condition, Value place) {
    return b.select(condition, place, b.sub(b.constant(kOne), place));
  };
  const Value ascends = b.below(minus(b, spot.side, 1), 2);
  const Value along =
      mirror_unless(ascends, spacer_.place(b, along_level, b.add(spot.depth, spot.step)));
  const Value is_low = b.below(spot.side, 2);
  const Value across = mirror_unless(is_low, spacer_.place(b, across_level, spot.depth));
  return {b.select(along_u, along, across), b.select(along_u, across, along)};
}

FixedPoint Patch::place_in_triangle(const Spot& spot) const {
  constexpr u32 kThird = kOne / 3;
  Builder& b = b_;
  const Value level = b.select(b.eq(spot.depth, 0), spot.edge_level, inner_levels_[0]);
  const Value size = b.sub(spacer_.segments(b, level), b.shl(spot.depth, 1));
  // Two sides would round their corner differently, so it belongs to the one that it starts.
  const Value at_end = b.eq(spot.step, size);
  const Value side = b.add(spot.side, one_if(b, at_end));
  const Value step = b.select(at_end, b.constant(0), spot.step);
  const Value is_second = b.eq(side, 1);
  const Value is_third = b.eq(side, 2);

  const Value inset = spacer_.place(b, level, spot.depth);
  const Value across = b.shr(b.add(b.mul(inset, 2 * kThird), kHalf), 16);
  const Value onward = spacer_.place(b, level, b.add(spot.depth, step));
  const Value on_line = b.select(is_second, onward, b.sub(b.constant(kOne), onward));
  const Value along = b.sub(on_line, b.shr(b.add(across, 1), 1));
  const Value rest = b.sub(b.sub(b.constant(kOne), along), across);
  const Value u = b.select(b.bit_or(is_second, is_third), along, across);
  const Value v = b.select(is_second, across, b.select(is_third, rest, along));
  if (state_.spacing == isa::Spacing::FractionalOdd) return {u, v};
  const Value is_centre = b.eq(size, 0);
  return {b.select(is_centre, b.constant(kThird), u), b.select(is_centre, b.constant(kThird), v)};
}

FixedPoint Patch::corner(Value index, Value corner) const {
  Builder& b = b_;
  if (state_.output == TessellatorOutput::Anticlockwise)
    corner = b.select(b.eq(corner, 0), corner, b.bit_xor(corner, 3));
  const Spot spot = gives_triangles(state_) ? find_corner(index, corner) : find_point(index);
  return is_quad() ? place_in_quad(spot) : place_in_triangle(spot);
}

/// Lines along u, evenly spaced in v. There is none at v = 1.
class Isolines {
 public:
  Isolines(Builder& b, const TessellationState& state, std::span<const Value> factors)
      : b_(b),
        along_(state, state.spacing),
        across_(state, isa::Spacing::Integer),
        gives_points_(state.output == TessellatorOutput::Points),
        level_(along_.level(b, factors[0])),
        lines_(across_.level(b, factors[1])),
        in_line_(b.add(along_.segments(b, level_), gives_points_ ? 1 : 0)) {}

  Value count() const { return b_.mul(lines_, in_line_); }

  FixedPoint corner(Value index, Value corner) const {
    Builder& b = b_;
    const Value line = small_quotient(b, index, in_line_);
    const Value first = b.sub(index, b.mul(line, in_line_));
    const Value point = gives_points_ ? first : b.add(first, corner);
    return {along_.place(b, level_, point), across_.place(b, lines_, line)};
  }

 private:
  Builder& b_;
  Spacer along_;
  Spacer across_;
  bool gives_points_;
  Value level_;
  Value lines_;
  Value in_line_;
};

}  // namespace
}  // namespace relane::routes::tessellator

namespace relane::routes {

ir::Value count_tessellated(ir::Builder& b, const isa::TessellationState& state,
                            std::span<const ir::Value> factors) {
  const ir::Value count = state.domain == isa::Domain::Isolines
                              ? tessellator::Isolines(b, state, factors).count()
                              : tessellator::Patch(b, state, factors).count();
  const ir::Value kept = tessellator::is_kept(b, factors.first(state.outer_factors()));
  return b.select(kept, count, b.constant(0));
}

DomainPoint tessellated_corner(ir::Builder& b, const isa::TessellationState& state,
                               std::span<const ir::Value> factors, ir::Value index,
                               ir::Value corner) {
  DomainPoint point = state.domain == isa::Domain::Isolines
                          ? tessellator::Isolines(b, state, factors).corner(index, corner)
                          : tessellator::Patch(b, state, factors).corner(index, corner);
  const ir::Value unit = b.f32(1.0F / tessellator::kOne);
  for (ir::Value& coordinate : point)
    coordinate = b.op(ir::Op::FMul, tessellator::to_float(b, coordinate), unit);
  return point;
}

u32 most_tessellated(const isa::TessellationState& state) {
  const u32 segments = tessellator::Spacer(state, state.spacing).most_segments();
  const u32 points = segments + 1;
  if (state.domain == isa::Domain::Isolines) {
    const u32 lines = tessellator::Spacer(state, isa::Spacing::Integer).most_segments();
    return lines * (state.output == isa::TessellatorOutput::Points ? points : segments);
  }
  const bool is_quad = state.domain == isa::Domain::Quads;
  if (tessellator::gives_triangles(state)) return segments * segments * (is_quad ? 4 : 3) / 2;
  return is_quad ? points * points : (3 * points * points + 1) / 4;
}

}  // namespace relane::routes
