#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/files.hpp"

namespace relane::runner {

enum class JobPaths { Confined, Trusted };

/// The only way from a name in a job file to a file. A job may come from anyone, so unless its
/// paths are trusted it reaches only the regular files within its folder.
class JobFolder {
 public:
  JobFolder(std::filesystem::path folder, JobPaths paths);

  /// Throws a Failure for a name that is out of bounds.
  std::filesystem::path locate(const std::string& name) const;
  ByteVector read(const std::string& name, u64 most);
  const std::vector<std::filesystem::path>& files_read() const { return files_read_; }

 private:
  void check_inside(const std::filesystem::path& path, const std::string& name) const;

  std::filesystem::path folder_;
  std::filesystem::path real_folder_;
  JobPaths paths_;
  std::vector<std::filesystem::path> files_read_;
};

}  // namespace relane::runner
