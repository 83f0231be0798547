#pragma once

#include <stdexcept>
#include <type_traits>
#include <utility>

#include "support/error.hpp"

namespace relane::runner {

/// Unlike the library, the runner throws: nearly every Vulkan call and job-file field can fail, and
/// the answer is always to give up the job. Its entry points turn that into a Result.
class Failure : public std::runtime_error {
 public:
  explicit Failure(Error error) : std::runtime_error(describe(error)), error_(std::move(error)) {}
  const Error& error() const { return error_; }

 private:
  Error error_;
};

template <typename... Args>
[[noreturn]] void give_up(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
  throw Failure(fail(kind, format, std::forward<Args>(args)...).value());
}

/// Gives up on malformed input.
template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  give_up(ErrorKind::InvalidInput, format, std::forward<Args>(args)...);
}

/// The value of a Result, or its error thrown.
template <typename T>
T must(Result<T> result) {
  if (!result) throw Failure(std::move(result).error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

/// What `work` returns, or the Failure that it throws.
template <typename Work>
auto catching(Work&& work) -> Result<decltype(work())> {
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return {};
    } else {
      return work();
    }
  } catch (const Failure& failure) {
    return tl::unexpected<Error>(failure.error());
  } catch (const std::bad_alloc&) {
    return fail(ErrorKind::LimitExceeded, "out of memory");
  }
}

}  // namespace relane::runner
