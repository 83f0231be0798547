#include "isa/descriptors/sampler.hpp"

#include <algorithm>
#include <bit>

namespace relane::isa {
namespace {

// The bits of XY_MAG_FILTER and XY_MIN_FILTER.
constexpr u32 kLinearFilter = 1;
constexpr u32 kAnisotropicFilter = 2;

}  // namespace

SamplerDescriptor decode_sampler(const std::array<u32, 4>& words) {
  using namespace ssharp;
  const auto mode = [&](Bits clamp) { return static_cast<AddressMode>(clamp.in(words)); };
  const auto limit = [&](Bits field) {
    return rounds_before_clamp(words) ? limit_after_rounding(field.in(words)) : field.in(words);
  };
  const u32 magnifying = XY_MAG_FILTER.in(words);
  const u32 minifying = XY_MIN_FILTER.in(words);
  const bool anisotropic = ((magnifying | minifying) & kAnisotropicFilter) != 0;
  return {.address = {mode(CLAMP_X), mode(CLAMP_Y), mode(CLAMP_Z)},
          .linear_mag = (magnifying & kLinearFilter) != 0,
          .linear_min = (minifying & kLinearFilter) != 0,
          .z_filter = static_cast<ZFilter>(Z_FILTER.in(words) % 3),
          .mip = static_cast<MipFilter>(std::min(MIP_FILTER.in(words), 2U)),
          .anisotropy = anisotropic ? 1U << std::min(MAX_ANISO_RATIO.in(words), 4U) : 1,
          .reduction = static_cast<Reduction>(FILTER_MODE.in(words) % 3),
          .compare = static_cast<CompareFunction>(DEPTH_COMPARE_FUNC.in(words)),
          .border = static_cast<BorderColour>(BORDER_COLOR_TYPE.in(words)),
          .unnormalized = FORCE_UNNORMALIZED.in(words) != 0,
          .force_srgb = FORCE_DEGAMMA.in(words) != 0,
          .truncates = TRUNC_COORD.in(words) != 0,
          .seamless_cube = DISABLE_CUBE_WRAP.in(words) == 0,
          .min_lod = limit(MIN_LOD),
          .max_lod = limit(MAX_LOD),
          .lod_bias = sign_extend(LOD_BIAS.in(words), LOD_BIAS.width)};
}

std::array<u32, 4> encode_sampler(const SamplerDescriptor& sampler) {
  using namespace ssharp;
  const auto filter = [&](bool linear) {
    return (linear ? kLinearFilter : 0) | (sampler.anisotropy > 1 ? kAnisotropicFilter : 0);
  };
  std::array<u32, 4> words{};
  CLAMP_X.set(words, sampler.address[0]);
  CLAMP_Y.set(words, sampler.address[1]);
  CLAMP_Z.set(words, sampler.address[2]);
  MAX_ANISO_RATIO.set(words, std::countr_zero(sampler.anisotropy));
  DEPTH_COMPARE_FUNC.set(words, sampler.compare);
  FORCE_UNNORMALIZED.set(words, sampler.unnormalized);
  FORCE_DEGAMMA.set(words, sampler.force_srgb);
  TRUNC_COORD.set(words, sampler.truncates);
  DISABLE_CUBE_WRAP.set(words, !sampler.seamless_cube);
  FILTER_MODE.set(words, sampler.reduction);
  MIN_LOD.set(words, sampler.min_lod);
  MAX_LOD.set(words, sampler.max_lod);
  LOD_BIAS.set(words, sampler.lod_bias);
  XY_MAG_FILTER.set(words, filter(sampler.linear_mag));
  XY_MIN_FILTER.set(words, filter(sampler.linear_min));
  Z_FILTER.set(words, sampler.z_filter);
  MIP_FILTER.set(words, sampler.mip);
  BORDER_COLOR_TYPE.set(words, sampler.border);
  return words;
}

}  // namespace relane::isa
