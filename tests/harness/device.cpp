#include "harness/device.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace relane::test {

runner::vulkan::Device& device() {
  // Never destroyed: at exit, the layers' own statics may already be gone.
  static auto* const shared =
      new runner::vulkan::Device({.validate = std::getenv("RELANE_NO_VALIDATION") == nullptr});
  return *shared;
}

bool is_excused(const Error& error) {
  if (error.kind != ErrorKind::MissingFeature || std::getenv("RELANE_COUNT_REFUSALS") == nullptr) {
    return false;
  }
  fmt::print("[ REFUSED  ] {}\n", error.message);
  return true;
}

}  // namespace relane::test
