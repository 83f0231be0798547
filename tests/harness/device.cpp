#include "harness/device.hpp"

#include <cstdlib>

namespace relane::test {

runner::vulkan::Device& device() {
  // Never destroyed: at exit, the layers' own statics may already be gone.
  static auto* const shared =
      new runner::vulkan::Device({.validate = std::getenv("RELANE_NO_VALIDATION") == nullptr});
  return *shared;
}

}  // namespace relane::test
