// Vulkan's image operations, as IR for the USC's one sampling instruction. That has no arrays,
// comparisons or queries, and writes only packed texels, so the shader does the rest.
#pragma once

#include <span>

#include "ir/builder.hpp"
#include "ir/image.hpp"
#include "usc/descriptors.hpp"
#include "usc/register_map.hpp"

namespace relane::usc {

using Triple = std::array<ir::Value, 3>;
using Quadruple = std::array<ir::Value, 4>;

struct Image {
  /// The number of its first shared register.
  ir::Value state;
  ir::ImageShape shape;
  bool is_buffer = false;

  /// A cube is sampled with a direction.
  u32 axes() const { return std::min(static_cast<u32>(shape.dim) + 1, 3U); }
  /// For a texel, a cube's face is a layer.
  u32 texel_axes() const { return is_cube() ? 2 : axes(); }
  bool is_cube() const { return shape.dim == ir::ImageDim::Cube; }
};

/// A value that is absent is left empty.
struct Sample {
  Image image;
  /// The number of its first shared register.
  ir::Value sampler;
  /// The axes, then any layer.
  Quadruple coordinates;
  ir::LodMode mode = ir::LodMode::Implicit;
  ir::Value lod_or_bias;
  std::array<Triple, 2> gradients;
  ir::Value least_lod;
  /// Integers.
  Triple offsets;
  ir::Value reference;
};

/// Names a texel by integers.
struct TexelAddress {
  Image image;
  /// The axes, then any layer.
  Triple coordinates;
  ir::Value level;
  ir::Value sample;
};

class Textures {
 public:
  Textures(ir::Builder& builder, RegisterMap& registers, u32 temporaries)
      : b_(builder), registers_(registers), temporaries_(temporaries) {}

  // sampling.cpp
  /// A comparison's result is in every component.
  Quadruple sample(Sample request);
  Quadruple gather(const Sample& request, u32 component);
  /// The level that would be read, and the level of detail before any clamp.
  std::array<ir::Value, 2> query_lod(const Sample& request);

  // texels.cpp
  /// Outside the image, what a transparent border gives.
  Quadruple fetch(const TexelAddress& address);
  /// Outside the image it does nothing.
  void write(ir::Value predicate, const TexelAddress& address, const Quadruple& texel);
  struct Pointer {
    ir::Value address;
    ir::Value inside;
  };
  /// For an atomic, on an image that has one sample.
  Pointer point_to(const TexelAddress& address, u32 texel_bytes);

  // image_queries.cpp
  /// The axes, then any layers.
  Triple size(const Image& image, ir::Value level);
  ir::Value levels(const Image& image);
  ir::Value samples(const Image& image);

 private:
  /// One instruction, with what goes in its data.
  struct Lookup {
    Image image;
    ir::Value sampler;
    SampleControl control;
    Triple position;
    /// A whole number within the array.
    ir::Value layer;
    ir::Value lod;
    std::array<Triple, 2> gradients;
    Triple offsets;
    ir::Value sample;
  };
  struct Lods {
    ir::Value clamped;
    ir::Value unclamped;
  };

  // image_queries.cpp
  ir::Value word(ir::Value state, u32 offset);
  /// Of at most 32 bits.
  ir::Value field(ir::Value state, StateField which);
  ir::Value last_layer(const Image& image);
  ir::Value address_of(const Image& image, ir::Value layer);
  /// Completes the lookup's control, and gives its data. `texel` is what to write, if anything.
  ir::Value data_for(Lookup& lookup, std::span<const ir::Value> texel = {});
  ir::Value read(Lookup lookup);

  // sampling.cpp
  void simplify_lod(Sample& request);
  ir::Value cube_lod(const Sample& request);
  Lookup lookup_for(const Sample& request);
  ir::Value sampler_bias(const Sample& request);
  Lookup footprint_at(Sample request, ir::Value level);
  ir::Value weights_of(Lookup lookup);
  ir::Value whole_byte(ir::Value weights, Weight which);
  Lods lods_of(const Sample& request);
  ir::Value nearest_level(ir::Value lod);
  Quadruple four_texels(const Sample& request, ir::Value level, u32 component);
  Quadruple four_samples(const Sample& request, u32 component);
  ir::Value compare_filtered(const Sample& request);

  // texels.cpp
  Lookup lookup_for(const TexelAddress& address);
  ir::Value is_inside(const TexelAddress& address);
  Quadruple packed(const Image& image, const Quadruple& texel);
  ir::Value twiddled_index(const TexelAddress& address);

  ir::Builder& b_;
  RegisterMap& registers_;
  u32 temporaries_;
};

}  // namespace relane::usc
