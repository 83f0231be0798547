#pragma once

#include "isa/descriptors/formats.hpp"
#include "relane/host.hpp"

namespace relane::resources {

/// A format as Vulkan knows it.
struct HostFormat {
  /// A VkFormat, or 0 where a desktop driver can't be counted on to have one.
  u8 vk = 0;
  /// A SPIR-V ImageFormat, or 0 if it can't be a storage image's.
  u8 storage = 0;
  /// Which of the host's components holds each of the guest's.
  isa::Swizzle order = isa::kIdentitySwizzle;
};

/// How a view presents an image's texels.
enum class TexelView : u32 {
  /// In the T#'s own format.
  Typed,
  /// In that format's UNORM or sRGB twin, if it has one.
  Linear,
  Srgb,
  Depth,
  /// As unsigned integers of the texel's size, which the shader converts.
  Bits,
  Bits64,
};

HostFormat host_format(isa::Format format, TexelView view = TexelView::Typed);

/// Whether the format is among the host's missing ones, and the shader can convert it instead.
inline bool lacks_format(const Host& host, isa::Format format) {
  if (host.missing_formats == FormatSet{}) return false;
  const u32 vk = host_format(format).vk;
  return test_bit(host.missing_formats[vk / 64], vk % 64) &&
         isa::element_layout(format.data).bytes != 0;
}

/// The T#'s selects, in terms of the components of a view in the format itself.
isa::Swizzle host_swizzle(isa::Format format, const isa::Swizzle& swizzle);

/// Whether a load should convert the texel in the shader. NVIDIA widens components of five and six
/// bits to eight first, which is off by up to 1/370.
constexpr bool is_loaded_as_bits(isa::DataFormat format) {
  return format >= isa::DataFormat::D5_6_5 && format <= isa::DataFormat::D5_5_5_1;
}

}  // namespace relane::resources
