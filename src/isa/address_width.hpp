#pragma once

#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

inline constexpr u32 kMostAddressBits = 48;

/// How many bits a GPU address has. Higher ones are ignored, in pointers and in descriptors, where
/// a PS4 keeps the memory type.
constexpr u32 address_bits(Arch arch) {
  return arch == Arch::Ps4 || arch == Arch::Ps4Pro ? 40 : kMostAddressBits;
}

constexpr u64 address_mask(Arch arch) { return (u64{1} << address_bits(arch)) - 1; }

}  // namespace relane::isa
