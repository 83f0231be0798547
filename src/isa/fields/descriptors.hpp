// The fields of a V#, a T# and an S#, by AMD's names. The decoders, `resolve` and the code that is
// generated for a shader all read them from here.
#pragma once

#include <array>

#include "isa/traits.hpp"

namespace relane::isa {

/// Some adjacent bits of one dword of a descriptor. With no width, it reads as zero.
struct Bits {
  u8 dword = 0;
  u8 first = 0;
  u8 width = 0;

  constexpr bool exists() const { return width != 0; }
  /// In its dword.
  constexpr u32 mask() const { return low_mask(width) << first; }
  constexpr u32 placed(u32 value) const { return (value & low_mask(width)) << first; }

  template <size_t kDwords>
  constexpr u32 in(const std::array<u32, kDwords>& words) const {
    return bit_field(words[dword], first, width);
  }
  /// The field must be zero so far.
  template <size_t kDwords, typename Value>
  constexpr void set(std::array<u32, kDwords>& words, Value value) const {
    words[dword] |= placed(static_cast<u32>(value));
  }
};

inline constexpr Bits kAbsent;

/// A field that moves, comes or goes: a column for each Generation.
struct BitsByGeneration {
  std::array<Bits, kGenerationCount> columns;

  template <typename... Columns>
    requires(sizeof...(Columns) == kGenerationCount)
  constexpr explicit BitsByGeneration(Columns... each) : columns{each...} {}

