#include "embedding/whole_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <utility>

#include "support/error.hpp"

namespace relane::embedding {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Error> file_error(std::string_view verb, const fs::path& path,
                                 std::error_code cause = {errno, std::generic_category()}) {
  const std::u8string name = path.u8string();
  return fail(ErrorKind::InvalidInput, "can't {} {}: {}", verb,
              as_text(std::as_bytes(std::span(name))), cause.message());
}

}  // namespace

Result<std::vector<std::byte>> read_file_start(const fs::path& path, u64 most) {
  // Only a regular file has a size. Another may take its name at any time, so the open one's
  // counts.
  std::error_code cause;
  if (fs::file_size(path, cause) == static_cast<std::uintmax_t>(-1)) {
    return file_error("read", path, cause);
  }
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) return file_error("read", path);
  std::vector<std::byte> bytes(std::min(static_cast<u64>(file.tellg()), most));
  file.seekg(0).read(reinterpret_cast<char*>(bytes.data()),
                     static_cast<std::streamsize>(bytes.size()));
  if (!file) return file_error("read", path);
  return bytes;
}

fs::path real_path(fs::path path, std::error_code& cause) {
  constexpr u32 kMostLinks = 40;
  for (u32 links = 0; links < kMostLinks; ++links) {
    fs::path real = fs::canonical(path, cause);
    if (cause != std::errc::no_such_file_or_directory) return real;
    const fs::path folder = fs::canonical(path.has_parent_path() ? path.parent_path() : ".", cause);
    if (cause) return {};
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) return folder / path.filename();
    path = folder / target;
  }
  cause = std::make_error_code(std::errc::too_many_symbolic_link_levels);
  return {};
}

tl::expected<Replacement, std::error_code> Replacement::begin(const fs::path& path, Kind kind) {
  std::error_code cause;
  Replacement made;
  made.kind_ = kind;
  made.destination_ = real_path(path, cause);
  if (cause) return tl::unexpected(cause);
  std::error_code missing;
  if (const auto status = fs::status(made.destination_, missing);
      fs::exists(status) && !fs::is_regular_file(status)) {
    return tl::unexpected(std::make_error_code(
        fs::is_directory(status) ? std::errc::is_a_directory : std::errc::not_supported));
  }
  fs::path partial = made.destination_;
  if (kind == Kind::Batched) {
    std::random_device random;
    partial.replace_filename(fmt::format(".{:08x}{:08x}", random(), random()));
  }
  partial += ".relane-partial";
  made.file_ = create_locked_file(partial, made.destination_, cause);
  if (cause) return tl::unexpected(cause);
  made.partial_ = std::move(partial);
  return made;
}

Replacement::Replacement(Replacement&& other) noexcept
    : kind_(other.kind_),
      destination_(std::move(other.destination_)),
      partial_(std::exchange(other.partial_, {})),
      file_(std::move(other.file_)) {}

Replacement::~Replacement() {
  std::error_code ignored;
  if (!partial_.empty()) fs::remove(partial_, ignored);
}

std::error_code Replacement::write(Bytes bytes) {
  const bool written =
      (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1) &&
      std::fflush(file_.get()) == 0 &&
      (kind_ == Kind::Batched ? std::fclose(file_.release()) == 0 : flush_to_disk(file_.get()));
  return {written ? 0 : errno, std::generic_category()};
}

std::error_code Replacement::commit() {
  std::error_code cause;
  fs::rename(partial_, destination_, cause);
  if (cause) return cause;
  partial_.clear();
  file_.reset();
  return {};
}

Result<void> update_file(const fs::path& path,
                         const std::function<Result<Bytes>(const fs::path&)>& contents) {
  auto replacement = Replacement::begin(path, Replacement::Kind::Exclusive);
  if (!replacement) return file_error("write", path, replacement.error());
  const Result<Bytes> bytes = contents(replacement->destination());
  if (!bytes) return pass_on(bytes);
  std::error_code cause = replacement->write(*bytes);
  if (!cause) cause = replacement->commit();
  if (cause) return file_error("write", path, cause);
  return {};
}

Result<void> replace_file(const fs::path& path, Bytes bytes) {
  return update_file(path, [bytes](const fs::path&) { return bytes; });
}

}  // namespace relane::embedding
