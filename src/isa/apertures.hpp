#pragma once

#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

/// A flat address whose high dword is one of these reaches LDS or the lane's private memory, at the
/// offset in its low dword. They lie outside the 48 bits of memory.
struct Apertures {
  u32 shared = 0x0001'0000;
  u32 scratch = 0x0002'0000;

  /// The SH_MEM_BASES register, which holds the top 16 bits of each.
  constexpr u32 memory_bases() const { return shared | scratch >> 16; }
};

/// The driver chooses them, and a PS5's shaders may have its values built in.
constexpr Apertures apertures_of(Arch arch) {
  return arch == Arch::Ps5 ? Apertures{0x8000'0000, 0x7000'0000} : Apertures{};
}

}  // namespace relane::isa
