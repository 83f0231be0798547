#pragma once

#include "runner/vulkan/device.hpp"

namespace relane::test {

/// The device that all tests of a program share. It has the validation layers, which also check
/// each module, unless RELANE_NO_VALIDATION is set.
runner::vulkan::Device& device();

}  // namespace relane::test
