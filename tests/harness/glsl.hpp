#pragma once

#include <string_view>
#include <vector>

#include "support/bits.hpp"

namespace relane::test {

/// glslang's SPIR-V for Vulkan 1.0. `stage` is "vert", "frag" or "comp". An error fails the test.
std::vector<u32> compile_glsl(std::string_view stage, std::string_view text);

}  // namespace relane::test
