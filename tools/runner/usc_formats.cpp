#include "runner/usc_formats.hpp"

#include <vulkan/vulkan_core.h>

#include "runner/failure.hpp"

namespace relane::runner {

UscFormat usc_format(u32 vk_format) {
  using namespace usc::image_state;
  using enum Format;
  using enum Select;
  using Selects = std::array<Select, 4>;
  using usc::PackFormat;
  constexpr Selects kR{X, Zero, Zero, One}, kRg{X, Y, Zero, One}, kRgb{X, Y, Z, One};
  constexpr Selects kRgba{X, Y, Z, W}, kBgra{Z, Y, X, W};

  // VkFormat lists these as UNORM, SNORM, USCALED, SSCALED, UINT, SINT, then SRGB or SFLOAT.
  struct Narrow {
    VkFormat first;
    Format unsigned_format, signed_format;
    std::optional<Format> float_format;
    Selects selects;
  };
  constexpr Narrow kNarrow[] = {{VK_FORMAT_R8_UNORM, U8, S8, {}, kR},
                                {VK_FORMAT_R8G8_UNORM, U8x2, S8x2, {}, kRg},
                                {VK_FORMAT_R8G8B8A8_UNORM, U8x4, S8x4, {}, kRgba},
                                {VK_FORMAT_B8G8R8A8_UNORM, U8x4, S8x4, {}, kBgra},
                                {VK_FORMAT_A8B8G8R8_UNORM_PACK32, U8x4, S8x4, {}, kRgba},
                                {VK_FORMAT_R16_UNORM, U16, S16, F16, kR},
                                {VK_FORMAT_R16G16_UNORM, U16x2, S16x2, F16x2, kRg},
                                {VK_FORMAT_R16G16B16A16_UNORM, U16x4, S16x4, F16x4, kRgba}};
  const auto scaled = [](PackFormat format) { return static_cast<u32>(format) | kPacksScaled; };
  for (const auto& [first, unsigned_format, signed_format, float_format, selects] : kNarrow) {
    const u32 split = float_format ? kPacksTwoWords : 0;
    const u32 unorm = scaled(float_format ? PackFormat::U1616 : PackFormat::U8888) | split;
    const u32 snorm = scaled(float_format ? PackFormat::S1616 : PackFormat::S8888) | split;
    switch (vk_format - first) {
      case 0: return {unsigned_format, selects, false, unorm};
      case 1: return {signed_format, selects, false, snorm};
      case 4: return {unsigned_format, selects};
      case 5: return {signed_format, selects};
      case 6:
        if (!float_format) return {unsigned_format, selects, true, unorm};
        return {*float_format, selects, false, static_cast<u32>(PackFormat::F16F16) | split};
      default: break;
    }
  }

  // And these as UINT, SINT and SFLOAT, for one component and then for more.
  constexpr std::array kWide{U32,   S32,   F32,   U32x2, S32x2, F32x2,
                             U32x3, S32x3, F32x3, U32x4, S32x4, F32x4};
  if (const u32 at = vk_format - VK_FORMAT_R32_UINT; at < kWide.size()) {
    return {kWide[at], std::array{kR, kRg, kRgb, kRgba}[at / 3]};
  }

  switch (vk_format) {
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
      return {A2R10B10G10, kRgba, false, scaled(PackFormat::U1010102)};
    case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
      return {A2R10B10G10, kBgra, false, scaled(PackFormat::U1010102)};
    case VK_FORMAT_A2B10G10R10_UINT_PACK32: return {A2R10B10G10, kRgba};
    case VK_FORMAT_B10G11R11_UFLOAT_PACK32:
      return {F10F11F11, kRgb, false, static_cast<u32>(PackFormat::F111110)};
    case VK_FORMAT_E5B9G9R9_UFLOAT_PACK32: return {Se9995, kRgb};
    case VK_FORMAT_R4G4B4A4_UNORM_PACK16: return {A4R4G4B4, {W, Z, Y, X}};
    case VK_FORMAT_B4G4R4A4_UNORM_PACK16: return {A4R4G4B4, {Y, Z, W, X}};
    case VK_FORMAT_R5G6B5_UNORM_PACK16: return {R5G6B5, {Z, Y, X, One}};
    case VK_FORMAT_B5G6R5_UNORM_PACK16: return {R5G6B5, kRgb};
    case VK_FORMAT_R5G5B5A1_UNORM_PACK16: return {R5G5B5A1, {W, Z, Y, X}};
    case VK_FORMAT_A1R5G5B5_UNORM_PACK16: return {A1R5G5B5, kBgra};
    case VK_FORMAT_R64_UINT: return {U32x2, kRg};
    case VK_FORMAT_D16_UNORM: return {U16, kR};
    case VK_FORMAT_D32_SFLOAT: return {F32, kR};
    default:
      give_up(ErrorKind::Unsupported, "the simulator has no images of VkFormat {}", vk_format);
  }
}

}  // namespace relane::runner
