#pragma once

#include <fmt/core.h>

#include <utility>

#include "relane/error.hpp"

namespace relane {

/// `return fail(ErrorKind::InvalidInput, "no kernel named {}", name);` in a function that returns a
/// Result.
template <typename... Args>
tl::unexpected<Error> fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected<Error>(
      Error{.kind = kind, .message = fmt::format(format, std::forward<Args>(args)...)});
}

/// Hands a failed Result's error on to the caller.
template <typename T>
tl::unexpected<Error> pass_on(const Result<T>& failed) {
  return tl::unexpected<Error>(failed.error());
}

}  // namespace relane
