// Where a tessellation factor puts its points along one edge.
#pragma once

#include "isa/launch/primitives.hpp"

namespace relane::interp {

/// The tessellator's numbers have 16 bits of fraction.
inline constexpr u32 kFixedOne = 1 << 16;

/// An edge is symmetrical. As its factor grows, the segments of each half split one at a time, so
/// a fractional factor blends the points of a coarse cut with those of the next finer one.
class Subdivision {
 public:
  /// Clamps and rounds the factor as the spacing asks.
  Subdivision(float factor, isa::Spacing spacing);

  u32 segments() const { return 2 * fine_ - u32{odd_}; }
  /// Of point 0 to `segments()`, from 0 to kFixedOne.
  u32 position(u32 point) const;

  /// Where in a half of the edge its nth segment comes into being, for n below 32. Only the order
  /// of these numbers has a meaning.
  static u32 birthplace(u32 nth);

 private:
  bool odd_;
  /// Segments in a half of each cut. An odd edge's middle one counts as whole.
  u32 coarse_;
  u32 fine_;
  u32 blend_;
};

}  // namespace relane::interp
