#include "runner/image_argument.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "isa/descriptors/image.hpp"
#include "isa/descriptors/sampler.hpp"

namespace relane::runner {
namespace {

/// hsa_ext_image_channel_type_t, for components of one width.
u32 hsa_channel_type(isa::NumberFormat number, u32 width) {
  const auto step = static_cast<u32>(std::bit_width(width / 16));
  switch (number) {
    case isa::NumberFormat::Snorm: return step;
    case isa::NumberFormat::Sint: return 8 + step;
    case isa::NumberFormat::Uint: return 11 + step;
    case isa::NumberFormat::Float: return 13 + step;
    default: return 2 + step;
  }
}

template <size_t Size>
ByteVector bytes_of_words(const std::array<u32, Size>& words) {
  const auto bytes = std::as_bytes(std::span(words));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

ByteVector image_object(const Picture& picture, u64 texels, Arch arch) {
  // hsa_ext_image_channel_order_t's R, RG, RGB and RGBA, by the number of components.
  constexpr std::array<u32, 5> kOrders{0, 1, 3, 6, 8};
  const isa::ElementLayout layout = isa::element_layout(picture.format.data);
  isa::ImageDescriptor image{.address = texels,
                             .type = isa::ImageType::D2,
                             .format = picture.format,
                             .extent = {picture.width, picture.height, 1}};
  for (u32 i = layout.components; i < 4; ++i) {
    image.swizzle[i] = i == 3 ? isa::ComponentSelect::One : isa::ComponentSelect::Zero;
  }
  std::array<u32, 12> words{};
  std::ranges::copy(isa::encode_image(image, arch), words.begin());
  words[8] = hsa_channel_type(picture.format.number, layout.width[0]);
  words[9] = kOrders[layout.components];
  words[10] = picture.width;
  return bytes_of_words(words);
}

ByteVector sampler_object(std::string_view options) {
  // In the order of AddressMode.
  constexpr std::array<std::string_view, 7> kModes{"repeat", "mirror", "edge",  "",
                                                   "",       "",       "border"};
  isa::SamplerDescriptor sampler;
  while (!options.empty()) {
    const std::string_view word = options.substr(0, options.find(','));
    options.remove_prefix(std::min(word.size() + 1, options.size()));
    if (const auto mode = std::ranges::find(kModes, word); mode != kModes.end() && !word.empty()) {
      sampler.address.fill(static_cast<isa::AddressMode>(mode - kModes.begin()));
    } else if (word == "linear" || word == "nearest") {
      sampler.linear_mag = sampler.linear_min = word == "linear";
    } else if (word == "unnormalized") {
      sampler.unnormalized = true;
    } else {
      throw std::invalid_argument(fmt::format(
          "\"{}\" is not nearest, linear, repeat, mirror, edge, border or unnormalized", word));
    }
  }
  return bytes_of_words(isa::encode_sampler(sampler));
}

}  // namespace relane::runner
