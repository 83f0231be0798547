#include "isa/descriptors/sampler.hpp"

#include <algorithm>
#include <bit>

namespace relane::isa {

SamplerDescriptor decode_sampler(const std::array<u32, 4>& words) {
  const auto mode = [&](u32 axis) {
    return static_cast<AddressMode>(bit_field(words[0], 3 * axis, 3));
  };
  const auto limit = [&](u32 first) {
    const u32 lod = bit_field(words[1], first, 12);
    return rounds_before_clamp(words) ? limit_after_rounding(lod) : lod;
  };
  // The high bit of each two-bit filter turns anisotropy on.
  const bool anisotropic = test_bit(words[2], 21) || test_bit(words[2], 23);
  return {.address = {mode(0), mode(1), mode(2)},
          .linear_mag = test_bit(words[2], 20),
          .linear_min = test_bit(words[2], 22),
          .z_filter = static_cast<ZFilter>(bit_field(words[2], 24, 2) % 3),
          .mip = static_cast<MipFilter>(std::min(bit_field(words[2], 26, 2), 2U)),
          .anisotropy = anisotropic ? 1U << std::min(bit_field(words[0], 9, 3), 4U) : 1,
          .reduction = static_cast<Reduction>(bit_field(words[0], 29, 2) % 3),
          .compare = static_cast<CompareFunction>(bit_field(words[0], 12, 3)),
          .border = static_cast<BorderColour>(bit_field(words[3], 30, 2)),
          .unnormalized = test_bit(words[0], 15),
          .force_srgb = test_bit(words[0], 20),
          .truncates = test_bit(words[0], 27),
          .seamless_cube = !test_bit(words[0], 28),
          .min_lod = limit(0),
          .max_lod = limit(12),
          .lod_bias = sign_extend(words[2], 14)};
}

std::array<u32, 4> encode_sampler(const SamplerDescriptor& sampler) {
  const auto at = [](u32 bit, auto value) { return static_cast<u32>(value) << bit; };
  const bool anisotropic = sampler.anisotropy > 1;
  return {at(0, sampler.address[0]) | at(3, sampler.address[1]) | at(6, sampler.address[2]) |
              at(9, std::countr_zero(sampler.anisotropy)) | at(12, sampler.compare) |
              at(15, sampler.unnormalized) | at(20, sampler.force_srgb) |
              at(27, sampler.truncates) | at(28, !sampler.seamless_cube) |
              at(29, sampler.reduction),
          at(0, sampler.min_lod) | at(12, sampler.max_lod),
          (at(0, sampler.lod_bias) & low_mask(14)) | at(20, sampler.linear_mag) |
              at(21, anisotropic) | at(22, sampler.linear_min) | at(23, anisotropic) |
              at(24, sampler.z_filter) | at(26, sampler.mip),
          at(30, sampler.border)};
}

}  // namespace relane::isa
