#pragma once

#include <array>

#include "isa/descriptors/image.hpp"

namespace relane::isa {

/// The unit in which a format is stored: one texel, or a compressed square of them.
struct TexelBlock {
  /// Zero for a format whose layout relane does not know.
  u32 bytes = 0;
  u32 side = 1;
};

TexelBlock texel_block(DataFormat format);

/// Where one level lies when an image is not tiled, as in job files and the interpreter. Nothing is
/// padded: x is fastest, then y, z, the sample, the layer and the level.
struct LinearLevel {
  u64 address = 0;
  std::array<u32, 3> extent{};
  u64 row_bytes = 0;
  /// One z slice, or one sample of one layer.
  u64 plane_bytes = 0;
  u64 layer_bytes = 0;
  u64 bytes = 0;
};

/// `level` counts from level 0, not from the first in view.
LinearLevel linear_level(const ImageDescriptor& image, u32 level);

}  // namespace relane::isa
