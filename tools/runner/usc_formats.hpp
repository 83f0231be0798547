#pragma once

#include "usc/descriptors.hpp"

namespace relane::runner {

/// What a VkFormat comes to in an image's descriptor.
struct UscFormat {
  usc::image_state::Format format;
  /// For red, green, blue and alpha. The simulator counts channels from the lowest bits.
  std::array<usc::image_state::Select, 4> selects;
  bool is_srgb = false;
  u32 packing = usc::image_state::kUnpacked;
};

/// Throws a Failure for a format that the simulator lacks.
UscFormat usc_format(u32 vk_format);

}  // namespace relane::runner
