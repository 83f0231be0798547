#pragma once

#include <array>

#include "isa/fields/descriptors.hpp"

namespace relane::isa {

/// The bit widths of an element's components, named from the high bits down and numbered as
/// DATA_FORMAT. Buffers have those up to D32_32_32_32; the rest are for images.
enum class DataFormat : u8 {
  Invalid,
  D8,
  D16,
  D8_8,
  D32,
  D16_16,
  D10_11_11,
  D11_11_10,
  D10_10_10_2,
  D2_10_10_10,
  D8_8_8_8,
  D32_32,
  D16_16_16_16,
  D32_32_32,
  D32_32_32_32,
  D5_6_5 = 16,
  D1_5_5_5,
  D5_5_5_1,
  D4_4_4_4,
  D8_24,
  D24_8,
  DX24_8_32,
  GbGr = 32,
  BgRg,
  D5_9_9_9,
  Bc1,
  Bc2,
  Bc3,
  Bc4,
  Bc5,
  Bc6,
  Bc7,
  /// Any of the thirteen formats that map a multisampled image's samples to its colours.
  Fmask = 44,
};

/// What a component's bits mean, numbered as NUM_FORMAT.
enum class NumberFormat : u8 {
  Unorm,
  Snorm,
  Uscaled,
  Sscaled,
  Uint,
  Sint,
  /// (2c + 1) / (2^n - 1), which has no zero.
  SnormOgl,
  Float,
  Srgb = 9,
};

struct Format {
  DataFormat data = DataFormat::Invalid;
  NumberFormat number = NumberFormat::Unorm;

  bool operator==(const Format&) const = default;
};

/// Whether one FORMAT field stands for DATA_FORMAT and NUM_FORMAT, in descriptors and instructions.
constexpr bool has_unified_formats(Arch arch) { return vsharp::FORMAT.on(arch).exists(); }

/// Splits that field. A value that names no format gives DataFormat::Invalid.
Format split_unified_format(u32 unified);
/// Zero if there is none.
u32 unified_format(Format format);

/// Splits the seven format bits of an MTBUF instruction.
Format instruction_format(u32 field, Arch arch);

/// Where the components of one element lie, x first. Invalid and compressed formats have none.
struct ElementLayout {
  u8 bytes = 0;
  u8 components = 0;
  std::array<u8, 4> first_bit{};
  std::array<u8, 4> width{};
};

ElementLayout element_layout(DataFormat format);

inline constexpr u32 kUnifiedFourFloats = 77;
/// The unified formats from 1 to this are those of buffers.
inline constexpr u32 kLastUnifiedBufferFormat = kUnifiedFourFloats;
/// A bit for each NumberFormat that a buffer may pair with `format`.
u8 buffer_number_formats(DataFormat format);
/// Whether the format bits of an MTBUF instruction name neither a buffer format nor INVALID.
bool is_reserved_buffer_format(u32 field, Arch arch);

constexpr bool is_integer(NumberFormat format) {
  return format == NumberFormat::Uint || format == NumberFormat::Sint;
}

constexpr bool is_signed(NumberFormat format) {
  return format == NumberFormat::Snorm || format == NumberFormat::Sscaled ||
         format == NumberFormat::Sint || format == NumberFormat::SnormOgl;
}

/// A descriptor's DST_SEL field. The reserved values, 2 and 3, read as Zero.
enum class ComponentSelect : u8 { Zero = 0, One = 1, X = 4, Y, Z, W };
using Swizzle = std::array<ComponentSelect, 4>;

constexpr Swizzle kIdentitySwizzle{ComponentSelect::X, ComponentSelect::Y, ComponentSelect::Z,
                                   ComponentSelect::W};

/// The four selects in the low 12 bits of `word`.
constexpr Swizzle decode_swizzle(u32 word) {
  Swizzle swizzle{};
  for (u32 i = 0; i < 4; ++i) {
    const u32 select = bit_field(word, 3 * i, 3);
    swizzle[i] = static_cast<ComponentSelect>(select == 2 || select == 3 ? 0 : select);
  }
  return swizzle;
}

constexpr u32 encode_swizzle(const Swizzle& swizzle) {
  u32 selects = 0;
  for (u32 i = 0; i < 4; ++i) selects |= static_cast<u32>(swizzle[i]) << (3 * i);
  return selects;
}

}  // namespace relane::isa
