#include "interp/image_texels.hpp"

#include <bit>
#include <cmath>

#include "interp/components.hpp"
#include "isa/descriptors/image_components.hpp"

namespace relane::interp {
namespace {

using isa::NumberFormat;

/// Only reads convert sRGB: a store writes its values as they are.
NumberFormat stored_number(NumberFormat number) {
  return number == NumberFormat::Srgb ? NumberFormat::Unorm : number;
}

u32 srgb_to_linear(u32 bits) {
  const double value = std::bit_cast<float>(bits);
  const double linear = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  return std::bit_cast<u32>(static_cast<float>(linear));
}

/// Three 9-bit mantissas share the exponent in the top five bits.
Texel from_shared_exponent(u32 bits) {
  Texel texel{0, 0, 0, component_one(NumberFormat::Float)};
  for (u32 i = 0; i < 3; ++i) {
    const auto mantissa = static_cast<float>(bit_field(bits, 9 * i, 9));
    texel[i] = std::bit_cast<u32>(std::ldexp(mantissa, static_cast<int>(bits >> 27) - 24));
  }
  return texel;
}

}  // namespace

std::optional<u64> Texels::address_of(const TexelPlace& place) const {
  if (place.level >= image_.levels || place.sample >= image_.samples) return std::nullopt;
  const isa::LinearLevel level = isa::linear_level(image_, image_.base_level + place.level);
  const bool volume = image_.type == isa::ImageType::D3;
  const u64 z = u64{place.z} + image_.first_slice;
  if (place.x >= level.extent[0] || place.y >= level.extent[1] ||
      z >= (volume ? level.extent[2] : image_.layers)) {
    return std::nullopt;
  }
  const u64 plane = (image_.base_layer + z) * image_.samples + place.sample;
  return level.address + plane * level.plane_bytes + place.y * level.row_bytes +
         u64{place.x} * bytes();
}

Texel Texels::read_bits(const TexelPlace& place) const {
  Texel bits{};
  if (const auto address = address_of(place)) {
    memory_.load(*address, std::as_writable_bytes(std::span(bits)).first(bytes()));
  }
  return bits;
}

void Texels::write_bits(const TexelPlace& place, const Texel& bits) {
  if (const auto address = address_of(place)) {
    memory_.store(*address, std::as_bytes(std::span(bits)).first(bytes()));
  }
}

Texel Texels::read(const TexelPlace& place) const {
  const Texel bits = read_bits(place);
  if (image_.format.data == isa::DataFormat::D5_9_9_9) return from_shared_exponent(bits[0]);

  const isa::ElementLayout layout = isa::element_layout(image_.format.data);
  Texel components{0, 0, 0, one()};
  for (u32 i = 0; i < layout.components; ++i) {
    const u32 first = layout.first_bit[i];
    components[i] = decode_component(bit_field(bits[first / 32], first % 32, layout.width[i]),
                                     layout.width[i], stored_number(image_.format.number));
    if (image_.format.number == NumberFormat::Srgb && i < 3) {
      components[i] = srgb_to_linear(components[i]);
    }
  }
  return components;
}

void Texels::write(const TexelPlace& place, const Texel& components) {
  const isa::ElementLayout layout = isa::element_layout(image_.format.data);
  Texel bits{};
  for (u32 i = 0; i < layout.components; ++i) {
    const u32 first = layout.first_bit[i];
    bits[first / 32] |= encode_buffer_component(components[i], layout.width[i],
                                                stored_number(image_.format.number), 32)
                        << first % 32;
  }
  write_bits(place, bits);
}

u32 Texels::one() const { return component_one(image_.format.number); }

Texel Texels::swizzle(const Texel& components) const {
  const auto [x, y, z, w] = components;
  const std::array<u32, 8> choices{0, one(), 0, 0, x, y, z, w};
  const isa::Swizzle selects = isa::read_swizzle(image_.format.data, image_.swizzle);
  Texel values{};
  for (u32 i = 0; i < 4; ++i) values[i] = choices[static_cast<u32>(selects[i])];
  return values;
}

Texel Texels::unswizzle(const Texel& values, Arch arch) const {
  const auto channels = isa::stored_channels(image_.format.data, image_.swizzle, arch);
  Texel components{};
  for (u32 i = 0; i < 4; ++i) {
    if (channels[i] != isa::kNoChannel) components[i] = values[channels[i]];
  }
  return components;
}

}  // namespace relane::interp
