#include "resources/host_formats.hpp"

#include <spirv/unified1/spirv.hpp>

#include "isa/descriptors/image_components.hpp"

namespace relane::resources {
namespace {

constexpr u32 kNumberFormats = 16;
constexpr u32 kImageFormats = 64 * kNumberFormats;

constexpr u32 host_format_index(isa::DataFormat data, isa::NumberFormat number) {
  return (static_cast<u32>(data) * kNumberFormats + static_cast<u32>(number)) % kImageFormats;
}

constexpr std::array<HostFormat, kImageFormats> kHostFormats = [] {
  using enum isa::DataFormat;
  using enum isa::NumberFormat;
  using enum isa::ComponentSelect;
  std::array<HostFormat, kImageFormats> table{};
  // GCC 12 would leave zeros, not the default order, in entries that are never assigned.
  table.fill(HostFormat{});
  const auto add = [&](isa::DataFormat data, isa::NumberFormat number, u8 vk, u8 storage = 0,
                       isa::Swizzle order = isa::kIdentitySwizzle) {
    table[host_format_index(data, number)] = {vk, storage, order};
  };
  // VkFormat lists each layout as UNORM, SNORM, USCALED, SSCALED, UINT, SINT, then one more.
  const auto add_narrow = [&](isa::DataFormat data, u8 first, std::array<u8, 4> storage) {
    add(data, Unorm, first, storage[0]);
    add(data, Snorm, first + 1, storage[1]);
    add(data, Uint, first + 4, storage[2]);
    add(data, Sint, first + 5, storage[3]);
  };
  const auto add_wide = [&](isa::DataFormat data, u8 first, std::array<u8, 3> storage) {
    add(data, Uint, first, storage[0]);
    add(data, Sint, first + 1, storage[1]);
    add(data, Float, first + 2, storage[2]);
  };
  const auto add_compressed = [&](isa::DataFormat data, u8 first, isa::NumberFormat second) {
    add(data, Unorm, first);
    add(data, second, first + 1);
  };

  using namespace spv;
  add_narrow(D8, 9, {ImageFormatR8, ImageFormatR8Snorm, ImageFormatR8ui, ImageFormatR8i});
  add_narrow(D8_8, 16, {ImageFormatRg8, ImageFormatRg8Snorm, ImageFormatRg8ui, ImageFormatRg8i});
  add_narrow(D8_8_8_8, 37,
             {ImageFormatRgba8, ImageFormatRgba8Snorm, ImageFormatRgba8ui, ImageFormatRgba8i});
  add_narrow(D16, 70, {ImageFormatR16, ImageFormatR16Snorm, ImageFormatR16ui, ImageFormatR16i});
  add_narrow(D16_16, 77,
             {ImageFormatRg16, ImageFormatRg16Snorm, ImageFormatRg16ui, ImageFormatRg16i});
  add_narrow(D16_16_16_16, 91,
             {ImageFormatRgba16, ImageFormatRgba16Snorm, ImageFormatRgba16ui, ImageFormatRgba16i});
  add(D8, Srgb, 15);
  add(D8_8, Srgb, 22);
  add(D8_8_8_8, Srgb, 43);
  add(D16, Float, 76, ImageFormatR16f);
  add(D16_16, Float, 83, ImageFormatRg16f);
  add(D16_16_16_16, Float, 97, ImageFormatRgba16f);
  add_wide(D32, 98, {ImageFormatR32ui, ImageFormatR32i, ImageFormatR32f});
  add_wide(D32_32, 101, {ImageFormatRg32ui, ImageFormatRg32i, ImageFormatRg32f});
  add_wide(D32_32_32_32, 107, {ImageFormatRgba32ui, ImageFormatRgba32i, ImageFormatRgba32f});
  add(D2_10_10_10, Unorm, 64, ImageFormatRgb10A2);
  add(D2_10_10_10, Uint, 68, ImageFormatRgb10a2ui);
  add(D10_11_11, Float, 122, ImageFormatR11fG11fB10f);
  add(D5_9_9_9, Float, 123);
  add(D4_4_4_4, Unorm, 3, 0, {W, X, Y, Z});  // B4G4R4A4
  add(D5_6_5, Unorm, 4, 0, {Z, Y, X, W});    // R5G6B5
  add(D5_5_5_1, Unorm, 6, 0, {W, Z, Y, X});  // R5G5B5A1
  add(D1_5_5_5, Unorm, 8, 0, {Z, Y, X, W});  // A1R5G5B5
  add_compressed(Bc1, 133, Srgb);
  add_compressed(Bc2, 135, Srgb);
  add_compressed(Bc3, 137, Srgb);
  add_compressed(Bc4, 139, Snorm);
  add_compressed(Bc5, 141, Snorm);
  add_compressed(Bc6, 143, Snorm);
  add_compressed(Bc7, 145, Srgb);
  return table;
}();

HostFormat depth_format(isa::Format format) {
  constexpr u8 kD16Unorm = 124, kD32Sfloat = 126;
  if (format == isa::Format{isa::DataFormat::D16, isa::NumberFormat::Unorm}) return {kD16Unorm};
  if (format == isa::Format{isa::DataFormat::D32, isa::NumberFormat::Float}) return {kD32Sfloat};
  return {};
}

isa::DataFormat integers_of_size(u32 bytes) {
  switch (bytes) {
    case 1: return isa::DataFormat::D8;
    case 2: return isa::DataFormat::D16;
    case 4: return isa::DataFormat::D32;
    case 8: return isa::DataFormat::D32_32;
    case 16: return isa::DataFormat::D32_32_32_32;
    default: return isa::DataFormat::Invalid;
  }
}

}  // namespace

HostFormat host_format(isa::Format format, TexelView view) {
  constexpr u8 kR64Uint = 110;
  switch (view) {
    case TexelView::Typed: break;
    case TexelView::Linear:
      if (format.number == isa::NumberFormat::Srgb) format.number = isa::NumberFormat::Unorm;
      break;
    case TexelView::Srgb:
      if (isa::has_srgb_twin(format.data)) format.number = isa::NumberFormat::Srgb;
      break;
    case TexelView::Depth: return depth_format(format);
    case TexelView::Bits:
      format = {integers_of_size(isa::element_layout(format.data).bytes), isa::NumberFormat::Uint};
      break;
    case TexelView::Bits64: return {kR64Uint, spv::ImageFormatR64ui};
  }
  return kHostFormats[host_format_index(format.data, format.number)];
}

isa::Swizzle host_swizzle(isa::Format format, const isa::Swizzle& swizzle) {
  const isa::Swizzle order = host_format(format).order;
  isa::Swizzle selects = isa::read_swizzle(format.data, swizzle);
  for (isa::ComponentSelect& select : selects) {
    if (isa::selects_component(select)) select = order[isa::component_of(select)];
  }
  return selects;
}

}  // namespace relane::resources
