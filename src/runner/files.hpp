#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"
#include "support/job_limit.hpp"

namespace relane::runner {

using ByteVector = std::vector<std::byte>;

ByteVector read_file(const std::filesystem::path& path);

/// Files that appear together or not at all. Each is written beside its destination, and only
/// `commit` replaces what was there.
class OutputFiles {
 public:
  OutputFiles() = default;
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;
  ~OutputFiles();

  void add(const std::filesystem::path& path, Bytes bytes);
  void add(const std::filesystem::path& path, std::string_view text);
  void commit();

 private:
  struct Pending {
    std::filesystem::path temporary;
    std::filesystem::path destination;
  };
  std::vector<Pending> pending_;
};

/// Replaces one file, or leaves it as it was.
template <typename Contents>
void write_file(const std::filesystem::path& path, const Contents& contents) {
  OutputFiles files;
  files.add(path, contents);
  files.commit();
}

}  // namespace relane::runner
