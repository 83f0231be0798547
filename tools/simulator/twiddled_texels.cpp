#include "simulator/twiddled_texels.hpp"

#include <algorithm>
#include <bit>

namespace relane::simulator {
namespace {

/// The axes' bits alternate, y's first, for as long as each axis has any. A 3D image starts with a
/// block of four texels each way.
u64 twiddle(const std::array<u32, 3>& at, const std::array<u32, 3>& extent, bool is_volume) {
  u64 index = 0;
  u32 next = 0;
  const auto take = [&](u32 axis, u32 bit) { index |= u64{bit_field(at[axis], bit, 1)} << next++; };
  for (const auto& [axis, bit] : {std::pair(1U, 0U), {0, 0}, {1, 1}, {0, 1}, {2, 0}, {2, 1}}) {
    if (is_volume) take(axis, bit);
  }
  for (u32 bit = is_volume ? 2 : 0; (1U << bit) < std::ranges::max(extent); ++bit) {
    for (const u32 axis : {1, 0, 2}) {
      if ((1U << bit) < extent[axis]) take(axis, bit);
    }
  }
  return index;
}

}  // namespace

isa::Format layout_of(usc::image_state::Format format) {
  using enum isa::DataFormat;
  using enum isa::NumberFormat;
  using usc::image_state::Format;
  struct Row {
    Format unsigned_format;
    std::optional<Format> signed_format;
    std::optional<Format> float_format;
    isa::DataFormat data;
  };
  static constexpr Row kRows[] = {{Format::U8x4, Format::S8x4, {}, D8_8_8_8},
                                  {Format::U8x2, Format::S8x2, {}, D8_8},
                                  {Format::U8, Format::S8, {}, D8},
                                  {Format::U16, Format::S16, Format::F16, D16},
                                  {Format::U16x2, Format::S16x2, Format::F16x2, D16_16},
                                  {Format::U16x4, Format::S16x4, Format::F16x4, D16_16_16_16},
                                  {Format::U32, Format::S32, Format::F32, D32},
                                  {Format::U32x2, Format::S32x2, Format::F32x2, D32_32},
                                  {Format::U32x3, Format::S32x3, Format::F32x3, D32_32_32},
                                  {Format::U32x4, Format::S32x4, Format::F32x4, D32_32_32_32},
                                  {Format::A2R10B10G10, {}, {}, D2_10_10_10},
                                  {Format::A4R4G4B4, {}, {}, D4_4_4_4},
                                  {Format::A1R5G5B5, {}, {}, D1_5_5_5},
                                  {Format::R5G5B5A1, {}, {}, D5_5_5_1},
                                  {Format::R5G6B5, {}, {}, D5_6_5}};
  for (const Row& row : kRows) {
    if (format == row.unsigned_format) return {row.data, Unorm};
    if (format == row.signed_format) return {row.data, Snorm};
    if (format == row.float_format) return {row.data, Float};
  }
  if (format == Format::F10F11F11) return {D10_11_11, Float};
  return format == Format::Se9995 ? isa::Format{D5_9_9_9, Float} : isa::Format{};
}

u64 TwiddledTexels::level_offset(u32 level) const {
  const u32 least_side = image().type == isa::ImageType::D3 ? 4 : 1;
  u64 offset = 0;
  for (u32 above = 0; above < level; ++above) {
    u64 size = u64{bytes()} * image().samples;
    for (const u32 side : image().extent)
      size *= std::max(std::bit_ceil(side) >> above, least_side);
    offset += align_up<u64>(size, 4);
  }
  return offset;
}

u64 TwiddledTexels::layer_bytes() const {
  const u32 longest = std::bit_ceil(std::ranges::max(image().extent));
  return level_offset(storage_.has_levels ? std::bit_width(longest) : 1);
}

std::optional<u64> TwiddledTexels::address_of(const interp::TexelPlace& place) const {
  if (place.level >= image().levels || place.sample >= image().samples) return std::nullopt;
  const bool is_volume = image().type == isa::ImageType::D3;
  const std::array<u32, 3> sides = extent(place.level);
  if (place.x >= sides[0] || place.y >= sides[1] ||
      place.z >= (is_volume ? sides[2] : image().layers)) {
    return std::nullopt;
  }
  const u64 index = storage_.row_texels != 0
                        ? u64{place.y} * storage_.row_texels + place.x
                        : twiddle({place.x, place.y, is_volume ? place.z : 0}, sides, is_volume);
  u64 address = image().address + level_offset(image().base_level + place.level) +
                (index * image().samples + place.sample) * bytes();
  if (!is_volume && place.z != 0) address += place.z * layer_bytes();
  if (!stray_ && memory_.from(address).size() < bytes()) stray_ = address;
  return address;
}

}  // namespace relane::simulator
