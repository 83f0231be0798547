// The decoder's inverse, for one instruction of each opcode.
#include "runner/opcode_samples.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "isa/opcode_numbers.hpp"

namespace relane::runner {
namespace {

using isa::Encoding;
using Words = std::vector<u32>;

constexpr u32 kNop = 0xbf80'0000;
constexpr u32 kEndProgram = 0xbf81'0000;
constexpr u32 kSampleDst = 16;
constexpr u32 kV0 = 256;

/// No one set of operands suits every opcode of an encoding, so there are a few to try.
struct Variant {
  u32 immediate;
  u32 first_source;
  u32 channels;
};

// The immediates are: nothing, MODE's rounding field, and the request that every NGG shader makes.
constexpr std::array<Variant, 3> kVariants{{{0, kV0, 0x1}, {0x1801, 0, 0x3}, {9, kV0, 0xf}}};

Words encode_sample(Encoding encoding, u32 number, Arch arch, const Variant& variant) {
  const bool gfx10 = isa::traits_of(arch).generation == isa::Generation::Gfx10;
  constexpr u32 kNoOffset = 0x80U << 24;
  constexpr u32 kNull = 125;
  const u32 source = variant.first_source;
  const auto flat = [&](u32 segment) {
    return Words{0xdc00'0000 | number << 18 | segment << 14, gfx10 ? kNull << 16 : 0};
  };
  switch (encoding) {
    case Encoding::Sop2: return {0x8000'0000 | number << 23 | kSampleDst << 16 | 2 << 8};
    case Encoding::Sopk: return {0xb000'0000 | number << 23 | kSampleDst << 16 | variant.immediate};
    case Encoding::Sop1: return {0xbe80'0000 | kSampleDst << 16 | number << 8};
    case Encoding::Sopc: return {0xbf00'0000 | number << 16 | 2 << 8};
    case Encoding::Sopp: return {kNop | number << 16 | variant.immediate};
    case Encoding::Smem:
      if (gfx10) return {0xf400'0000 | number << 18 | kSampleDst << 6, kNull << 25};
      return {0xc000'0100 | number << 22 | kSampleDst << 15};
    case Encoding::Vop2: return {number << 25 | kSampleDst << 17 | source};
    case Encoding::Vop1: return {0x7e00'0000 | kSampleDst << 17 | number << 9 | source};
    case Encoding::Vopc: return {0x7c00'0000 | number << 17 | source};
    case Encoding::Vop3:
      if (gfx10) return {0xd400'0000 | number << 16 | kSampleDst, source};
      return {0xd000'0000 | (number & 0x1ff) << 17 | number >> 9 << 16 | kSampleDst, source};
    case Encoding::Vop3p: return {0xcc00'0000 | number << 16 | kSampleDst, source};
    case Encoding::Vintrp: return {0xc800'0000 | kSampleDst << 18 | number << 16};
    case Encoding::Ds: return {0xd800'0000 | number << 18, kSampleDst << 24};
    case Encoding::Mubuf: return {0xe000'0000 | number << 18, kNoOffset};
    case Encoding::Mtbuf: {
      const u32 one_dword = gfx10 ? 20 : 0x44;
      return {0xe800'0000 | one_dword << 19 | (number & 7) << 16, kNoOffset | number >> 3 << 21};
    }
    case Encoding::Mimg: {
      const u32 two_dimensions = gfx10 ? 1 << 3 : 0;
      return {0xf000'0000 | (number & 0x7f) << 18 | variant.channels << 8 | two_dimensions |
                  number >> 7,
              2 << 21 | kSampleDst << 8};
    }
    case Encoding::Flat: return flat(0);
    case Encoding::Scratch: return flat(1);
    case Encoding::Global: return flat(2);
    case Encoding::Exp: return {0xf800'180f, 0};
  }
  return {};
}

/// The sample, with a target in s[0:1] if it jumps there, and a word that can be its literal.
Words program_around(const isa::OpcodeInfo& info, const Words& sample) {
  constexpr std::array<u32, 3> kPointPastSample{0xbe80'1f00, 0x8000'8c00, 0x8201'8001};
  Words program;
  if (info.flow == isa::Flow::Jump || info.flow == isa::Flow::Call) {
    program.assign(kPointPastSample.begin(), kPointPastSample.end());
  }
  program.insert(program.end(), sample.begin(), sample.end());
  program.insert(program.end(), {kNop, kEndProgram});
  return program;
}

}  // namespace

std::vector<Words> sample_programs(isa::Opcode opcode, Arch arch) {
  const Encoding encoding = isa::shortest_encoding(opcode, arch);
  const auto numbers = std::span(isa::number_table(arch)).subspan(isa::start_in_table(encoding));
  const auto number = static_cast<u32>(std::ranges::find(numbers, opcode) - numbers.begin());

  std::vector<Words> programs;
  for (const Variant& variant : kVariants) {
    programs.push_back(
        program_around(isa::info_of(opcode), encode_sample(encoding, number, arch, variant)));
  }
  return programs;
}

}  // namespace relane::runner
