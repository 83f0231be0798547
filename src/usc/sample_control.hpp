// What one `smp` does, and which words it takes and gives.
#pragma once

#include <bit>

#include "usc/isa.hpp"

namespace relane::usc {

/// Of an image's state, and of a sampler's.
inline constexpr u32 kStateWords = 4;

enum class LodMode : u32 { Implicit, Bias, Explicit, Gradients };

enum class SampleOutput : u32 {
  Filtered,
  /// The four texels of a bilinear footprint, each with all its channels. Texel (x, y) is number
  /// 2x + y.
  Texels,
  /// How the filter would weigh them: a word for each `Weight`.
  Weights,
};

/// Each is a byte, as a float from 0 to 1. The fractions count 256ths, and the level before
/// clamping is 128 too high.
enum Weight : u8 {
  kFractionU,
  kFractionV,
  kFractionW,
  kClampedLevel,
  kUnclampedLevel,
  kClampedLevelFraction,
  kUnclampedLevelFraction,
  kWeightCount,
};
inline constexpr u32 kUnclampedLevelBias = 128;

enum SampleOption : u8 {
  /// The data has an address, which replaces the image's. Arrays work this way.
  kOverridesAddress = 1 << 0,
  /// The data has a word of offsets and a sample's number, of which these two are heeded.
  kHasOffsets = 1 << 1,
  kHasSampleNumber = 1 << 2,
  kCountsTexels = 1 << 3,
  kProjects = 1 << 4,
  /// The data has a bias or a level.
  kHasLod = 1 << 5,
};

struct LookupField {
  u32 first;
  u32 width;
};
inline constexpr std::array<LookupField, 3> kOffsetFields{{{0, 6}, {6, 6}, {12, 4}}};
inline constexpr LookupField kSampleNumberField{16, 3};

/// What a TextureRead or a TextureWrite keeps in its `imm`.
///
/// The data is the coordinates; a bias, a level, or each axis's two gradients; the address; the
/// word of offsets; and four words to write.
struct SampleControl {
  u32 dimensions : 2 = 2;
  u32 channels : 3 = 4;
  LodMode lod : 2 = LodMode::Implicit;
  SampleOutput output : 2 = SampleOutput::Filtered;
  u32 options : 6 = 0;
  /// Texels are floats, whatever they are stored as.
  u32 normalises : 1 = 0;
  u32 writes : 16 = 0;

  u32 pack() const { return std::bit_cast<u32>(*this); }
  static SampleControl unpack(u32 imm) { return std::bit_cast<SampleControl>(imm); }

  static SampleControl of(const Operation& sample) {
    return SampleControl{
        sample.get(Field::Dimensions),       sample.get(Field::LastChannel) + 1,
        sample.get<LodMode>(Field::LodMode), sample.get<SampleOutput>(Field::SampleOutput),
        sample.get(Field::SampleOptions),    sample.get(Field::Normalises),
        sample.get(Field::WritesTexel)};
  }
  Operation operation() const {
    return {Opcode::Sample,
            {{Field::Dimensions, dimensions},
             {Field::LastChannel, channels - 1},
             {Field::LodMode, lod},
             {Field::SampleOutput, output},
             {Field::SampleOptions, options},
             {Field::Normalises, normalises},
             {Field::WritesTexel, writes}}};
  }

  bool has(u32 any_option) const { return (options & any_option) != 0; }

  u32 data_words() const {
    return dimensions + (has(kProjects) ? 1 : 0) + (has(kHasLod) ? 1 : 0) +
           (lod == LodMode::Gradients ? 2 * dimensions : 0) + (has(kOverridesAddress) ? 2 : 0) +
           (has(kHasOffsets | kHasSampleNumber) ? 1 : 0) + (writes != 0 ? 4 : 0);
  }
  u32 result_words() const {
    if (writes != 0) return 0;
    if (output == SampleOutput::Filtered) return channels;
    return output == SampleOutput::Texels ? 4 * channels : u32{kWeightCount};
  }
};

}  // namespace relane::usc
