#pragma once

#include <cstdint>

namespace relane {

/// A pipeline register, by its dword address in AMD's register space. Any address may be passed;
/// those that do not change a shader's meaning are ignored.
enum class Register : std::uint32_t {
  ComputePgmRsrc1 = 0x2e12,
  ComputePgmRsrc2 = 0x2e13,
};

struct RegisterValue {
  Register address{};
  std::uint32_t value = 0;
};

}  // namespace relane
