// The fields of a T# or an S# that change results in a way that relane does not follow.
#pragma once

#include <array>
#include <string>

#include "isa/image_access.hpp"

namespace relane::isa {

enum class ImageField : u32 {
  None,
  Format,
  DataFormat,
  NumberFormat,
  Interlaced,
  CornerSamples,
  LinkedResource,
  ArrayPitch,
  BaseArray,
  MinLod,
  BorderOrder,
};

struct RefusedField {
  ImageField field = ImageField::None;
  u32 value = 0;

  explicit operator bool() const { return field != ImageField::None; }
};

/// If not, only its format can get a T# refused. Every draw asks this of every T#.
constexpr bool has_rare_image_fields(const std::array<u32, 8>& words, bool gfx10) {
  if (gfx10) return (words[5] & (3U << 23 | 0xf)) != 0;
  return test_bit(words[2], 31) || bit_field(words[5], 0, 13) != 0;
}

/// What stands in the way of every access through a T#. Nothing does for a null one.
RefusedField refused_image_field(const std::array<u32, 8>& words, bool gfx10);
std::string refusal_of(RefusedField refused);

enum class SamplerField : u32 { None, FilterMode, MipFilter, McCoordTrunc, DerivAdjust };

constexpr SamplerField refused_sampler_field(const std::array<u32, 4>& words, bool gfx10) {
  if (bit_field(words[0], 29, 2) == 3) return SamplerField::FilterMode;
  if (bit_field(words[2], 26, 2) == 3) return SamplerField::MipFilter;
  const bool blends = test_bit(words[2], 20) || test_bit(words[2], 22);
  if (test_bit(words[0], 19) && blends) return SamplerField::McCoordTrunc;
  return gfx10 && test_bit(words[2], 31) ? SamplerField::DerivAdjust : SamplerField::None;
}
/// Null if the field has no bearing on the access.
const char* refusal_of(SamplerField field, ImageAccess access);

}  // namespace relane::isa
