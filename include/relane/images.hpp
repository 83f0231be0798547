#pragma once

#include <array>
#include <cstdint>

#include "relane/export.h"
#include "relane/resources.hpp"

namespace relane {

/// The image view that one element of a binding needs. Fields named vk_ hold Vulkan's own values.
struct ImageView {
  /// The T#, for what relane leaves to its caller: tiling and compression.
  ImageWords words{};
  std::uint64_t address = 0;
  /// Of level 0. Where a T# picks some of a 3D image's slices, the depth ends with them.
  std::array<std::uint32_t, 3> extent{1, 1, 1};
  std::uint32_t samples = 1;

  /// It has the size of the T#'s format, but may be an integer, UNORM, sRGB or depth format in its
  /// place. Vulkan has no depth view of a colour image, or the reverse: those take a copy.
  std::uint32_t vk_format = 0;
  std::uint32_t vk_view_type = 0;
  std::array<std::uint32_t, 4> vk_swizzle{};
  std::uint32_t base_level = 0;
  std::uint32_t levels = 1;
  std::uint32_t base_layer = 0;
  std::uint32_t layers = 1;
  /// For VK_EXT_image_view_min_lod.
  float min_lod = 0;
  /// The T# is null, and the shader heeds nothing that it reads. Bind any image of this type,
  /// format and number of samples.
  bool is_null = false;
};

/// The sampler that one element of a binding needs. Its coordinates are always normalised.
struct SamplerState {
  SamplerWords words{};
  std::uint32_t vk_mag_filter = 0;
  std::uint32_t vk_min_filter = 0;
  std::uint32_t vk_mipmap_mode = 0;
  std::array<std::uint32_t, 3> vk_address_mode{};
  std::uint32_t vk_reduction_mode = 0;
  /// A custom colour is the entry of the guest's table that the low 12 bits of `words[3]` name.
  std::uint32_t vk_border_color = 0;
  std::uint32_t vk_compare_op = 0;
  bool compares = false;
  /// If not, the sampler needs VK_EXT_non_seamless_cube_map's flag.
  bool seamless_cube = true;
  float max_anisotropy = 1;
  float lod_bias = 0;
  float min_lod = 0;
  float max_lod = 0;
};

/// What to bind at `element` of a SampledImage or StorageImage binding. The binding must come from
/// a module that was emitted for this resolution's key.
RELANE_API ImageView describe_image(const Resolution& resolution, const Binding& binding,
                                    std::uint32_t element) noexcept;

/// The same for a Sampler binding.
RELANE_API SamplerState describe_sampler(const Resolution& resolution, const Binding& binding,
                                         std::uint32_t element) noexcept;

}  // namespace relane
