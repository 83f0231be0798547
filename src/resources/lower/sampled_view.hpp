#pragma once

#include "resources/lower/sample_address.hpp"

namespace relane::resources {

/// One guest sample, with a view of its image: what both the host's filter and the shader's own
/// are built from.
class SampledView {
 public:
  SampledView(const BoundAccess& bound, TexelView view, BorderChoice border, Filtering filtering);

 protected:
  ir::Value add(ir::Value x, ir::Value y) const { return b_.op(ir::Op::FAdd, x, y); }
  ir::Value add(ir::Value x, float y) const { return add(x, b_.f32(y)); }
  ir::Value clamp(ir::Value value, ir::Value least, ir::Value most) const {
    return b_.op(ir::Op::FMin, b_.op(ir::Op::FMax, value, least), most);
  }
  ir::Value from_signed(ir::Value value) const {
    return b_.make({.op = ir::Op::SToFloat, .type = ir::kB32, .args = {value}});
  }

  /// A field of the S#, as the shader finds it at run time.
  ir::Value sampler_field(isa::Bits field) const;
  ir::Value sampler_bias() const;
  ir::Value sampler_min_lod() const { return sampler_limit(isa::ssharp::MIN_LOD); }
  ir::Value sampler_max_lod() const { return sampler_limit(isa::ssharp::MAX_LOD); }
  ir::Value last_level() const;

  FourValues host_lod() const;
  /// The square of a gradient's length in texels, which is never zero.
  ir::Value squared_length(const ThreeValues& gradient) const;
  /// With both biases, before any clamp.
  ir::Value biased_lod() const;
  /// Within the access's and the sampler's limits, which keep it from being negative.
  ir::Value clamped_lod(ir::Value lod) const;
  /// Within the image's levels and above its least LOD.
  ir::Value within_image(ir::Value lod) const;
  ir::Value nearest_level(ir::Value lod) const;

  ir::Value texture(SamplerKind kind) const;
  ir::Value host_sample(ir::Op op, ir::Value texture_value, const ThreeValues& at,
                        ir::SampleMode mode, ir::Value lod) const;
  FourValues sample_at_lod(ir::Value texture_value, const ThreeValues& at, ir::Value lod) const;
  isa::Swizzle selects_on_host() const;

  const BoundAccess& bound_;
  ir::Builder& b_;
  SamplerKey sampler_;
  TexelView view_;
  BorderChoice border_;
  bool by_hand_;
  bool unswizzled_;
  /// The shader picks every level that it reads, so the view need have no least LOD.
  bool picks_levels_;
  ir::Value image_;
  SampleAddress address_;

 private:
  ir::Value bind(bool cube_array) const;
  ir::Value from_fixed_lod(ir::Value fixed) const;
  ir::Value sampler_limit(isa::Bits field) const;
};

/// A sample or a gather that no host sampler can do. It reads each texel by itself, and takes the
/// rest of the S# at run time.
FourValues filter_by_hand(const BoundAccess& bound, TexelView view, BorderChoice border);

}  // namespace relane::resources
