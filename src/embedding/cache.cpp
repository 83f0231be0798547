#include "relane/cache.hpp"

#include <algorithm>
#include <set>

#include "embedding/cache_file.hpp"
#include "embedding/whole_file.hpp"
#include "support/error.hpp"

namespace relane {
namespace {

/// Nothing for a file that does not exist, and only the start of one that is not a cache.
Result<std::optional<std::vector<std::byte>>> read_cache_bytes(const std::filesystem::path& path) {
  std::error_code unknown;
  if (!std::filesystem::exists(path, unknown) && !unknown) return std::nullopt;
  auto start = embedding::read_file_start(path, embedding::kCacheStartBytes);
  if (!start) return pass_on(start);
  if (!embedding::check_cache_start(*start)) return *std::move(start);
  if (std::filesystem::file_size(path, unknown) > embedding::kMaxCacheBytes && !unknown) {
    return fail(ErrorKind::LimitExceeded, "the shader cache is larger than the limit of {} MiB",
                embedding::kMaxCacheBytes >> 20);
  }
  auto bytes = embedding::read_file_start(path, embedding::kMaxCacheBytes);
  if (!bytes) return pass_on(bytes);
  return *std::move(bytes);
}

/// What a save must keep of the file that it replaces.
Result<embedding::CachedShaders> read_saved_shaders(const std::filesystem::path& path) {
  const auto bytes = read_cache_bytes(path);
  if (!bytes) return pass_on(bytes);
  if (!*bytes) return {};
  auto saved = embedding::read_cache_file(**bytes);
  if (saved) return std::move(saved->shaders);
  // A cache of a later version must be left alone. One that is unreadable may be overwritten.
  if (saved.error().kind == ErrorKind::Unsupported) return pass_on(saved);
  return {};
}

/// Gives `shader` the keys that only `other` has.
void merge_keys(embedding::CachedShader& shader, const embedding::CachedShader& other) {
  if (shader.keys == other.keys) return;
  std::set<std::vector<u32>> known;
  for (const VariantKey& key : shader.keys) known.emplace(key.words.begin(), key.words.end());
  for (const VariantKey& key : other.keys) {
    if (known.emplace(key.words.begin(), key.words.end()).second) shader.keys.push_back(key);
  }
}

}  // namespace

struct ShaderCache::State {
  embedding::CachedShaders shaders;
  std::vector<Error> damage;
  /// The file that it was loaded from, and the ids that have been analysed since.
  std::filesystem::path origin;
  std::set<u64> analysed;

  void merge_into(embedding::CachedShaders& in_file, const std::filesystem::path& file) const {
    for (const auto& [id, shader] : shaders) {
      const auto [saved, is_new] = in_file.try_emplace(id, shader);
      if (is_new) continue;
      if (embedding::is_same_shader(saved->second, shader)) {
        merge_keys(saved->second, shader);
      } else if (file != origin || analysed.contains(id)) {
        // Otherwise ours is what the file used to hold, and another process has replaced it.
        saved->second = shader;
      }
    }
  }
};

embedding::CachedShaders& embedding::CachedPrograms::of(ShaderCache& cache) {
  return cache.state_->shaders;
}

ShaderCache::ShaderCache() : state_(std::make_unique<State>()) {}
ShaderCache::ShaderCache(ShaderCache&&) noexcept = default;
ShaderCache& ShaderCache::operator=(ShaderCache&&) noexcept = default;
ShaderCache::~ShaderCache() = default;

Result<Analysis> ShaderCache::analyse(u64 id, const Shader& shader, const AnalyseOptions& options) {
  embedding::RecordingMemory recording(options.memory);
  AnalyseOptions recorded = options;
  recorded.memory = &recording;
  Result<Analysis> analysis = relane::analyse(shader, recorded);
  if (!analysis) return analysis;
  auto memory = recording.finish();
  if (!memory) return fail(ErrorKind::LimitExceeded, "out of host memory");

  embedding::CachedShader cached{.shader = embedding::OwnedShader::copy_of(shader),
                                 .keep_waves = options.keep_waves,
                                 .memory = *std::move(memory)};
  embedding::CachedShader& kept = state_->shaders[id];
  if (embedding::is_same_shader(kept, cached)) cached.keys = std::move(kept.keys);
  kept = std::move(cached);
  state_->analysed.insert(id);
  return analysis;
}

bool ShaderCache::add_key(u64 id, const VariantKey& key) {
  const auto found = state_->shaders.find(id);
  if (found == state_->shaders.end()) return false;
  std::vector<VariantKey>& keys = found->second.keys;
  if (std::find(keys.begin(), keys.end(), key) != keys.end()) return false;
  keys.push_back(key);
  return true;
}

std::vector<u64> ShaderCache::ids() const {
  std::vector<u64> ids;
  ids.reserve(state_->shaders.size());
  for (const auto& [id, shader] : state_->shaders) {
    if (!shader.is_program) ids.push_back(id);
  }
  return ids;
}

Result<Analysis> ShaderCache::restore(u64 id) const {
  const auto found = state_->shaders.find(id);
  if (found == state_->shaders.end() || found->second.is_program) {
    return fail(ErrorKind::InvalidInput, "the cache has no shader {:#x}", id);
  }
  return embedding::analyse_again(found->second);
}

std::span<const VariantKey> ShaderCache::keys(u64 id) const {
  const auto found = state_->shaders.find(id);
  if (found == state_->shaders.end()) return {};
  return found->second.keys;
}

std::vector<std::byte> ShaderCache::serialise() const {
  return embedding::write_cache_file(state_->shaders);
}

Result<ShaderCache> ShaderCache::deserialise(Bytes bytes) {
  auto contents = embedding::read_cache_file(bytes);
  if (!contents) return pass_on(contents);
  ShaderCache cache;
  cache.state_->shaders = std::move(contents->shaders);
  cache.state_->damage = std::move(contents->damage);
  return cache;
}

std::span<const Error> ShaderCache::damage() const { return state_->damage; }

Result<void> ShaderCache::save(const std::filesystem::path& path) const {
  std::vector<std::byte> bytes;
  return embedding::update_file(path, [&](const std::filesystem::path& real) -> Result<Bytes> {
    auto merged = read_saved_shaders(real);
    if (!merged) return pass_on(merged);
    state_->merge_into(*merged, real);
    bytes = embedding::write_cache_file(*merged);
    if (bytes.size() <= embedding::kMaxCacheBytes) return bytes;
    return fail(ErrorKind::LimitExceeded, "the shader cache would pass the limit of {} MiB",
                embedding::kMaxCacheBytes >> 20);
  });
}

Result<ShaderCache> ShaderCache::load(const std::filesystem::path& path) {
  const auto bytes = read_cache_bytes(path);
  if (!bytes) return pass_on(bytes);
  if (!*bytes) return ShaderCache();
  auto cache = deserialise(**bytes);
  std::error_code unknown;
  if (cache) cache->state_->origin = embedding::real_path(path, unknown);
  return cache;
}

}  // namespace relane
