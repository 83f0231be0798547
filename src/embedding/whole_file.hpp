#pragma once

#include <filesystem>
#include <vector>

#include "relane/error.hpp"
#include "support/bytes.hpp"

namespace relane::embedding {

Result<std::vector<std::byte>> read_whole_file(const std::filesystem::path& path);

/// Writes beside the file, flushes to disk, then renames: however the process or the machine
/// stops, the file holds either its old bytes or all of the new ones.
Result<void> replace_file(const std::filesystem::path& path, Bytes bytes);

}  // namespace relane::embedding
