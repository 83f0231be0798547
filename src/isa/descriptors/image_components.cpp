#include "isa/descriptors/image_components.hpp"

#include <algorithm>

#include "isa/descriptors/image.hpp"

namespace relane::isa {

u32 texel_components(DataFormat format) {
  switch (format) {
    case DataFormat::Bc4: return 1;
    case DataFormat::Bc5: return 2;
    case DataFormat::Bc6:
    case DataFormat::D5_9_9_9: return 3;
    default: return format >= DataFormat::Bc1 ? 4 : element_layout(format).components;
  }
}

Swizzle read_swizzle(DataFormat format, Swizzle swizzle) {
  const u32 count = texel_components(format);
  // Components repeat to fill a texel. No source says so of those that are decompressed.
  const bool repeats = format < DataFormat::D5_9_9_9 && count != 0;
  for (ComponentSelect& select : swizzle) {
    if (!selects_component(select) || component_of(select) < count) continue;
    if (repeats) {
      select = kIdentitySwizzle[component_of(select) % count];
    } else {
      select = select == ComponentSelect::W ? ComponentSelect::One : ComponentSelect::Zero;
    }
  }
  return swizzle;
}

std::array<u32, 4> stored_channels(DataFormat format, const Swizzle& swizzle, Arch arch) {
  if (traits_of(arch).simplifies_pair_stores && swizzle == kIdentitySwizzle &&
      texel_components(format) == 2) {
    return {0, 3, kNoChannel, kNoChannel};
  }
  const auto first_to_select = [](const Swizzle& selects, u32 component) {
    return static_cast<u32>(std::ranges::find(selects, kIdentitySwizzle[component]) -
                            selects.begin());
  };
  const Swizzle repeated = read_swizzle(format, swizzle);
  std::array<u32, 4> channels{};
  for (u32 i = 0; i < 4; ++i) {
    channels[i] = first_to_select(swizzle, i);
    if (channels[i] == kNoChannel) channels[i] = first_to_select(repeated, i);
  }
  return channels;
}

std::array<u32, 4> border_channels(const std::array<u32, 8>& words, Arch arch) {
  const Bits& field = tsharp::BC_SWIZZLE.on(arch);
  if (!field.exists()) {
    return stored_channels(image_format(words, arch).data, image_swizzle(words), arch);
  }
  // By BC_SWIZZLE, whose last two values are reserved.
  constexpr std::array<std::array<u32, 4>, 6> kOrders{
      {{0, 1, 2, 3}, {0, 3, 1, 2}, {3, 2, 1, 0}, {3, 0, 1, 2}, {2, 1, 0, 3}, {1, 0, 3, 2}}};
  const u32 order = field.in(words);
  return kOrders[order < kOrders.size() ? order : 0];
}

}  // namespace relane::isa
