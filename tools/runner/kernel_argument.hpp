#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "runner/files.hpp"
#include "runner/png.hpp"

namespace relane::runner {

/// What the user passes for one of a kernel's explicit arguments.
struct KernelArgument {
  enum class Kind { Value, Buffer, Local };

  Kind kind = Kind::Value;
  /// The value, or the buffer's first contents.
  ByteVector bytes;
  u32 local_bytes = 0;
  /// Where a buffer's first contents came from, if anywhere.
  std::filesystem::path file;
  /// Where a buffer is written after the run, if anywhere.
  std::filesystem::path save;
  /// Present if the buffer holds an image's texels.
  std::optional<Picture> image;
};

/// Reads `in:PATH`, `out:PATH:BYTES`, `inout:PATH:OUTPATH`, `local:BYTES`, `bytes:HEX`,
/// `TYPE:VALUE`, `sampler:OPTIONS`, or `image:WIDTHxHEIGHT:FORMAT:` before a buffer. Throws a
/// Failure for a file that cannot be read, and std::invalid_argument for text of any other form.
KernelArgument parse_kernel_argument(std::string_view spec);

}  // namespace relane::runner
