// What `Binding::view` holds: which of the host's objects for one guest descriptor a binding is.
#pragma once

#include <bit>

#include "relane/images.hpp"
#include "resources/images/host_formats.hpp"

namespace relane::resources {

struct ImageViewKind {
  TexelView texels : 3 = TexelView::Typed;
  /// A cube as a cube; otherwise it is an array of faces.
  u32 cube : 1 = 0;
  u32 cube_array : 1 = 0;
  /// The one level of a storage image.
  u32 level : 4 = 0;
  /// Which of a table's kinds of descriptor.
  u32 group : 23 = 0;
};

struct SamplerKind {
  u32 compares : 1 = 0;
  /// The border colour is an integer.
  u32 integer : 1 = 0;
  /// Its filters are replaced by point filters.
  u32 point : 1 = 0;
  /// It reads the nearest level to the shader's LOD, with no bias or clamp.
  u32 exact_level : 1 = 0;
  u32 unused : 4 = 0;
  u32 group : 24 = 0;
};

ImageView image_view(const ImageWords& words, bool gfx10, const Binding& binding);
SamplerState sampler_state(const SamplerWords& words, const Binding& binding);

}  // namespace relane::resources
