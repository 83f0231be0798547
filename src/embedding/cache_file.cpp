#include "embedding/cache_file.hpp"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include <algorithm>
#include <type_traits>

#include "support/error.hpp"

namespace relane::embedding {
namespace {

constexpr std::string_view kCacheSignature{"RELANEC\0", 8};
constexpr u32 kCacheVersion = 2;
constexpr std::size_t kChecksumBytes = 8;
constexpr std::size_t kCacheHeaderBytes = 24;
constexpr std::string_view kEntryMarker{"\xa7shader\0", 8};

struct EntryHeader {
  u64 marker = load_le<u64>(bytes_of(kEntryMarker), 0);
  u64 id = 0;
  u64 size = 0;
  u64 contents_checksum = 0;
  u64 own_checksum = 0;
};

template <typename T>
concept Plain = std::has_unique_object_representations_v<T> && !std::is_same_v<T, bool>;

static_assert(kSettingCount == 10,
              "a new setting needs a new kCacheVersion, and must not be read from older files");

/// With `transfer_shader`, the format of one shader. `archive` is a CacheWriter or a CacheReader.
/// Padding never reaches the file: see Plain.
template <typename Archive, typename Cached>
void transfer_code_and_state(Archive& archive, Cached& cached) {
  for_each_setting([&](const Setting&, auto& field) { archive.values(field); },
                   cached.shader.settings);
  archive.flag(cached.keep_waves);
  archive.list(cached.shader.code);
  archive.list(cached.shader.registers);
}

template <typename Archive, typename Cached>
void transfer_shader(Archive& archive, Cached& cached) {
  transfer_code_and_state(archive, cached);
  archive.list(cached.shader.user_data);
  archive.list(cached.memory, [&](auto& excerpt) {
    archive.values(excerpt.address);
    archive.list(excerpt.bytes);
  });
  archive.list(cached.keys, [&](auto& key) { archive.list(key.words); });
}

/// What version 2 adds. Of a part's user data, only which code it calls matters.
template <typename Archive, typename Cached>
void transfer_later_parts(Archive& archive, Cached& cached, bool with_user_data = true) {
  archive.flag(cached.is_program);
  archive.list(cached.later_parts, [&](auto& part) {
    for_each_setting([&](const Setting&, auto& field) { archive.values(field); }, part.settings);
    archive.list(part.code);
    archive.list(part.registers);
    if (with_user_data) archive.list(part.user_data);
  });
}

class CacheWriter {
 public:
  void append(Bytes bytes) { out.insert(out.end(), bytes.begin(), bytes.end()); }
  void values(const Plain auto&... each) { (append(std::as_bytes(std::span(&each, 1))), ...); }
  void flag(bool value) { values(static_cast<u32>(value)); }

  template <Plain T>
  void list(const std::vector<T>& items) {
    values(static_cast<u32>(items.size()));
    append(std::as_bytes(std::span(items)));
  }

  template <typename T>
  void list(const std::vector<T>& items, auto transfer) {
    values(static_cast<u32>(items.size()));
    for (const T& item : items) transfer(item);
  }

  std::vector<std::byte> out;
};

/// Past the end of the bytes everything reads as zero, and `overran` says so.
class CacheReader {
 public:
  explicit CacheReader(Bytes bytes) : rest_(bytes) {}

  template <Plain... T>
  void values(T&... each) {
    ((each = load_le<T>(take(sizeof(T)), 0)), ...);
  }
  void flag(bool& value) { value = count() != 0; }
  u32 count() { return load_le<u32>(take(4), 0); }

