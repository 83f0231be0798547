// A Vulkan driver that stands in for an AMD GPU. RADV's null device answers queries, compiles
// pipelines and writes descriptors. It cannot make images or run commands, so those entry points
// are replaced, and the interpreter runs the machine code.
//
// It serves relane's runner, from one thread. A command that it lacks loses the device.
#pragma once

#include <vulkan/vulkan_core.h>

#include <map>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "relane/shader.hpp"
#include "support/error.hpp"

namespace relane::radv {

/// Replacements for RADV's entry points, by name.
using EntryPoints = std::map<std::string_view, PFN_vkVoidFunction>;

/// RADV's own entry point.
PFN_vkVoidFunction find_original(const char* name);

#define RADV_ORIGINAL(name) reinterpret_cast<PFN_##name>(find_original(#name))
/// An item of `EntryPoints`. The compiler checks the function's type.
#define RADV_REPLACE(name, ...) \
  {#name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##name>(__VA_ARGS__))}

/// The generation that RADV compiles for.
Arch arch();
/// RADV lays out its own descriptors and addresses differently for those GPUs.
bool is_navi();

/// Ends a command. The submission then reports a lost device.
template <typename... Args>
[[noreturn]] void lose_device(fmt::format_string<Args...> format, Args&&... args) {
  throw std::runtime_error(fmt::format(format, std::forward<Args>(args)...));
}

inline void lose_device_unless(const Result<void>& result) {
  if (!result) lose_device("{}", describe(result.error()));
}

}  // namespace relane::radv
