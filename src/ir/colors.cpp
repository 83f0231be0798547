#include "ir/colors.hpp"

#include "ir/float_math.hpp"

namespace relane::ir {

Value color_for_host(Builder& b, const Inst& color, const Host& host) {
  const Value x = color.args[0];
  const auto knows = [&](u32 fact) { return (color.imm & fact) != 0; };
  if (knows(kTargetTakesHalves) && host.features.has(Feature::TruncatesColors)) {
    b.header().pixel.leaves_truncation_to_host = true;
    return x;
  }
  if (knows(kCoarseTarget)) {
    // Cutting a signalling NaN's payload off could leave an infinity.
    return b.bit_and(knows(kQuietColor) ? x : b.op(Op::Saturate, x), kBitsOfAHalf);
  }
  return knows(kSmallColor) ? truncate_small_to_half(b, x) : truncate_to_half(b, x);
}

}  // namespace relane::ir
