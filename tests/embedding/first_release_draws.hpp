// The draws whose keys 0.1.0 saved in version1_keys.cache, with a host that aligns to 64. Both
// shaders are for gfx1030.
//
// Shader 1 has four V#s. It makes a raw load of four dwords, an indexed formatted load, a scalar
// load and a raw store. Shader 2 samples a T# with an S#, and stores through a V#.
#pragma once

#include <array>
#include <cstdint>

namespace relane::test {

struct FirstReleaseDraw {
  std::uint64_t shader;
  std::array<std::uint32_t, 16> user_data;
};

inline constexpr std::array<FirstReleaseDraw, 7> kFirstReleaseDraws{{
    // Plain.
    {1,
     {0x1000, 0, 256, 0x31016fac, 0x2000, 16 << 16, 8, 0x1104dfac,  //
      0x3000, 0, 64, 0x31016fac, 0x4000, 0, 256, 0x31016fac}},
    // Bases off the alignment, and another format.
    {1,
     {0x1010, 0, 256, 0x31016fac, 0x2004, 4 << 16, 8, 0x11038fac,  //
      0x3010, 0, 64, 0x31016fac, 0x4004, 0, 256, 0x31016fac}},
    // A size that splits the wide load, and a store that overlaps it.
    {1,
     {0x1000, 0, 260, 0x31016fac, 0x2000, 16 << 16, 8, 0x0104dfac,  //
      0x3000, 0, 64, 0x31016fac, 0x1040, 0, 256, 0x31016fac}},
    // Null descriptors, and a store with no bounds.
    {1, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x4000, 0, 1, 0x21016fac}},
    // 8_8_8_8_UNORM, then 8_8_8_8_UINT, then no image.
    {2,
     {0x100, 56 << 20, 0x8000c000, 0x90000fac, 0, 0, 0, 0,  //
      0, 0, 0, 0, 0x4000, 0, 256, 0x31016fac}},
    {2,
     {0x100, 60 << 20, 0x8000c000, 0x90000fac, 0, 0, 0, 0,  //
      0, 0, 0, 0, 0x4000, 0, 256, 0x31016fac}},
    {2, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x4000, 0, 256, 0x31016fac}},
}};

}  // namespace relane::test
