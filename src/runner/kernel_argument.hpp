#pragma once

#include <filesystem>
#include <string_view>

#include "runner/files.hpp"

namespace relane::runner {

/// What the user passes for one of a kernel's explicit arguments.
struct KernelArgument {
  enum class Kind { Value, Buffer, Local };

  Kind kind = Kind::Value;
  /// The value, or the buffer's first contents.
  ByteVector bytes;
  u32 local_bytes = 0;
  /// Where a buffer is written after the run, if anywhere.
  std::filesystem::path save;
};

/// Reads `in:PATH`, `out:PATH:BYTES`, `inout:PATH:OUTPATH`, `local:BYTES`, `bytes:HEX` or
/// `TYPE:VALUE`. Throws a Failure for a file that cannot be read, and std::invalid_argument for
/// text of any other form.
KernelArgument parse_kernel_argument(std::string_view spec);

}  // namespace relane::runner
