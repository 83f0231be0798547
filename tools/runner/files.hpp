#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "embedding/whole_file.hpp"
#include "support/bytes.hpp"
#include "support/job_limit.hpp"

namespace relane::runner {

using ByteVector = std::vector<std::byte>;

/// The most that a file of code may hold, in any container.
inline constexpr u64 kMaxCodeFileBytes = 256U << 20;

/// A file of more than `most` bytes is refused before it is read, and a pipe once it has given
/// more.
ByteVector read_file(const std::filesystem::path& path, u64 most = kMaxJobBytes);

/// Files that appear together or not at all: only `commit` replaces what was there. None may
/// replace an input or another.
class OutputFiles {
 public:
  explicit OutputFiles(std::span<const std::filesystem::path> inputs = {}) { protect(inputs); }

  /// Adds to the inputs.
  void protect(std::span<const std::filesystem::path> inputs);
  void add(const std::filesystem::path& path, Bytes bytes);
  void add(const std::filesystem::path& path, std::string_view text);
  void commit();

 private:
  bool is_input(const std::filesystem::path& real);

  /// Most outputs are new files, so an input's links are followed only once one is not.
  std::set<std::filesystem::path> named_inputs_;
  std::set<std::filesystem::path> real_inputs_;
  std::set<std::filesystem::path> real_outputs_;
  std::vector<embedding::Replacement> pending_;
};

/// Replaces one file, or leaves it as it was.
template <typename Contents>
void write_file(const std::filesystem::path& path, const Contents& contents) {
  OutputFiles files;
  files.add(path, contents);
  files.commit();
}

}  // namespace relane::runner
