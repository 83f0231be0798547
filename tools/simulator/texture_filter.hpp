// Vulkan leaves a filter's precision open, and no source gives a PowerVR's. So this one has
// lavapipe's, which lets the two be compared: it is isotropic, and blends in floating point but for
// plain 8-bit colours, whose weights and results are bytes.
#pragma once

#include "interp/image_filter.hpp"

namespace relane::simulator {

class TextureFilter {
 public:
  /// The texels round a point: the first, and how far towards the next the point is.
  struct Footprint {
    interp::Filter::Index first{};
    interp::Vector3 fractions{};
  };

  TextureFilter(const interp::Texels& texels, const isa::SamplerDescriptor& sampler, bool is_srgb);

  double clamp_lod(double lod) const { return taps_.clamp_lod(lod); }
  u32 nearest_level(double lod) const;
  Footprint footprint(const interp::SamplePoint& point, u32 level) const;

  /// Undoes any sRGB encoding.
  interp::Texel decoded(interp::Texel texel) const;
  interp::Texel sample(const interp::SamplePoint& point) const;
  /// Texel (x, y) of the footprint is number 2x + y.
  std::array<interp::Texel, 4> four_texels(const interp::SamplePoint& point) const;

 private:
  interp::Vector3 in_texels(const interp::SamplePoint& point, u32 level) const;
  interp::Texel tap(const interp::SamplePoint& point, u32 level,
                    const interp::Filter::Index& index) const;
  interp::Texel nearest(const interp::SamplePoint& point, u32 level) const;
  interp::Texel linear(const interp::SamplePoint& point, u32 level) const;
  interp::Texel blend(const interp::Texel& from, const interp::Texel& to, double weight) const;

  const interp::Texels& texels_;
  isa::SamplerDescriptor sampler_;
  interp::Filter taps_;
  u32 axes_;
  bool is_srgb_;
  bool blends_bytes_;
};

}  // namespace relane::simulator
