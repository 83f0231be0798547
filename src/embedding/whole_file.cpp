#include "embedding/whole_file.hpp"

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "support/error.hpp"

namespace relane::embedding {
namespace {

#ifdef _WIN32
std::FILE* create_new(const std::filesystem::path& path) { return _wfopen(path.c_str(), L"wb"); }
bool flush_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }
#else
std::FILE* create_new(const std::filesystem::path& path) { return std::fopen(path.c_str(), "wbx"); }
bool flush_to_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }
#endif

std::error_code write_new_file(const std::filesystem::path& path, Bytes bytes) {
  std::FILE* file = create_new(path);
  if (file == nullptr) return {errno, std::generic_category()};
  const bool written = (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file) == 1) &&
                       std::fflush(file) == 0 && flush_to_disk(file);
  const int cause = written ? 0 : errno;
  return {std::fclose(file) == 0 ? cause : errno, std::generic_category()};
}

tl::unexpected<Error> file_error(std::string_view verb, const std::filesystem::path& path,
                                 std::error_code cause) {
  const std::u8string name = path.u8string();
  return fail(ErrorKind::InvalidInput, "can't {} {}: {}", verb,
              as_text(std::as_bytes(std::span(name))), cause.message());
}

}  // namespace

Result<std::vector<std::byte>> read_whole_file(const std::filesystem::path& path) {
  std::error_code cause;
  const std::uintmax_t size = std::filesystem::file_size(path, cause);
  if (cause) return file_error("read", path, cause);
  std::vector<std::byte> bytes(size);
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    return file_error("read", path, {errno, std::generic_category()});
  }
  return bytes;
}

Result<void> replace_file(const std::filesystem::path& path, Bytes bytes) {
  // The clock and a stack address tell apart the processes and threads that might save at once.
  std::filesystem::path partial = path;
  partial +=
      fmt::format(".{:x}-{:x}.partial", std::chrono::steady_clock::now().time_since_epoch().count(),
                  reinterpret_cast<std::uintptr_t>(&partial));
  std::error_code cause = write_new_file(partial, bytes);
  if (!cause) std::filesystem::rename(partial, path, cause);
  if (!cause) return {};
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  return file_error("write", path, cause);
}

}  // namespace relane::embedding
