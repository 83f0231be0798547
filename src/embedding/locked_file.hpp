// The few things that replacing a file needs and standard C++ lacks, for Windows and for POSIX.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace relane::embedding {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Creates a file that is the caller's alone until it is closed, though it may be renamed. Waits
/// for whoever has one by that name, and removes one that its owner left behind. It takes the
/// permissions of `model`, if there is such a file.
File create_locked_file(const std::filesystem::path& path, const std::filesystem::path& model,
                        std::error_code& cause);

bool flush_to_disk(std::FILE* file);

}  // namespace relane::embedding
