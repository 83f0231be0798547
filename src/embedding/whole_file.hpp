#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "embedding/locked_file.hpp"
#include "relane/error.hpp"
#include "support/bytes.hpp"

namespace relane::embedding {

/// At most `most` bytes from the start of a regular file.
Result<std::vector<std::byte>> read_file_start(const std::filesystem::path& path, u64 most);

/// The absolute path, free of links, of the file that opening `path` would read or create.
std::filesystem::path real_path(std::filesystem::path path, std::error_code& cause);

/// A file's next contents, written beside it and then renamed: however the process stops, the file
/// holds either its old bytes or all of the new ones. It keeps its mode, and a link stays a link.
class Replacement {
 public:
  enum class Kind {
    /// One at a time for each file, in all processes, from `begin` to `commit`. It is flushed to
    /// disk, and clears away what a killed one left.
    Exclusive,
    /// Holds nothing open once it is written, so that any number can wait to be committed.
    Batched,
  };

  static tl::expected<Replacement, std::error_code> begin(const std::filesystem::path& path,
                                                          Kind kind);
  Replacement(Replacement&& other) noexcept;
  Replacement& operator=(Replacement&&) = delete;
  /// Without a commit, leaves the file as it was.
  ~Replacement();

  const std::filesystem::path& destination() const { return destination_; }
  /// Call each once, in this order.
  std::error_code write(Bytes bytes);
  std::error_code commit();

 private:
  Replacement() = default;

  Kind kind_ = Kind::Exclusive;
  std::filesystem::path destination_;
  std::filesystem::path partial_;
  File file_;
};

/// Replaces a file with what `contents` returns. No other process replaces it meanwhile, so that
/// may read it. `contents` is given the file's real path.
Result<void> update_file(
    const std::filesystem::path& path,
    const std::function<Result<Bytes>(const std::filesystem::path&)>& contents);
Result<void> replace_file(const std::filesystem::path& path, Bytes bytes);

}  // namespace relane::embedding
