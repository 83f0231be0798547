// The fields of a T# or an S# that change results in a way that relane does not follow.
#pragma once

#include <algorithm>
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
  BorderOrder = 10,
};

struct RefusedField {
  ImageField field = ImageField::None;
  u32 value = 0;

  explicit operator bool() const { return field != ImageField::None; }
};

/// The bits of each dword that can get a T# of a known format refused.
constexpr std::array<u32, 8> rare_image_bits(Arch arch) {
  using namespace tsharp;
  std::array<u32, 8> bits{};
  for (const auto& field : {INTERLACED, CORNER_SAMPLES, LINKED_RESOURCE, ARRAY_PITCH}) {
    field.on(arch).set(bits, ~0U);
  }
  if (!ARRAY_PITCH.on(arch).exists()) BASE_ARRAY.on(arch).set(bits, ~0U);
  return bits;
}

/// Every draw asks this of every T#.
constexpr bool has_rare_image_fields(const std::array<u32, 8>& words, Arch arch) {
  static_assert(std::ranges::all_of(kForEachArch<rare_image_bits>, [](const auto& bits) {
    return (bits[0] | bits[1] | bits[3] | bits[4] | bits[6] | bits[7]) == 0;
  }));
  const std::array<u32, 8>& rare = precomputed<rare_image_bits>(arch);
  return ((words[2] & rare[2]) | (words[5] & rare[5])) != 0;
}

/// What stands in the way of every access through a T#. Nothing does for a null one.
RefusedField refused_image_field(const std::array<u32, 8>& words, Arch arch);
std::string refusal_of(RefusedField refused);

enum class SamplerField : u32 { None, FilterMode, MipFilter, McCoordTrunc, DerivAdjust };

constexpr SamplerField refused_sampler_field(const std::array<u32, 4>& words, Arch arch) {
  using namespace ssharp;
  if (FILTER_MODE.in(words) == 3) return SamplerField::FilterMode;
  if (MIP_FILTER.in(words) == 3) return SamplerField::MipFilter;
  const bool blends = test_bit(XY_MAG_FILTER.in(words) | XY_MIN_FILTER.in(words), 0);
  if (MC_COORD_TRUNC.in(words) != 0 && blends) return SamplerField::McCoordTrunc;
  return DERIV_ADJUST_EN.on(arch).in(words) != 0 ? SamplerField::DerivAdjust : SamplerField::None;
}
/// Null if the field has no bearing on the access.
const char* refusal_of(SamplerField field, ImageAccess access);

}  // namespace relane::isa
