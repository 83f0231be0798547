#include "simulator/texture_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace relane::simulator {
namespace {

using interp::SamplePoint;
using interp::Texel;

constexpr double kWeightSteps = 256;

bool has_plain_bytes(const isa::ImageDescriptor& image, const isa::SamplerDescriptor& sampler) {
  const isa::ElementLayout layout = isa::element_layout(image.format.data);
  const auto is_plain = [](isa::AddressMode mode) {
    return mode == isa::AddressMode::Wrap || mode == isa::AddressMode::Clamp;
  };
  return image.format.number == isa::NumberFormat::Unorm && std::ranges::max(layout.width) <= 8 &&
         image.type != isa::ImageType::Cube &&
         std::all_of(sampler.address.begin(), sampler.address.begin() + isa::axis_count(image.type),
                     is_plain);
}

/// lavapipe's cubic, which is within half a step of the 8-bit value that it came from.
float linear_from_srgb(float x) {
  return x <= 15.5F / 255 ? x / 12.6F : 0.0023F + x * (0.0030F + x * (0.6935F + x * 0.3012F));
}

}  // namespace

TextureFilter::TextureFilter(const interp::Texels& texels, const isa::SamplerDescriptor& sampler,
                             bool is_srgb)
    : texels_(texels),
      sampler_(sampler),
      taps_(texels, sampler, {0, 1, 2, 3}),
      axes_(isa::axis_count(texels.image().type)),
      is_srgb_(is_srgb),
      blends_bytes_(!is_srgb && has_plain_bytes(texels.image(), sampler)) {}

u32 TextureFilter::nearest_level(double lod) const {
  return static_cast<u32>(std::ceil(clamp_lod(lod) + 0.5)) - 1;
}

interp::Vector3 TextureFilter::in_texels(const SamplePoint& point, u32 level) const {
  constexpr double kFar = 1e15;
  const std::array<u32, 3> sides = texels_.extent(level);
  interp::Vector3 at{0.5, 0.5, 0.5};
  for (u32 axis = 0; axis < axes_; ++axis) {
    const double value = point.position[axis] * sides[axis] + point.offset[axis];
    at[axis] = std::isnan(value) ? 0 : std::clamp(value, -kFar, kFar);
  }
  return at;
}

TextureFilter::Footprint TextureFilter::footprint(const SamplePoint& point, u32 level) const {
  const interp::Vector3 at = in_texels(point, level);
  Footprint found;
  for (u32 axis = 0; axis < axes_; ++axis) {
    const double first = std::floor(at[axis] - 0.5);
    found.first[axis] = static_cast<i64>(first);
    found.fractions[axis] = at[axis] - 0.5 - first;
  }
  return found;
}

Texel TextureFilter::tap(const SamplePoint& point, u32 level,
                         const interp::Filter::Index& index) const {
  return decoded(taps_.tap(point, level, index));
}

Texel TextureFilter::decoded(Texel texel) const {
  for (u32 i = 0; is_srgb_ && i < 3; ++i) {
    texel[i] = std::bit_cast<u32>(linear_from_srgb(std::bit_cast<float>(texel[i])));
  }
  return texel;
}

Texel TextureFilter::nearest(const SamplePoint& point, u32 level) const {
  const interp::Vector3 at = in_texels(point, level);
  interp::Filter::Index index{};
  for (u32 axis = 0; axis < axes_; ++axis) {
    index[axis] = static_cast<i64>(std::floor(at[axis]));
    if (texels_.image().type != isa::ImageType::Cube) continue;
    index[axis] = std::clamp<i64>(index[axis], 0, texels_.extent(level)[axis] - 1);
  }
  return tap(point, level, index);
}

Texel TextureFilter::blend(const Texel& from, const Texel& to, double weight) const {
  // So that an infinity beside the texel does not reach it.
  if (weight == 0) return from;
  Texel blended{};
  for (u32 i = 0; i < blended.size(); ++i) {
    const double a = std::bit_cast<float>(from[i]);
    const double b = std::bit_cast<float>(to[i]);
    double value = a * (1 - weight) + b * weight;
    if (blends_bytes_) {
      value = std::floor(std::lerp(std::round(a * 255), std::round(b * 255), weight) + 0.5) / 255;
    }
    blended[i] = std::bit_cast<u32>(static_cast<float>(value));
  }
  return blended;
}

Texel TextureFilter::linear(const SamplePoint& point, u32 level) const {
  const auto [first, fractions] = footprint(point, level);
  std::array<Texel, 8> corners{};
  for (u32 corner = 0; corner < 1U << axes_; ++corner) {
    interp::Filter::Index index = first;
    for (u32 axis = 0; axis < axes_; ++axis) index[axis] += bit_field(corner, axis, 1);
    corners[corner] = tap(point, level, index);
  }
  for (u32 axis = 0; axis < axes_; ++axis) {
    const double weight = blends_bytes_
                              ? std::nearbyint(fractions[axis] * kWeightSteps) / kWeightSteps
                              : fractions[axis];
    for (size_t pair = 0; pair < 1U << (axes_ - 1 - axis); ++pair) {
      corners[pair] = blend(corners[2 * pair], corners[2 * pair + 1], weight);
    }
  }
  return corners[0];
}

Texel TextureFilter::sample(const SamplePoint& point) const {
  const bool magnifies = sampler_.max_lod == 0 || (!(point.lod > 0) && sampler_.min_lod == 0);
  const bool blends = !texels_.is_integer();
  const auto at_level = [&](u32 level) {
    return blends && (magnifies ? sampler_.linear_mag : sampler_.linear_min)
               ? linear(point, level)
               : nearest(point, level);
  };
  if (!blends || sampler_.mip != isa::MipFilter::Linear) {
    return texels_.swizzle(at_level(nearest_level(point.lod)));
  }
  const double lod = clamp_lod(point.lod);
  const auto level = static_cast<u32>(lod);
  const double beyond =
      blends_bytes_ ? std::floor((lod - level) * kWeightSteps) / kWeightSteps : lod - level;
  const Texel finer = at_level(level);
  return texels_.swizzle(beyond == 0 ? finer : blend(finer, at_level(level + 1), beyond));
}

std::array<Texel, 4> TextureFilter::four_texels(const SamplePoint& point) const {
  const u32 level = nearest_level(point.lod);
  const auto [x, y, z] = footprint(point, level).first;
  std::array<Texel, 4> texels{};
  for (u32 i = 0; i < texels.size(); ++i) {
    texels[i] = texels_.swizzle(tap(point, level, {x + i / 2, y + i % 2, z}));
  }
  return texels;
}

}  // namespace relane::simulator
