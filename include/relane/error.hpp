#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tl/expected.hpp>

#include "relane/export.h"

namespace relane {

enum class ErrorKind : std::uint32_t {
  InvalidInput,    ///< The bytes or the state are malformed.
  Unsupported,     ///< Well formed, but not translatable exactly.
  MissingFeature,  ///< Translatable, but not for this host.
  LimitExceeded,   ///< Past one of the stated limits on size, nesting or steps.
  Internal,        ///< A fault in relane or in the driver under it.
};

struct Error {
  ErrorKind kind = ErrorKind::InvalidInput;
  std::string message;
  /// Bytes from the start of the code, where one instruction is the cause.
  std::optional<std::uint32_t> offset;
  /// That instruction, disassembled.
  std::string instruction;
  /// The approximation that would let the shader compile, if there is one.
  std::string approximation;
  /// Which part of a program is the cause.
  std::uint32_t part = 0;
};

/// One line for a person: the cause, then the offset and instruction where there are any.
RELANE_API std::string describe(const Error& error);

template <typename T>
using Result = tl::expected<T, Error>;

}  // namespace relane
