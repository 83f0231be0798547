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
constexpr u32 kCacheVersion = 1;
constexpr std::size_t kChecksumBytes = 8;

template <typename T>
concept Plain = std::has_unique_object_representations_v<T> && !std::is_same_v<T, bool>;

/// The format of one shader, in both directions. Padding never reaches the file: see Plain.
template <typename Archive, typename Cached>
void transfer_code_and_state(Archive& archive, Cached& shader) {
  auto& state = shader.state;
  archive.values(state.arch, state.stage, state.wave_size, state.entry, state.user_sgpr_count,
                 state.workgroup_size, state.lds_bytes, state.scratch_bytes, state.target_swizzles,
                 state.float_policy);
  archive.flag(shader.keep_waves);
  archive.list(shader.code);
  archive.list(shader.registers);
}

template <typename Archive, typename Cached>
void transfer_shader(Archive& archive, Cached& shader) {
  transfer_code_and_state(archive, shader);
  archive.list(shader.user_data);
  archive.list(shader.memory, [&](auto& excerpt) {
    archive.values(excerpt.address);
    archive.list(excerpt.bytes);
  });
  archive.list(shader.keys, [&](auto& key) { archive.list(key.words); });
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

u64 cache_checksum(Bytes file) { return XXH64(file.data(), file.size() - kChecksumBytes, 0); }

}  // namespace

bool is_same_shader(const CachedShader& one, const CachedShader& other) {
  const auto bytes_of_state = [](const CachedShader& shader) {
    CacheWriter writer;
    transfer_code_and_state(writer, shader);
    return std::move(writer.out);
  };
  return bytes_of_state(one) == bytes_of_state(other) &&
         std::ranges::equal(one.memory, other.memory, {}, &Excerpt::bytes, &Excerpt::bytes);
}

void seal_cache_file(std::span<std::byte> file) {
  if (file.size() < kChecksumBytes) return;
  const u64 checksum = cache_checksum(file);
  std::memcpy(file.last(kChecksumBytes).data(), &checksum, kChecksumBytes);
}

std::vector<std::byte> write_cache_file(const CachedShaders& shaders) {
  CacheWriter writer;
  writer.append(bytes_of(kCacheSignature));
  writer.values(kCacheVersion, static_cast<u32>(shaders.size()));
  for (const auto& [id, shader] : shaders) {
    writer.values(id);
    transfer_shader(writer, shader);
  }
  writer.values(u64{0});
  seal_cache_file(writer.out);
  return std::move(writer.out);
}

Result<CachedShaders> read_cache_file(Bytes file) {
  if (!as_text(file).starts_with(kCacheSignature)) {
    return fail(ErrorKind::InvalidInput, "this is not a shader cache of relane's");
  }
  if (file.size() < kCacheSignature.size() + kChecksumBytes ||
      load_le<u64>(file, file.size() - kChecksumBytes) != cache_checksum(file)) {
    return fail(ErrorKind::InvalidInput, "the shader cache is damaged: its checksum is wrong");
  }
  CacheReader reader(file.first(file.size() - kChecksumBytes).subspan(kCacheSignature.size()));
  if (const u32 version = reader.count(); version != kCacheVersion) {
    return fail(ErrorKind::Unsupported, "the shader cache is version {}; this relane reads {}",
                version, kCacheVersion);
  }
  CachedShaders shaders;
  for (u32 left = reader.count(); left > 0 && !reader.overran(); --left) {
    u64 id = 0;
    reader.values(id);
    transfer_shader(reader, shaders[id] = {});
  }
  if (reader.overran() || !reader.at_end()) {
    return fail(ErrorKind::InvalidInput, "the shader cache is damaged: its lengths don't add up");
  }
  return shaders;
}

}  // namespace relane::embedding
