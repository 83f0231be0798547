#pragma once

#include "support/bits.hpp"

namespace relane::isa {

/// A flat address whose high dword is one of these reaches LDS or the lane's private memory, at the
/// offset in its low dword. The driver chooses them; these lie outside the 48 bits of memory.
constexpr u32 kSharedAperture = 0x0001'0000;
constexpr u32 kPrivateAperture = 0x0002'0000;

/// The SH_MEM_BASES register, which holds the top 16 bits of each.
constexpr u32 kMemoryBases = kSharedAperture | (kPrivateAperture >> 16);

}  // namespace relane::isa