  constexpr const Bits& on(Arch arch) const {
    return columns[static_cast<u8>(traits_of(arch).generation)];
  }
};

// NOLINTBEGIN(*-naming)
// clang-format off
//                                                 gfx7              gfx10
namespace vsharp {
inline constexpr Bits BASE_ADDRESS                {0, 0, 32};
inline constexpr Bits BASE_ADDRESS_HI             {1, 0, 16};
inline constexpr Bits STRIDE                      {1, 16, 14};
inline constexpr Bits SWIZZLE_ENABLE              {1, 31, 1};
inline constexpr Bits NUM_RECORDS                 {2, 0, 32};
inline constexpr Bits DST_SEL                     {3, 0, 12};  // X, Y, Z and W
inline constexpr BitsByGeneration NUM_FORMAT      {Bits{3, 12, 3},  kAbsent};
inline constexpr BitsByGeneration DATA_FORMAT     {Bits{3, 15, 4},  kAbsent};
inline constexpr BitsByGeneration FORMAT          {kAbsent,         Bits{3, 12, 7}};
inline constexpr BitsByGeneration ELEMENT_SIZE    {Bits{3, 19, 2},  kAbsent};
inline constexpr Bits INDEX_STRIDE                {3, 21, 2};
inline constexpr Bits ADD_TID_ENABLE              {3, 23, 1};
inline constexpr BitsByGeneration RESOURCE_LEVEL  {kAbsent,         Bits{3, 24, 1}};
inline constexpr BitsByGeneration HASH_ENABLE     {Bits{3, 25, 1},  kAbsent};
inline constexpr BitsByGeneration HEAP            {Bits{3, 26, 1},  kAbsent};
inline constexpr BitsByGeneration OOB_SELECT      {kAbsent,         Bits{3, 28, 2}};
inline constexpr Bits TYPE                        {3, 30, 2};
}  // namespace vsharp

namespace tsharp {
inline constexpr Bits BASE_ADDRESS                {0, 0, 32};  // in units of 256 bytes
inline constexpr Bits BASE_ADDRESS_HI             {1, 0, 8};
inline constexpr Bits MIN_LOD                     {1, 8, 12};
inline constexpr BitsByGeneration DATA_FORMAT     {Bits{1, 20, 6},  kAbsent};
inline constexpr BitsByGeneration NUM_FORMAT      {Bits{1, 26, 4},  kAbsent};
inline constexpr BitsByGeneration FORMAT          {kAbsent,         Bits{1, 20, 9}};
inline constexpr BitsByGeneration WIDTH_LO        {kAbsent,         Bits{1, 30, 2}};
inline constexpr BitsByGeneration WIDTH           {Bits{2, 0, 14},  Bits{2, 0, 12}};  // or WIDTH_HI
inline constexpr Bits HEIGHT                      {2, 14, 14};
inline constexpr BitsByGeneration INTERLACED      {Bits{2, 31, 1},  kAbsent};
inline constexpr BitsByGeneration RESOURCE_LEVEL  {kAbsent,         Bits{2, 31, 1}};
inline constexpr Bits DST_SEL                     {3, 0, 12};
inline constexpr Bits BASE_LEVEL                  {3, 12, 4};
inline constexpr Bits LAST_LEVEL                  {3, 16, 4};
inline constexpr BitsByGeneration BC_SWIZZLE      {kAbsent,         Bits{3, 25, 3}};
inline constexpr Bits TYPE                        {3, 28, 4};
inline constexpr Bits DEPTH                       {4, 0, 13};
inline constexpr BitsByGeneration PITCH           {Bits{4, 13, 14}, kAbsent};
inline constexpr BitsByGeneration BASE_ARRAY      {Bits{5, 0, 13},  Bits{4, 16, 13}};
inline constexpr BitsByGeneration LAST_ARRAY      {Bits{5, 13, 13}, kAbsent};
inline constexpr BitsByGeneration ARRAY_PITCH     {kAbsent,         Bits{5, 0, 4}};
inline constexpr BitsByGeneration MAX_MIP         {kAbsent,         Bits{5, 4, 4}};
inline constexpr BitsByGeneration CORNER_SAMPLES  {kAbsent,         Bits{5, 23, 1}};
inline constexpr BitsByGeneration LINKED_RESOURCE {kAbsent,         Bits{5, 24, 1}};
}  // namespace tsharp

namespace ssharp {
inline constexpr Bits CLAMP_X                     {0, 0, 3};
inline constexpr Bits CLAMP_Y                     {0, 3, 3};
inline constexpr Bits CLAMP_Z                     {0, 6, 3};
inline constexpr Bits MAX_ANISO_RATIO             {0, 9, 3};
inline constexpr Bits DEPTH_COMPARE_FUNC          {0, 12, 3};
inline constexpr Bits FORCE_UNNORMALIZED          {0, 15, 1};
inline constexpr Bits MC_COORD_TRUNC              {0, 19, 1};
inline constexpr Bits FORCE_DEGAMMA               {0, 20, 1};
inline constexpr Bits TRUNC_COORD                 {0, 27, 1};
inline constexpr Bits DISABLE_CUBE_WRAP           {0, 28, 1};
inline constexpr Bits FILTER_MODE                 {0, 29, 2};
inline constexpr BitsByGeneration SKIP_DEGAMMA    {kAbsent,         Bits{0, 31, 1}};
inline constexpr Bits MIN_LOD                     {1, 0, 12};
inline constexpr Bits MAX_LOD                     {1, 12, 12};
inline constexpr Bits LOD_BIAS                    {2, 0, 14};
inline constexpr Bits XY_MAG_FILTER               {2, 20, 2};
inline constexpr Bits XY_MIN_FILTER               {2, 22, 2};
inline constexpr Bits Z_FILTER                    {2, 24, 2};
inline constexpr Bits MIP_FILTER                  {2, 26, 2};
inline constexpr Bits MIP_POINT_PRECLAMP          {2, 28, 1};
inline constexpr BitsByGeneration DERIV_ADJUST_EN {kAbsent,         Bits{2, 31, 1}};
inline constexpr Bits BORDER_COLOR_TYPE           {3, 30, 2};
/// Reserved, or the values for DERIV_ADJUST_EN. Shaders put bits of their own here.
inline constexpr Bits DERIV_ADJUST_VALUES         {3, 12, 16};
}  // namespace ssharp

namespace bvhsharp {
inline constexpr Bits BASE_ADDRESS         {0, 0, 32};
inline constexpr Bits BASE_ADDRESS_HI      {1, 0, 8};
inline constexpr Bits BOX_GROW_VALUE       {1, 23, 8};
inline constexpr Bits BOX_SORT_EN          {1, 31, 1};
inline constexpr Bits SIZE                 {2, 0, 32};
inline constexpr Bits SIZE_HI              {3, 0, 10};
inline constexpr Bits TRIANGLE_RETURN_MODE {3, 24, 1};
inline constexpr Bits TYPE                 {3, 28, 4};
}  // namespace bvhsharp
// clang-format on
// NOLINTEND(*-naming)

template <auto kCompute>
inline constexpr auto kForEachArch = [] {
  std::array<decltype(kCompute(Arch{})), kTraits.size()> values{};
  for (u32 index = 0; index < values.size(); ++index) values[index] = kCompute(Arch{index});
  return values;
}();

/// `kCompute(arch)`, worked out as relane is built, for the paths that every draw takes.
template <auto kCompute>
constexpr const auto& precomputed(Arch arch) {
  return kForEachArch<kCompute>[is_known(arch) ? static_cast<u32>(arch) : 0];
}

}  // namespace relane::isa
