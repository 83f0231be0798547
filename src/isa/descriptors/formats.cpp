#include "isa/descriptors/formats.hpp"

#include <algorithm>
#include <initializer_list>

namespace relane::isa {
namespace {

constexpr std::array<Format, 183> kUnifiedFormats = [] {
  using enum DataFormat;
  using enum NumberFormat;
  std::array<Format, 183> table{};
  u32 next = 1;
  const auto add = [&](DataFormat data, std::initializer_list<NumberFormat> numbers) {
    for (const NumberFormat number : numbers) table[next++] = {data, number};
  };
  const auto add_fixed = [&](DataFormat data) {
    add(data, {Unorm, Snorm, Uscaled, Sscaled, Uint, Sint});
  };
  const auto add_all = [&](DataFormat data) {
    add_fixed(data);
    add(data, {Float});
  };
  const auto add_wide = [&](DataFormat data) { add(data, {Uint, Sint, Float}); };

  add_fixed(D8);
  add_all(D16);
  add_fixed(D8_8);
  add_wide(D32);
  for (const DataFormat data : {D16_16, D10_11_11, D11_11_10}) add_all(data);
  for (const DataFormat data : {D10_10_10_2, D2_10_10_10, D8_8_8_8}) add_fixed(data);
  add_wide(D32_32);
  add_all(D16_16_16_16);
  for (const DataFormat data : {D32_32_32, D32_32_32_32}) add_wide(data);

  next = 128;
  for (const DataFormat data : {D8, D8_8, D8_8_8_8}) add(data, {Srgb});
  next = 132;
  add(D5_9_9_9, {Float});
  for (const DataFormat data : {D5_6_5, D1_5_5_5, D5_5_5_1, D4_4_4_4}) add(data, {Unorm});
  next = 140;
  add(D32, {Float});  // Clamped depth.
  for (const DataFormat data : {D8_24, D24_8}) add(data, {Unorm, Uint});
  add(DX24_8_32, {Uint, Float});
  for (const DataFormat data : {GbGr, BgRg}) add(data, {Unorm, Snorm, Uint, Srgb});
  next = 156;
  while (next < 169) add(Fmask, {Uint});
  for (const DataFormat data : {Bc1, Bc2, Bc3}) add(data, {Unorm, Srgb});
  for (const DataFormat data : {Bc4, Bc5, Bc6}) add(data, {Unorm, Snorm});
  add(Bc7, {Unorm, Srgb});
  return table;
}();

constexpr ElementLayout packed_layout(std::array<u8, 4> widths) {
  ElementLayout layout{.width = widths};
  u32 bits = 0;
  for (const u8 width : widths) {
    if (width == 0) break;
    layout.first_bit[layout.components++] = static_cast<u8>(bits);
    bits += width;
  }
  layout.bytes = static_cast<u8>(bits / 8);
  return layout;
}

}  // namespace

Format split_unified_format(u32 unified) {
  return unified < kUnifiedFormats.size() ? kUnifiedFormats[unified] : Format{};
}

u32 unified_format(Format format) {
  const auto* found = std::find(kUnifiedFormats.begin() + 1, kUnifiedFormats.end(), format);
  return found == kUnifiedFormats.end() ? 0 : static_cast<u32>(found - kUnifiedFormats.begin());
}

Format instruction_format(u32 field, Arch arch) {
  if (has_unified_formats(arch)) return split_unified_format(bit_field(field, 0, 7));
  return {static_cast<DataFormat>(bit_field(field, 0, 4)),
          static_cast<NumberFormat>(bit_field(field, 4, 3))};
}

u8 buffer_number_formats(DataFormat format) {
  constexpr u8 kFloat = 1U << static_cast<u32>(NumberFormat::Float);
  constexpr u8 kIntegers = 3U << static_cast<u32>(NumberFormat::Uint);
  if (format == DataFormat::Invalid) return 0xff;
  const ElementLayout layout = element_layout(format);
  if (layout.bytes == 0) return 0;
  if (layout.width[0] == 32) return kIntegers | kFloat;
  const bool has_floats = layout.width[0] == 16 || layout.width[1] == 11;
  return has_floats ? 0xff : kFloat - 1;
}

bool is_reserved_buffer_format(u32 field, Arch arch) {
  if (has_unified_formats(arch)) return field > kLastUnifiedBufferFormat;
  const Format format = instruction_format(field, arch);
  return !test_bit(buffer_number_formats(format.data), static_cast<u32>(format.number));
}

ElementLayout element_layout(DataFormat format) {
  switch (format) {
    case DataFormat::D8: return packed_layout({8});
    case DataFormat::D16: return packed_layout({16});
    case DataFormat::D8_8: return packed_layout({8, 8});
    case DataFormat::D32: return packed_layout({32});
    case DataFormat::D16_16: return packed_layout({16, 16});
    case DataFormat::D10_11_11: return packed_layout({11, 11, 10});
    case DataFormat::D11_11_10: return packed_layout({10, 11, 11});
    case DataFormat::D10_10_10_2: return packed_layout({2, 10, 10, 10});
    case DataFormat::D2_10_10_10: return packed_layout({10, 10, 10, 2});
    case DataFormat::D8_8_8_8: return packed_layout({8, 8, 8, 8});
    case DataFormat::D32_32: return packed_layout({32, 32});
    case DataFormat::D16_16_16_16: return packed_layout({16, 16, 16, 16});
    case DataFormat::D32_32_32: return packed_layout({32, 32, 32});
    case DataFormat::D32_32_32_32: return packed_layout({32, 32, 32, 32});
    case DataFormat::D5_6_5: return packed_layout({5, 6, 5});
    case DataFormat::D1_5_5_5: return packed_layout({5, 5, 5, 1});
    case DataFormat::D5_5_5_1: return packed_layout({1, 5, 5, 5});
    case DataFormat::D4_4_4_4: return packed_layout({4, 4, 4, 4});
    case DataFormat::D8_24: return packed_layout({24, 8});
    case DataFormat::D24_8: return packed_layout({8, 24});
    default: return {};
  }
}

}  // namespace relane::isa
