#pragma once

#include "relane/error.hpp"
#include "runner/vulkan/device.hpp"

namespace relane::test {

/// The device that all tests of a program share. It has the validation layers, which also check
/// each module, unless RELANE_NO_VALIDATION is set.
runner::vulkan::Device& device();

/// Whether a test may go on without this result: the device lacks a feature, and
/// RELANE_COUNT_REFUSALS is set. If so, this prints a line for scripts/conformance to count.
bool is_excused(const Error& error);

template <typename T>
bool is_excused(const Result<T>& result) {
  return !result && is_excused(result.error());
}

}  // namespace relane::test
