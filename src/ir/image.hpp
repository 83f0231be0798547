#pragma once

#include <bit>

#include "support/bits.hpp"

namespace relane::ir {

/// Numbered as SPIR-V's Dim.
enum class ImageDim : u32 { D1, D2, D3, Cube };

enum class TexelType : u32 { Float, Unsigned, Signed, Unsigned64 };

/// What an Image keeps in its `imm`.
struct ImageShape {
  ImageDim dim : 2 = ImageDim::D2;
  u32 arrayed : 1 = 0;
  u32 multisampled : 1 = 0;
  u32 depth : 1 = 0;
  u32 storage : 1 = 0;
  u32 coherent : 1 = 0;
  TexelType texel : 2 = TexelType::Float;
  /// A storage image's SPIR-V ImageFormat.
  u32 format : 23 = 0;

  u32 pack() const { return std::bit_cast<u32>(*this); }
  static ImageShape unpack(u32 imm) { return std::bit_cast<ImageShape>(imm); }

  /// How many components its size has.
  u32 size_components() const {
    return (dim == ImageDim::Cube ? 2 : static_cast<u32>(dim) + 1) + arrayed;
  }
};

enum class LodMode : u32 { Implicit, Bias, Explicit, Gradients };

/// What a sample or a gather keeps in its `imm`.
struct SampleMode {
  LodMode lod : 2 = LodMode::Implicit;
  u32 compares : 1 = 0;
  u32 clamps_lod : 1 = 0;
  /// For a gather.
  u32 component : 4 = 0;
  /// A signed 6-bit offset in the low bits of each axis's byte.
  u32 offsets : 24 = 0;

  u32 pack() const { return std::bit_cast<u32>(*this); }
  static SampleMode unpack(u32 imm) { return std::bit_cast<SampleMode>(imm); }

  i32 offset(u32 axis) const { return sign_extend(bit_field(offsets, 8 * axis, 6), 6); }

  /// Whether each offset is from -8 to 7, which is all that every host takes.
  static bool takes_offsets(u32 packed) {
    return (((packed & 0x3f3f3f) + 0x080808) & 0x303030) == 0;
  }
};

/// What the guest's four cube instructions make of a direction.
enum class CubePart : u8 { Across, Down, Major, Face };

}  // namespace relane::ir
