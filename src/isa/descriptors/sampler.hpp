#pragma once

#include <algorithm>
#include <array>

#include "isa/fields/descriptors.hpp"

namespace relane::isa {

/// What lies beyond an image's edge. The half-border modes clamp the coordinate to the edge itself,
/// where a linear filter takes half of its weight from the border.
enum class AddressMode : u8 {
  Wrap,
  Mirror,
  Clamp,
  MirrorOnce,
  HalfBorder,
  MirrorOnceHalfBorder,
  Border,
  MirrorOnceBorder,
};

enum class CompareFunction : u8 {
  Never,
  Less,
  Equal,
  LessEqual,
  Greater,
  NotEqual,
  GreaterEqual,
  Always,
};

enum class Reduction : u8 { Blend, Min, Max };
enum class MipFilter : u8 { None, Point, Linear };
enum class ZFilter : u8 { LikeXy, Point, Linear };
enum class BorderColour : u8 { TransparentBlack, OpaqueBlack, OpaqueWhite, FromTable };

/// The fields that every generation's S# has, less those that only trade quality for speed.
struct SamplerDescriptor {
  /// Levels of detail are counted in 256ths.
  static constexpr u32 kLodOne = 256;

  std::array<AddressMode, 3> address{};
  bool linear_mag = false;
  bool linear_min = false;
  ZFilter z_filter = ZFilter::LikeXy;
  MipFilter mip = MipFilter::None;
  /// 1 where the filter is isotropic; else 2, 4, 8 or 16.
  u32 anisotropy = 1;
  Reduction reduction = Reduction::Blend;
  CompareFunction compare = CompareFunction::Never;
  BorderColour border = BorderColour::TransparentBlack;
  bool unnormalized = false;
  /// Reads a format that has an sRGB twin as that twin.
  bool force_srgb = false;
  /// Coordinates are cut to 256ths of a texel, and a layer to a whole number, instead of rounded.
  bool truncates = false;
  bool seamless_cube = true;
  u32 min_lod = 0;
  u32 max_lod = 0;
  i32 lod_bias = 0;

  bool operator==(const SamplerDescriptor&) const = default;

  /// Whether a 3D image's slices are filtered in another way than its rows and columns.
  bool splits_filter() const {
    const bool linear = z_filter == ZFilter::Linear;
    return z_filter != ZFilter::LikeXy && (linear != linear_mag || linear != linear_min);
  }
  /// What each address mode comes to for texel coordinates that can't repeat.
  void stop_repeating() {
    for (AddressMode& mode : address) {
      if (mode == AddressMode::Wrap) mode = AddressMode::Clamp;
      if (mode == AddressMode::Mirror) mode = AddressMode::MirrorOnce;
    }
  }
};

/// SKIP_DEGAMMA: an sRGB format reads as its UNORM twin, unless `force_srgb` is set too.
constexpr bool skips_srgb(const std::array<u32, 4>& words, Arch arch) {
  return ssharp::SKIP_DEGAMMA.on(arch).in(words) != 0;
}

/// MIP_POINT_PRECLAMP: the level is rounded before it is clamped. That comes to the same as a limit
/// that never rounds up.
constexpr bool rounds_before_clamp(const std::array<u32, 4>& words) {
  return ssharp::MIP_POINT_PRECLAMP.in(words) != 0 &&
         ssharp::MIP_FILTER.in(words) == static_cast<u32>(MipFilter::Point);
}
constexpr u32 limit_after_rounding(u32 lod) { return std::min(lod, (lod & ~0xffU) | 0x7f); }

SamplerDescriptor decode_sampler(const std::array<u32, 4>& words);
std::array<u32, 4> encode_sampler(const SamplerDescriptor& sampler);

}  // namespace relane::isa
