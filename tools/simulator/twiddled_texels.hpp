// Images as they lie in a PowerVR's memory: layer after layer, each with its levels in turn.
#pragma once

#include "interp/image_texels.hpp"
#include "usc/descriptors.hpp"

namespace relane::simulator {

/// With `number` Unorm, Snorm or Float. Invalid for a format that the simulator lacks.
isa::Format layout_of(usc::image_state::Format format);

class TwiddledTexels final : public interp::Texels {
 public:
  struct Storage {
    /// Each layer has room for every level down to one texel.
    bool has_levels = false;
    /// If not zero, the image is not twiddled: it has rows of this many texels.
    u32 row_texels = 0;
  };

  /// `image.address` is that of level 0 of the view's first layer.
  TwiddledTexels(const isa::ImageDescriptor& image, Storage storage, interp::AddressSpace& memory)
      : Texels(image, memory), storage_(storage), memory_(memory) {}

  /// `level` counts from level 0.
  u64 level_offset(u32 level) const;
  u64 layer_bytes() const;
  std::optional<u64> address_of(const interp::TexelPlace& place) const override;
  /// The first texel that was asked for but lies in no mapped memory.
  std::optional<u64> stray() const { return stray_; }

 private:
  Storage storage_;
  const interp::AddressSpace& memory_;
  mutable std::optional<u64> stray_;
};

}  // namespace relane::simulator
