// Which of a texel's components goes where, as a T# and its format decide.
#pragma once

#include <array>

#include "isa/descriptors/formats.hpp"

namespace relane::isa {

/// Unlike an ElementLayout's count, this covers compressed formats too.
u32 texel_components(DataFormat format);

/// Whether a sampler can have the format read as sRGB.
constexpr bool has_srgb_twin(DataFormat format) {
  using enum DataFormat;
  return format == D8 || format == D8_8 || format == D8_8_8_8 || format == Bc7 ||
         (format >= Bc1 && format <= Bc3);
}

constexpr bool selects_component(ComponentSelect select) { return select >= ComponentSelect::X; }
/// 0 for X, up to 3 for W.
constexpr u32 component_of(ComponentSelect select) { return static_cast<u32>(select) % 4; }

/// What a read makes of the T#'s selects. Each names a constant, or a component that is stored.
Swizzle read_swizzle(DataFormat format, Swizzle swizzle);

inline constexpr u32 kNoChannel = 4;

/// For each component, the channel of a store's data that it takes, or kNoChannel for zero.
std::array<u32, 4> stored_channels(DataFormat format, const Swizzle& swizzle, Arch arch);

/// For each component, the channel of a border colour that stands in for it: 0 for red, up to 3.
std::array<u32, 4> border_channels(const std::array<u32, 8>& words, Arch arch);

}  // namespace relane::isa
