// The strips of triangles between an outer and an inner row of points.
//
// A strip is a walk along both rows. Each triangle joins the two points that the walk has reached
// to the next one of either row.
#pragma once

#include "routes/tessellator_arithmetic.hpp"

namespace relane::routes::tessellator {

/// One triangle of a strip.
struct Stitch {
  /// How many steps along the inner row come before it, and how many with it.
  Value inner_before;
  Value inner_after;
  /// Whether its first corner is the outer point that was reached, and not the inner one.
  Value starts_outside;
};

Stitch select_stitch(Builder& b, Value condition, const Stitch& if_so, const Stitch& if_not);

/// From a patch's edge to the row inside it, which lacks the two ends of its `inner_segments`.
Stitch edge_stitch(Builder& b, Value triangle, Value edge_segments, Value inner_segments);
/// From a row of `segments` to one that is two shorter. The halves' diagonals mirror each other.
Stitch ring_stitch(Builder& b, Value triangle, Value segments);
/// Between two rows of `segments`. The diagonals are alike, unless the middle one is turned.
Stitch centre_stitch(Builder& b, Value triangle, Value segments, Value turns_middle);

struct StripPoint {
  Value is_inner;
  /// From the start of its row.
  Value step;
};

/// The corners run clockwise.
StripPoint corner_of_stitch(Builder& b, const Stitch& stitch, Value triangle, Value corner);

}  // namespace relane::routes::tessellator
