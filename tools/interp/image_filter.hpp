#pragma once

#include <array>
#include <optional>

#include "interp/image_texels.hpp"
#include "isa/descriptors/sampler.hpp"

namespace relane::interp {

using Vector3 = std::array<double, 3>;

/// Where one lane samples. Coordinates are normalised, from 0 to 1 on a cube's face too.
struct SamplePoint {
  Vector3 position{};
  /// A layer of the view; a cube has six.
  u32 layer = 0;
  std::array<i32, 3> offset{};
  /// With the sampler's bias, before its clamps.
  double lod = 0;
  std::optional<float> reference;
};

/// The direction from a cube's centre to a point of one face, scaled to reach that face.
Vector3 cube_direction(u32 face, double u, double v);
/// A direction along one face's u, v and outward axes.
Vector3 along_face(u32 face, const Vector3& direction);

/// The texture unit's filtering. It is isotropic, and weighs texels in steps of 1/256.
class Filter {
 public:
  Filter(const Texels& texels, const isa::SamplerDescriptor& sampler,
         const std::array<u32, 4>& border_channels)
      : texels_(texels), sampler_(sampler), border_channels_(border_channels) {}

  /// Within the sampler's and the image's limits.
  double clamp_lod(double lod) const;

  Texel sample(const SamplePoint& point) const;
  /// One component of a bilinear footprint, anticlockwise from the lower left.
  Texel gather(const SamplePoint& point, u32 component, const isa::Traits& traits) const;
  Texel gather_row(const SamplePoint& point, u32 component) const;

  using Index = std::array<i64, 3>;
  /// One texel, through the address modes or across a cube's seam, and before the swizzle.
  Texel tap(const SamplePoint& point, u32 level, const Index& index) const;

 private:
  struct Blend;

  u32 nearest_level(double lod) const;
  Vector3 in_texels(const SamplePoint& point, u32 level, bool rounds) const;
  Texel nearest(const SamplePoint& point, u32 level) const;
  void add_level(const SamplePoint& point, u32 level, bool linear, double weight,
                 Blend& blend) const;
  Texel addressed(u32 layer, u32 level, const Index& index) const;
  Texel across_seam(u32 layer, u32 level, const Index& index) const;
  Texel border() const;

  const Texels& texels_;
  isa::SamplerDescriptor sampler_;
  std::array<u32, 4> border_channels_;
};

}  // namespace relane::interp
