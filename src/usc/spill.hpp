#pragma once

#include "usc/code.hpp"

namespace relane::usc {

struct Spilled {
  Code code;
  /// For each instance.
  u32 bytes = 0;
  u32 stores = 0;
  u32 loads = 0;
};

/// Keeps ranges in memory until no statement needs more than `room` registers, or all are there.
/// Each is stored after every write and loaded before every read; a constant is made again instead.
/// `state` is the number of the first shared register of the Content::Spill placement.
Result<Spilled> spill(const Code& code, u32 room, u32 state);

}  // namespace relane::usc
