#include "routes/tessellator_spacing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace relane::routes::tessellator {
namespace {

/// In fixed point, to nearest. No count up to 64 comes near a tie.
Value segment_length(Builder& b, Value segments) {
  const Value length = b.op(Op::FDiv, b.f32(kOne), to_float(b, segments));
  return b.op(Op::FloatToU, b.op(Op::RoundEven, length));
}

}  // namespace

// Direct3D leaves the rounding to a power of two to the hull shader, so that spacing is integer.
Spacer::Spacer(const isa::TessellationState& state, isa::Spacing spacing) : spacing_(spacing) {
  const float lowest = is_even_spacing() ? 2 : 1;
  most_ = std::clamp(state.most_factor, lowest, is_odd_spacing() ? 63.0F : 64.0F);
  least_ = std::clamp(state.least_factor, lowest, most_);
}

u32 Spacer::most_segments() const {
  const u32 whole = static_cast<u32>(std::ceil(most_));
  return is_odd_spacing() ? whole | 1 : is_even_spacing() ? align_up(whole, 2U) : whole;
}

Value Spacer::level(Builder& b, Value factor) const {
  // Positive floats are ordered as their bits are.
  const Value clamped = b.op(Op::MinS, b.op(Op::MaxS, factor, b.f32(least_)), b.f32(most_));
  if (!is_fractional()) return b.op(Op::FloatToU, b.op(Op::Ceil, clamped));
  return b.op(Op::FloatToU, b.op(Op::RoundEven, float_product(b, clamped, b.f32(kOne))));
}

Value Spacer::inner_level(Builder& b, Value factor) const {
  const Value is_nan = b.op(Op::LtS, b.f32(std::numeric_limits<float>::infinity()), factor);
  return level(b, b.select(is_nan, b.constant(0), factor));
}

Value Spacer::is_uncut(Builder& b, Value level) const {
  return is_even_spacing() ? Builder::kFalse : b.eq(level, is_fractional() ? kOne : 1);
}

Value Spacer::cutting(Builder& b, Value level) const {
  if (is_even_spacing()) return level;
  return b.op(Op::MaxU, level, b.constant(is_fractional() ? kOne + 1 : 2));
}

Value Spacer::segments(Builder& b, Value level) const {
  if (is_odd_spacing()) return b.bit_or(b.shr(b.add(level, kOne - 1), 16), 1);
  if (is_even_spacing()) return b.shl(b.shr(b.add(level, 2 * kOne - 1), 17), 1);
  return level;
}

Value Spacer::place_in_first_half(Builder& b, Value level, Value point) const {
  const Value count = segments(b, level);
  const Value fine = b.mul(point, segment_length(b, count));
  if (!is_fractional()) return fine;

  // A point slides here from its place among two segments fewer. The half's new segment grows out
  // of the point `split`, which moves on by two with each new one, and starts again at each power
  // of two.
  const Value fewer = b.op(Op::MaxS, minus(b, count, 2), b.constant(1));
  const Value odd = b.bit_or(fewer, 1);
  const Value split = b.op(Op::ExtractU, odd, b.constant(0), b.op(Op::FindMsbU, odd));
  const Value origin = b.sub(point, one_if(b, b.below(split, point)));
  const Value coarse = b.mul(origin, segment_length(b, fewer));

  const Value past_fewer = is_odd_spacing() ? b.add(level, kOne - 1) : minus(b, level, 1);
  const Value progress = b.add(b.field(past_fewer, 1, 16), 1);
  return b.add(coarse, b.sar(b.add(b.mul(b.sub(fine, coarse), progress), kHalf), 16));
}

Value Spacer::place(Builder& b, Value level, Value point) const {
  // The halves mirror each other, so patches agree on an edge whichever way each runs along it.
  const Value from_end = b.sub(segments(b, level), point);
  const Value inset = place_in_first_half(b, level, b.op(Op::MinU, point, from_end));
  const Value placed = b.select(b.below(from_end, point), b.sub(b.constant(kOne), inset), inset);
  return is_odd_spacing() ? placed : b.select(b.eq(point, from_end), b.constant(kHalf), placed);
}

}  // namespace relane::routes::tessellator
