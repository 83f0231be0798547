#include "interp/subdivision.hpp"

#include <bit>
#include <cmath>

namespace relane::interp {
namespace {

u32 fixed_factor(float factor, isa::Spacing spacing) {
  const float least = spacing == isa::Spacing::FractionalEven ? 2 : 1;
  const float most = spacing == isa::Spacing::FractionalOdd ? 63 : 64;
  const float clamped = std::fmin(std::fmax(factor, least), most);
  // A hull shader rounds to a power of two by itself.
  const bool is_whole = spacing <= isa::Spacing::PowerOfTwo;
  return static_cast<u32>(std::nearbyint((is_whole ? std::ceil(clamped) : clamped) * kFixedOne));
}

}  // namespace

Subdivision::Subdivision(float factor, isa::Spacing spacing) {
  const u32 fixed = fixed_factor(factor, spacing);
  odd_ = spacing <= isa::Spacing::PowerOfTwo ? fixed / kFixedOne % 2 != 0
                                             : spacing == isa::Spacing::FractionalOdd;
  const u32 half = divide_up(fixed + (odd_ ? kFixedOne : 0), 2U);
  coarse_ = half / kFixedOne;
  fine_ = divide_up(half, kFixedOne);
  blend_ = half % kFixedOne;
}

u32 Subdivision::position(u32 point) const {
  if (2 * point == segments()) return kFixedOne / 2;
  if (2 * point > segments()) return kFixedOne - position(segments() - point);

  // The newest segment has no length in the coarse cut. Those born before it come first.
  const u32 newest = coarse_ - u32{odd_};
  u32 older = 0;
  for (u32 nth = 0; nth < newest; ++nth) older += u32{birthplace(nth) < birthplace(newest)};
  const u32 coarse_point = point - u32{blend_ != 0 && point > older};

  const auto step = [&](u32 half) {
    const u32 count = 2 * half - u32{odd_};
    return (kFixedOne + count / 2) / count;
  };
  const u32 sum =
      coarse_point * step(coarse_) * (kFixedOne - blend_) + point * step(fine_) * blend_;
  return (sum + kFixedOne / 2) / kFixedOne;
}

/// As the marks of a ruler: the half, the two quarters, the four eighths.
u32 Subdivision::birthplace(u32 nth) {
  if (nth == 0) return 0;
  const u32 marks = std::bit_floor(nth);
  return (2 * (nth - marks) + 1) * 32 / marks;
}

}  // namespace relane::interp
