#pragma once

#include <array>

#include "support/bits.hpp"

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
enum class BorderColour : u8 { TransparentBlack, OpaqueBlack, OpaqueWhite, FromTable };

/// An S#, without the fields that only trade quality for speed. It is the same in both generations.
struct SamplerDescriptor {
  /// Levels of detail are counted in 256ths.
  static constexpr u32 kLodOne = 256;

  std::array<AddressMode, 3> address{};
  bool linear_mag = false;
  bool linear_min = false;
  MipFilter mip = MipFilter::None;
  /// 1 where the filter is isotropic; else 2, 4, 8 or 16.
  u32 anisotropy = 1;
  Reduction reduction = Reduction::Blend;
  CompareFunction compare = CompareFunction::Never;
  BorderColour border = BorderColour::TransparentBlack;
  bool unnormalized = false;
  /// Reads a format that has an sRGB twin as that twin.
  bool force_srgb = false;
  /// A point filter picks its texel before the coordinate is rounded to 256ths of a texel.
  bool truncates = false;
  bool seamless_cube = true;
  u32 min_lod = 0;
  u32 max_lod = 0;
  i32 lod_bias = 0;

  bool operator==(const SamplerDescriptor&) const = default;
};

SamplerDescriptor decode_sampler(const std::array<u32, 4>& words);
std::array<u32, 4> encode_sampler(const SamplerDescriptor& sampler);

}  // namespace relane::isa
