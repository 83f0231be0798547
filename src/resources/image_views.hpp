// What `Binding::view` holds: which of the host's objects for one guest descriptor a binding is.
#pragma once

#include "relane/images.hpp"
#include "resources/host_formats.hpp"

namespace relane::resources {

struct ImageViewKind {
  TexelView texels : 3 = TexelView::Typed;
  /// A cube as a cube; otherwise it is an array of faces.
  u32 cube : 1 = 0;
  u32 cube_array : 1 = 0;
  /// The one level of a storage image.
  u32 level : 4 = 0;
  /// The shader applies the swizzle.
  u32 unswizzled : 1 = 0;
  /// The shader applies the T#'s MIN_LOD.
  u32 no_min_lod : 1 = 0;
  /// Which of a table's kinds of descriptor.
  u32 group : 21 = 0;
};

enum class BorderChoice : u32 { Guest, TransparentBlack, White };

struct SamplerKind {
  u32 compares : 1 = 0;
  /// The border colour is an integer.
  u32 integer : 1 = 0;
  /// Its filters are replaced by point filters.
  u32 point : 1 = 0;
  /// It reads the nearest level to the shader's LOD, with no bias or clamp.
  u32 exact_level : 1 = 0;
  /// Its filters are replaced by linear ones, and the shader aims at centres where it wants none.
  u32 linear : 1 = 0;
  u32 never_repeats : 1 = 0;
  BorderChoice border : 2 = BorderChoice::Guest;
  /// The shader applies the address modes, and goes outside the image only to read its border.
  u32 only_borders : 1 = 0;
  u32 group : 23 = 0;
};

ImageView image_view(const ImageWords& words, Arch arch, const Binding& binding);
SamplerState sampler_state(const SamplerWords& words, const Binding& binding);

}  // namespace relane::resources
