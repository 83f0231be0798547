// A cache's bytes: "RELANEC\0", a version, the shaders, and the XXH64 of all that. Numbers are
// little-endian, and a list is a 32-bit count and its items.
#pragma once

#include <map>
#include <vector>

#include "embedding/recording.hpp"
#include "relane/error.hpp"
#include "relane/resources.hpp"
#include "support/bytes.hpp"

namespace relane::embedding {

/// All that an analysis was made from, and the keys seen with it.
struct CachedShader {
  /// Its spans are empty: the vectors below hold what they held.
  Shader state;
  std::vector<std::byte> code;
  std::vector<RegisterValue> registers;
  std::vector<u32> user_data;
  bool keep_waves = false;
  std::vector<Excerpt> memory;
  std::vector<VariantKey> keys;
};

using CachedShaders = std::map<u64, CachedShader>;

/// Keys aside, and where called code was found: neither changes what a key means.
bool is_same_shader(const CachedShader& one, const CachedShader& other);

std::vector<std::byte> write_cache_file(const CachedShaders& shaders);
Result<CachedShaders> read_cache_file(Bytes file);

/// Rewrites a file's last eight bytes as the checksum of the rest.
void seal_cache_file(std::span<std::byte> file);

}  // namespace relane::embedding
