#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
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
  /// Zero for a file that has no size to ask for.
  u64 size_of(const std::string& name) { return input(name).size; }
  ByteVector read(const std::string& name, u64 most);
  std::vector<std::filesystem::path> files_read() const;

 private:
  /// Any number of ranges may name one file, so it is looked up once, and kept if it is small.
  struct InputFile {
    std::string path;
    u64 size = 0;
    ByteVector kept;
  };

  InputFile& input(const std::string& name);
  void check_inside(const std::filesystem::path& path, const std::string& name) const;

  std::filesystem::path folder_;
  std::filesystem::path real_folder_;
  JobPaths paths_;
  std::unordered_map<std::string, InputFile> inputs_;
};

}  // namespace relane::runner
