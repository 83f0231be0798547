// How one tessellation factor cuts a line from 0 to 1.
//
// A level is a factor once it is clamped and rounded: a whole number with integer spacing, and
// fixed point with the fractional ones.
#pragma once

#include "isa/launch/primitives.hpp"
#include "routes/tessellator_arithmetic.hpp"

namespace relane::routes::tessellator {

class Spacer {
 public:
  Spacer(const isa::TessellationState& state, isa::Spacing spacing);

  u32 most_segments() const;

  /// Of an outer factor that does not cull its patch.
  Value level(Builder& b, Value factor) const;
  /// Of any float.
  Value inner_level(Builder& b, Value factor) const;
  /// Whether the level leaves its line whole.
  Value is_uncut(Builder& b, Value level) const;
  /// The least level from `level` on that cuts its line.
  Value cutting(Builder& b, Value level) const;

  Value segments(Builder& b, Value level) const;
  /// Where a point lies, in fixed point. They are numbered from 0 to `segments`.
  Value place(Builder& b, Value level, Value point) const;

 private:
  bool is_odd_spacing() const { return spacing_ == isa::Spacing::FractionalOdd; }
  bool is_even_spacing() const { return spacing_ == isa::Spacing::FractionalEven; }
  bool is_fractional() const { return is_odd_spacing() || is_even_spacing(); }
  Value place_in_first_half(Builder& b, Value level, Value point) const;

  isa::Spacing spacing_;
  float least_ = 1;
  float most_ = 1;
};

}  // namespace relane::routes::tessellator
