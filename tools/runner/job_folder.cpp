#include "runner/job_folder.hpp"

#include <algorithm>
#include <utility>

#include "runner/failure.hpp"

namespace relane::runner {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_untrusted(const std::string& name, std::string_view why) {
  refuse("\"{}\" {}; pass --trust-paths if you trust this job", name, why);
}

}  // namespace

JobFolder::JobFolder(fs::path folder, JobPaths paths) : folder_(std::move(folder)), paths_(paths) {
  std::error_code cause;
  real_folder_ = fs::canonical(folder_.empty() ? "." : folder_, cause);
  if (cause) refuse("cannot read {}: {}", folder_.string(), cause.message());
}

void JobFolder::check_inside(const fs::path& path, const std::string& name) const {
  std::error_code cause;
  fs::path real = embedding::real_path(path, cause);
  // Such a path can't be opened either. Where it points only decides which error is given.
  if (cause) real = (real_folder_ / name).lexically_normal();
  if (std::mismatch(real_folder_.begin(), real_folder_.end(), real.begin(), real.end()).first !=
      real_folder_.end()) {
    refuse_untrusted(name, "is outside the job's folder");
  }
  if (cause && cause != std::errc::no_such_file_or_directory) {
    refuse("cannot follow {}: {}", path.string(), cause.message());
  }
}

fs::path JobFolder::locate(const std::string& name) const {
  if (name.empty() || name.find('\0') != std::string::npos) refuse("expected a file name");
  const fs::path given = name;
  fs::path path = folder_ / given;
  if (paths_ == JobPaths::Trusted) return path;

  std::error_code missing;
  fs::file_status status = fs::symlink_status(path, missing);
  // Following a path is slow, and a bare name that is no link can't lead anywhere else.
  if (given.has_parent_path() || given.has_root_path() || name == ".." || fs::is_symlink(status)) {
    check_inside(path, name);
    status = fs::status(path, missing);
  }
  if (fs::is_directory(status)) refuse("\"{}\" is a folder", name);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    refuse_untrusted(name, "is a pipe, a device or a socket");
  }
  return path;
}

JobFolder::InputFile& JobFolder::input(const std::string& name) {
  if (const auto known = inputs_.find(name); known != inputs_.end()) return known->second;
  const fs::path path = locate(name);
  std::error_code unknown;
  const u64 size = fs::file_size(path, unknown);
  return inputs_[name] = {.path = path.string(), .size = unknown ? 0 : size};
}

ByteVector JobFolder::read(const std::string& name, u64 most) {
  constexpr size_t kMostKeptBytes = 1024;
  InputFile& file = input(name);
  if (!file.kept.empty() && file.kept.size() <= most) return file.kept;
  ByteVector bytes = read_file(file.path, most);
  if (bytes.size() <= kMostKeptBytes) file.kept = bytes;
  return bytes;
}

std::vector<fs::path> JobFolder::files_read() const {
  std::vector<fs::path> paths;
  paths.reserve(inputs_.size());
  for (const auto& each : inputs_) paths.emplace_back(each.second.path);
  return paths;
}

}  // namespace relane::runner