  template <Plain T>
  void list(std::vector<T>& items) {
    const Bytes bytes = take(u64{count()} * sizeof(T));
    items.resize(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
  }

  template <typename T>
  void list(std::vector<T>& items, auto transfer) {
    for (u32 left = count(); left > 0 && !overran_; --left) transfer(items.emplace_back());
  }

  bool overran() const { return overran_; }
  bool at_end() const { return rest_.empty(); }

 private:
  Bytes take(u64 size) {
    overran_ |= size > rest_.size();
    const Bytes taken = overran_ ? Bytes() : rest_.first(size);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  Bytes rest_;
  bool overran_ = false;
};

u64 checksum_of(Bytes bytes) { return XXH64(bytes.data(), bytes.size(), 0); }

/// Whether the last eight bytes are the checksum of the rest.
bool is_sealed(Bytes bytes) {
  const size_t size = bytes.size() - kChecksumBytes;
  return load_le<u64>(bytes, size) == checksum_of(bytes.first(size));
}

void seal(std::span<std::byte> bytes) {
  const u64 checksum = checksum_of(bytes.first(bytes.size() - kChecksumBytes));
  std::memcpy(bytes.last(kChecksumBytes).data(), &checksum, kChecksumBytes);
}

u32 version_of(Bytes file) { return load_le<u32>(file, kCacheSignature.size()); }

Result<CacheContents> read_version_1(Bytes file) {
  if (file.size() < kCacheHeaderBytes || !is_sealed(file)) {
    return fail(ErrorKind::InvalidInput, "the shader cache is damaged: its checksum is wrong");
  }
  CacheReader reader(file.first(file.size() - kChecksumBytes).subspan(kCacheStartBytes));
  CacheContents cache;
  for (u32 left = reader.count(); left > 0 && !reader.overran(); --left) {
    u64 id = 0;
    reader.values(id);
    transfer_shader(reader, cache.shaders[id] = {});
  }
  if (reader.overran() || !reader.at_end()) {
    return fail(ErrorKind::InvalidInput, "the shader cache is damaged: its lengths don't add up");
  }
  return cache;
}

/// Takes every entry that is whole, finding its place again by the markers after one that is not.
class EntryReader {
 public:
  explicit EntryReader(Bytes file) : file_(file), bytes_to_check_(4 * u64{file.size()}) {}

  CacheContents read() && {
    const bool has_header =
        file_.size() >= kCacheHeaderBytes && is_sealed(file_.first(kCacheHeaderBytes));
    if (!has_header) note("the shader cache's header is damaged");
    for (size_t at = kCacheHeaderBytes; at < file_.size();) at = read_entry(at);
    const u32 count = load_le<u32>(file_, kCacheStartBytes);
    if (cache_.damage.empty() && cache_.shaders.size() != count) {
      note(
          fmt::format("the shader cache holds {} of its {} shaders", cache_.shaders.size(), count));
    }
    return std::move(cache_);
  }

 private:
  void note(std::string message) { cache_.damage.push_back({.message = std::move(message)}); }

  bool starts_entry(size_t at) const {
    return holds(file_, at, sizeof(EntryHeader)) &&
           as_text(file_).substr(at).starts_with(kEntryMarker) &&
           is_sealed(file_.subspan(at, sizeof(EntryHeader)));
  }

  size_t next_entry(size_t from) const {
    size_t at = as_text(file_).find(kEntryMarker, from);
    while (at < file_.size() && !starts_entry(at)) at = as_text(file_).find(kEntryMarker, at + 1);
    return std::min(at, file_.size());
  }

  /// Returns where to go on from.
  size_t read_entry(size_t at) {
    if (!starts_entry(at)) {
      const size_t next = next_entry(at + 1);
      note(fmt::format("bytes {} to {} of the shader cache are damaged", at, next - 1));
      return next;
    }
    const auto header = load_le<EntryHeader>(file_, at);
    const size_t start = at + sizeof header;
    const bool fits = holds(file_, start, header.size);
    if (fits && read_contents(header, file_.subspan(start, header.size)))
      return start + header.size;
    note(fmt::format("shader {:#x} of the shader cache is damaged", header.id));
    // Bytes may have been lost or gained.
    return fits && starts_entry(start + header.size) ? start + header.size : next_entry(start);
  }

  bool read_contents(const EntryHeader& header, Bytes contents) {
    if (contents.size() > bytes_to_check_) return false;
    bytes_to_check_ -= contents.size();
    if (checksum_of(contents) != header.contents_checksum) return false;
    CacheReader reader(contents);
    CachedShader shader;
    transfer_shader(reader, shader);
    transfer_later_parts(reader, shader);
    if (reader.overran() || !reader.at_end()) return false;
    cache_.shaders[header.id] = std::move(shader);
    return true;
  }

  Bytes file_;
  /// Entries that claim one another's bytes must not take quadratic time.
  u64 bytes_to_check_;
  CacheContents cache_;
};

}  // namespace

bool is_same_shader(const CachedShader& one, const CachedShader& other) {
  const auto bytes_of_state = [](const CachedShader& shader) {
    CacheWriter writer;
    transfer_code_and_state(writer, shader);
    transfer_later_parts(writer, shader, false);
    return std::move(writer.out);
  };
  return bytes_of_state(one) == bytes_of_state(other) &&
         std::ranges::equal(one.memory, other.memory, {}, &Excerpt::bytes, &Excerpt::bytes);
}

void seal_cache_file(std::span<std::byte> file) {
  if (file.size() < kCacheHeaderBytes) return;
  if (version_of(file) == 1) return seal(file);
  seal(file.first(kCacheHeaderBytes));
  for (size_t at = kCacheHeaderBytes; holds(file, at, sizeof(EntryHeader));) {
    auto header = load_le<EntryHeader>(file, at);
    const size_t start = at + sizeof header;
    if (!holds(file, start, header.size)) return;
    header.contents_checksum = checksum_of(file.subspan(start, header.size));
    std::memcpy(&file[at], &header, sizeof header);
    seal(file.subspan(at, sizeof header));
    at = start + header.size;
  }
}

std::vector<std::byte> write_cache_file(const CachedShaders& shaders) {
  CacheWriter writer;
  writer.append(bytes_of(kCacheSignature));
  writer.values(kCacheVersion, static_cast<u32>(shaders.size()), u64{0});
  for (const auto& [id, shader] : shaders) {
    CacheWriter contents;
    transfer_shader(contents, shader);
    transfer_later_parts(contents, shader);
    writer.values(EntryHeader{.id = id, .size = contents.out.size()});
    writer.append(contents.out);
  }
  seal_cache_file(writer.out);
  return std::move(writer.out);
}

Result<void> check_cache_start(Bytes file) {
  if (!as_text(file).starts_with(kCacheSignature) || version_of(file) == 0) {
    return fail(ErrorKind::InvalidInput, "this is not a shader cache of relane's");
  }
  if (version_of(file) > kCacheVersion) {
    return fail(ErrorKind::Unsupported,
                "the shader cache is version {}; this relane reads up to {}", version_of(file),
                kCacheVersion);
  }
  return {};
}

Result<CacheContents> read_cache_file(Bytes file) {
  if (const auto checked = check_cache_start(file); !checked) return pass_on(checked);
  if (version_of(file) != 1) return EntryReader(file).read();
  Result<CacheContents> contents = read_version_1(file);
  if (!contents) return contents;
  for (auto& entry : contents->shaders) convert_first_keys(entry.second);
  return contents;
}

}  // namespace relane::embedding
