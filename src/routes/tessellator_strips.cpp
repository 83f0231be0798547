#include "routes/tessellator_strips.hpp"

namespace relane::routes::tessellator {
namespace {

/// The walk along the first halves of two rows of any lengths.
///
/// A half row of 2^L + E segments is 2^L equal parts, the first E of them halved. So its point K is
/// due at max(K, 2 (K - E)) / 2^(L + 1), and the walk takes points as they fall due, the inner
/// row's first. Within T steps it has taken the inner point K if that is due no later than the
/// outer point T - K. Both times are the greater of two lines, so K is found where lines cross.
class HalfWalk {
 public:
  HalfWalk(Builder& b, Value outer_segments, Value inner_segments) : b_(b) {
    constexpr u32 kExponentBits = 0x7f800000;
    const Value outer = to_float(b, outer_segments);
    const Value inner = to_float(b, inner_segments);
    const Value outer_parts = b.bit_and(outer, kExponentBits);
    inner_parts_ = b.bit_and(inner, kExponentBits);
    outer_halved_ = float_product(b, b.op(Op::FSub, outer, outer_parts), inner_parts_);
    inner_halved_ = float_product(b, b.op(Op::FSub, inner, inner_parts_), outer_parts);
    const Value parts = float_sum(b, inner_parts_, outer_parts);
    rate_alike_ = b.op(Op::FDiv, b.f32(1), parts);
    rate_outer_halved_ = b.op(Op::FDiv, b.f32(1), float_sum(b, parts, outer_parts));
    rate_inner_halved_ = b.op(Op::FDiv, b.f32(2), float_sum(b, parts, inner_parts_));
  }

  Value inner_steps(Value steps) const {
    Builder& b = b_;
    // The quarter keeps the quotients clear of whole numbers.
    const Value early = b.op(Op::FMad, to_float(b, steps), inner_parts_, b.f32(0.25F));
    const Value late = b.op(Op::FSub, early, outer_halved_);
    const Value past_inner = b.op(Op::FMad, inner_halved_, b.f32(2), early);
    const Value past_both = float_sum(b, late, inner_halved_);
    // Floats are compared by their bits. The first pair is positive, so a negative one loses.
    const Value if_early = b.op(Op::MinS, float_product(b, early, rate_alike_),
                                float_product(b, past_inner, rate_outer_halved_));
    const Value if_late = b.op(Op::MinS, float_product(b, late, rate_inner_halved_),
                               float_product(b, past_both, rate_alike_));
    return b.op(Op::FloatToU, b.op(Op::MaxS, if_early, if_late));
  }

 private:
  Builder& b_;
  Value inner_parts_;
  /// Each row's E, times the other's 2^L.
  Value outer_halved_;
  Value inner_halved_;
  /// Inner steps for each unit of time, by which rows are still among their halved parts.
  Value rate_alike_;
  Value rate_outer_halved_;
  Value rate_inner_halved_;
};

}  // namespace

Stitch select_stitch(Builder& b, Value condition, const Stitch& if_so, const Stitch& if_not) {
  return {b.select(condition, if_so.inner_before, if_not.inner_before),
          b.select(condition, if_so.inner_after, if_not.inner_after),
          b.select(condition, if_so.starts_outside, if_not.starts_outside)};
}

Stitch edge_stitch(Builder& b, Value triangle, Value edge_segments, Value inner_segments) {
  const Value outer_half = b.shr(edge_segments, 1);
  const Value inner_half = b.shr(inner_segments, 1);
  const HalfWalk walk(b, outer_half, inner_half);
  const Value in_half = minus(b, b.add(outer_half, inner_half), 1);
  const Value inner_row = minus(b, inner_segments, 2);
  const Value in_all = b.add(edge_segments, inner_row);

  // The second half mirrors the first. Between them come odd rows' middle segments, inner first.
  const auto inner_steps = [&](Value steps) {
    const Value mirrored = b.below(in_half, steps);
    const Value from_end = b.op(Op::MinU, b.sub(in_all, steps), in_half);
    const Value taken = walk.inner_steps(b.op(Op::MinU, steps, from_end));
    return b.select(mirrored, b.sub(inner_row, taken), taken);
  };
  const Value before = inner_steps(triangle);
  const Value after = inner_steps(b.add(triangle, 1));
  const Value in_a_half =
      b.bit_or(b.below(triangle, in_half), b.op(Op::LeU, b.sub(in_all, triangle), in_half));
  return {before, after, b.bit_and(b.eq(before, after), in_a_half)};
}

Stitch ring_stitch(Builder& b, Value triangle, Value segments) {
  // The rows take turns, but for two outer steps together at the middle.
  const Value last_of_first_half = b.bit_and(minus(b, segments, 1), ~1U);
  const Value in_first_half = b.op(Op::LeU, triangle, last_of_first_half);
  const Value turn = b.select(in_first_half, triangle, minus(b, triangle, 1));
  const Value is_last = b.eq(b.add(triangle, 3), b.shl(segments, 1));
  return {b.shr(turn, 1), b.shr(b.add(turn, 1), 1), b.bit_or(in_first_half, is_last)};
}

Stitch centre_stitch(Builder& b, Value triangle, Value segments, Value turns_middle) {
  const Value cell = b.shr(triangle, 1);
  const Value next = b.add(cell, 1);
  const Value is_second = is_odd(b, triangle);
  const Value turned = b.bit_and(turns_middle, b.eq(cell, b.shr(segments, 1)));
  return {b.select(b.bit_and(turned, is_second), next, cell),
          b.select(b.bit_or(turned, is_second), next, cell),
          b.select(is_second, turned, turns_middle)};
}

StripPoint corner_of_stitch(Builder& b, const Stitch& stitch, Value triangle, Value corner) {
  // Clockwise, the corners are the inner point, the outer point and the new one.
  const Value role = b.add(corner, one_if(b, stitch.starts_outside));
  const Value is_new = b.eq(role, 2);
  const Value is_inner =
      b.select(is_new, b.ne(stitch.inner_before, stitch.inner_after), b.ne(role, 1));
  const Value inner_steps = b.select(is_new, stitch.inner_after, stitch.inner_before);
  const Value steps = b.select(is_new, b.add(triangle, 1), triangle);
  return {is_inner, b.select(is_inner, inner_steps, b.sub(steps, inner_steps))};
}

}  // namespace relane::routes::tessellator
