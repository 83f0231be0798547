#pragma once

#include <vector>

#include "isa/launch/launch.hpp"
#include "lift/flow/code_map.hpp"

namespace relane::front {

struct FoundCode {
  /// As much as the shader's flow depends on.
  std::vector<std::byte> bytes;
  std::vector<lift::CalledCode> called;
  /// A bit for each attribute that it interpolates.
  u64 attributes = 0;
  /// It has a jump that is no call.
  bool jumps = false;
};

/// Reads the code at `address` as far as it goes. The code of `shader` is not read.
Result<void> find_code(u64 address, Shader shader, const isa::Launch& launch,
                       const GuestMemory& memory, FoundCode& found);

}  // namespace relane::front
