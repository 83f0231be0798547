#include "runner/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "runner/failure.hpp"

namespace relane::runner {
namespace {

namespace fs = std::filesystem;
using embedding::File;
using embedding::Replacement;

[[noreturn]] void refuse_access(std::string_view verb, const fs::path& path) {
  const std::string cause = std::generic_category().message(errno);
  refuse("cannot {} {}: {}", verb, path.string(), cause);
}

[[noreturn]] void refuse_size(const fs::path& path, u64 most) {
  give_up(
      ErrorKind::LimitExceeded, "{} is larger than the limit of {}", path.string(),
      most % (1 << 20) == 0 ? fmt::format("{} MiB", most >> 20) : fmt::format("{} bytes", most));
}

void check_written(const fs::path& path, std::error_code cause) {
  if (cause) refuse("cannot write {}: {}", path.string(), cause.message());
}

void write_in_place(const fs::path& path, Bytes bytes) {
  const File file(std::fopen(path.string().c_str(), "wb"));
  const bool written = file && (bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(),
                                                             file.get()) == bytes.size());
  if (!written || std::fflush(file.get()) != 0) refuse_access("write", path);
}

}  // namespace

ByteVector read_file(const fs::path& path, u64 most) {
  const File file(std::fopen(path.string().c_str(), "rb"));
  if (!file) refuse_access("read", path);
  std::error_code has_no_size;
  const u64 size = fs::file_size(path, has_no_size);
  if (!has_no_size && size > most) refuse_size(path, most);
  // A pipe has no size to ask for, so read until the end comes.
  ByteVector bytes(has_no_size ? 1 : size + 1);
  for (size_t filled = 0;; bytes.resize(std::min<u64>(2 * filled + 16384, most + 1))) {
    filled += std::fread(bytes.data() + filled, 1, bytes.size() - filled, file.get());
    if (std::ferror(file.get()) != 0) refuse_access("read", path);
    if (filled > most) refuse_size(path, most);
    if (std::feof(file.get()) != 0) {
      bytes.resize(filled);
      return bytes;
    }
  }
}

void OutputFiles::protect(std::span<const fs::path> inputs) {
  named_inputs_.insert(inputs.begin(), inputs.end());
}

bool OutputFiles::is_input(const fs::path& real) {
  for (const fs::path& input : std::exchange(named_inputs_, {})) {
    std::error_code gone;
    real_inputs_.insert(fs::canonical(input, gone));
  }
  return real_inputs_.contains(real);
}

void OutputFiles::add(const fs::path& path, Bytes bytes) {
  std::error_code missing;
  const fs::file_status status = fs::status(path, missing);
  // A device or a pipe must be written to, not replaced.
  if (fs::exists(status) && !fs::is_regular_file(status)) return write_in_place(path, bytes);

  auto replacement = Replacement::begin(path, Replacement::Kind::Batched);
  if (!replacement) check_written(path, replacement.error());
  if (fs::exists(status) && is_input(replacement->destination())) {
    refuse("the output {} would replace an input; give it another name", path.string());
  }
  if (!real_outputs_.insert(replacement->destination()).second) {
    refuse("the output {} would replace another output; give it another name", path.string());
  }
  check_written(path, replacement->write(bytes));
  pending_.push_back(*std::move(replacement));
}

void OutputFiles::add(const fs::path& path, std::string_view text) { add(path, bytes_of(text)); }

void OutputFiles::commit() {
  for (Replacement& replacement : std::exchange(pending_, {})) {
    check_written(replacement.destination(), replacement.commit());
  }
}

}  // namespace relane::runner
