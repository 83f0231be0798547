#include "runner/files.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "runner/failure.hpp"

namespace relane::runner {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void refuse_access(std::string_view verb, const fs::path& path) {
  const std::string cause = std::generic_category().message(errno);
  refuse("cannot {} {}: {}", verb, path.string(), cause);
}

void write_whole(const fs::path& path, const fs::path& known_as, Bytes bytes) {
  const File file(std::fopen(path.string().c_str(), "wb"));
  const bool written = file && (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(),
                                                             file.get()) == bytes.size());
  if (!written || std::fflush(file.get()) != 0) refuse_access("write", known_as);
}

}  // namespace

ByteVector read_file(const fs::path& path) {
  const File file(std::fopen(path.string().c_str(), "rb"));
  if (!file) refuse_access("read", path);
  // A pipe has no size to ask for, so read until the end comes.
  ByteVector bytes;
  for (size_t filled = 0; filled == bytes.size();) {
    if (filled > kMaxJobBytes) {
      give_up(ErrorKind::LimitExceeded, "{} is larger than the limit of {} MiB", path.string(),
              kMaxJobBytes >> 20);
    }
    bytes.resize(std::min<u64>(2 * filled + 16384, kMaxJobBytes + 1));
    filled += std::fread(bytes.data() + filled, 1, bytes.size() - filled, file.get());
    if (std::ferror(file.get()) != 0) refuse_access("read", path);
    if (std::feof(file.get()) != 0) {
      bytes.resize(filled);
      break;
    }
  }
  return bytes;
}

OutputFiles::~OutputFiles() {
  std::error_code ignored;
  for (const Pending& file : pending_) fs::remove(file.temporary, ignored);
}

void OutputFiles::add(const fs::path& path, Bytes bytes) {
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  // A device or a pipe must be written to, not replaced.
  if (fs::exists(status) && !fs::is_regular_file(status)) return write_whole(path, path, bytes);

  const fs::path destination = fs::exists(status) ? fs::canonical(path) : path;
  fs::path temporary = destination;
  temporary += fmt::format(".{:08x}.tmp", std::random_device()());
  pending_.push_back({temporary, destination});
  write_whole(temporary, path, bytes);
}

void OutputFiles::add(const fs::path& path, std::string_view text) { add(path, bytes_of(text)); }

void OutputFiles::commit() {
  for (const Pending& file : pending_) {
    std::error_code error;
    fs::rename(file.temporary, file.destination, error);
    if (error) refuse("cannot write {}: {}", file.destination.string(), error.message());
  }
  pending_.clear();
}

}  // namespace relane::runner
