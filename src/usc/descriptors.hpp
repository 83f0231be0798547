// Descriptors as Mesa's PowerVR driver writes them to shared registers.
#pragma once

#include <optional>

#include "usc/sample_control.hpp"

namespace relane::usc {

using StateWords = std::array<u32, kStateWords>;

/// A run of a state's 128 bits. None crosses the middle.
struct StateField {
  u32 first;
  u32 width;

  constexpr u64 in(const StateWords& words) const {
    const u32 low = first / 64 * 2;
    return join_halves(words[low], words[low + 1]) >> (first % 64) & mask();
  }
  /// The field must be zero so far.
  template <typename T>
  constexpr void set(StateWords& words, T value) const {
    const u32 low = first / 64 * 2;
    const u64 bits = (static_cast<u64>(value) & mask()) << (first % 64);
    words[low] |= low_half(bits);
    words[low + 1] |= high_half(bits);
  }
  constexpr u64 mask() const { return (u64{1} << width) - 1; }
};

/// An address and a size in bytes.
inline constexpr u32 kBufferWords = 3;
/// Limits on the level of detail count these parts of a level.
inline constexpr u32 kLodLimitSteps = 64;

namespace image_state {

enum class Type : u8 { D1, D2, D3, Cube, Rows };
enum class Select : u8 { X, Y, Z, W, One, Zero };
/// Only widths and signs: the instruction says whether to normalise.
enum class Format : u8 {
  U8,
  S8,
  A4R4G4B4,
  A1R5G5B5 = 4,
  R5G6B5,
  U8x2 = 7,
  S8x2,
  U16,
  S16,
  F16,
  U8x4,
  S8x4,
  A2R10B10G10,
  U16x2,
  S16x2,
  F16x2,
  F32,
  X8U24 = 21,
  St8U24,
  U32 = 24,
  S32,
  Se9995,
  F16x4 = 28,
  U16x4,
  S16x4,
  F32x2 = 34,
  U32x2,
  S32x2,
  F32x4 = 61,
  U32x4,
  S32x4,
  F32x3,
  U32x3,
  S32x3,
  R5G5B5A1 = 83,
  F10F11F11 = 88,
};

inline constexpr StateField kType{0, 3};
inline constexpr StateField kGamma{3, 2};
inline constexpr std::array<StateField, 4> kSelects{{{14, 3}, {11, 3}, {8, 3}, {5, 3}}};
inline constexpr StateField kLeastLod{17, 10};
inline constexpr StateField kFormat{27, 7};
/// Each one less than the size of level 0. An array's depth counts its layers, or its cubes.
inline constexpr std::array<StateField, 3> kExtent{{{34, 14}, {48, 14}, {68, 11}}};
inline constexpr StateField kSamplesLog2{62, 2};
inline constexpr StateField kLevels{64, 4};
/// Memory has room for every level down to one texel.
inline constexpr StateField kHasLevels{79, 1};
/// In words.
inline constexpr StateField kAddress{80, 38};
inline constexpr StateField kBaseLevel{124, 4};
/// An image of rows has these, in the place of its levels, depth and base level.
inline constexpr StateField kLastOfRow{64, 15};
inline constexpr StateField kRowLevels{124, 4};

/// The words after the state, which only the shader reads.
inline constexpr u32 kLayerBytes = 4;
inline constexpr u32 kBufferTexels = 5;
inline constexpr u32 kPacking = 7;
inline constexpr u32 kWords = 8;

/// In kPacking: a PackFormat or kUnpacked, and flags.
inline constexpr u32 kPackFormatBits = 5;
inline constexpr u32 kUnpacked = 31;
inline constexpr u32 kPacksTwoWords = 1 << 5;
inline constexpr u32 kPacksScaled = 1 << 6;

/// A texel buffer is an image of rows that are this long.
inline constexpr u32 kBufferRowLog2 = 13;

}  // namespace image_state

namespace sampler_state {

enum class AddressMode : u8 { Repeat, Flip, Edge, FlipOnce, Border };

/// In 256ths of a level, from kNoBias.
inline constexpr StateField kBias{0, 13};
inline constexpr u32 kNoBias = 4095;
inline constexpr StateField kLeastLod{13, 10};
inline constexpr StateField kMostLod{23, 10};
inline constexpr u32 kHighestLod = 959;
inline constexpr StateField kAnisotropyLog2{33, 3};
inline constexpr StateField kLinearMag{36, 2};
inline constexpr StateField kLinearMin{38, 2};
inline constexpr StateField kLinearMip{40, 1};
inline constexpr std::array<StateField, 3> kAddressModes{{{41, 3}, {44, 3}, {56, 3}}};
inline constexpr StateField kCountsTexels{49, 1};
/// A VkBorderColor.
inline constexpr StateField kBorder{50, 6};
inline constexpr StateField kKeepsCubeSeams{127, 1};

/// A VkCompareOp, whose bits accept less, equal and greater.
inline constexpr u32 kCompareOp = 4;
/// The state again, but linear within a level and with no filter between levels.
inline constexpr u32 kGatherState = 8;
inline constexpr u32 kWords = 12;

}  // namespace sampler_state

}  // namespace relane::usc
