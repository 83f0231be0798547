#include "relane/cache.hpp"

#include <algorithm>

#include "embedding/cache_file.hpp"
#include "embedding/whole_file.hpp"
#include "support/error.hpp"

namespace relane {

struct ShaderCache::State {
  embedding::CachedShaders shaders;
};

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

  embedding::CachedShader cached{.state = shader,
                                 .code = {shader.code.begin(), shader.code.end()},
                                 .registers = {shader.registers.begin(), shader.registers.end()},
                                 .user_data = {shader.user_data.begin(), shader.user_data.end()},
                                 .keep_waves = options.keep_waves,
                                 .memory = *std::move(memory)};
  cached.state.code = {};
  cached.state.registers = {};
  cached.state.user_data = {};
  embedding::CachedShader& kept = state_->shaders[id];
  if (embedding::is_same_shader(kept, cached)) cached.keys = std::move(kept.keys);
  kept = std::move(cached);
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
  for (const auto& entry : state_->shaders) ids.push_back(entry.first);
  return ids;
}

Result<Analysis> ShaderCache::restore(u64 id) const {
  const auto found = state_->shaders.find(id);
  if (found == state_->shaders.end()) {
    return fail(ErrorKind::InvalidInput, "the cache has no shader {:#x}", id);
  }
  const embedding::CachedShader& cached = found->second;
  Shader shader = cached.state;
  shader.code = cached.code;
  shader.registers = cached.registers;
  shader.user_data = cached.user_data;
  const embedding::ReplayedMemory memory(cached.memory);
  return relane::analyse(shader, {.memory = &memory, .keep_waves = cached.keep_waves});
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
  auto shaders = embedding::read_cache_file(bytes);
  if (!shaders) return pass_on(shaders);
  ShaderCache cache;
  cache.state_->shaders = *std::move(shaders);
  return cache;
}

Result<void> ShaderCache::save(const std::filesystem::path& path) const {
  return embedding::replace_file(path, serialise());
}

Result<ShaderCache> ShaderCache::load(const std::filesystem::path& path) {
  std::error_code unknown;
  if (!std::filesystem::exists(path, unknown) && !unknown) return ShaderCache();
  return embedding::read_whole_file(path).and_then(deserialise);
}

}  // namespace relane
