// A cache's bytes: "RELANEC\0", a version and the number of shaders. Numbers are little-endian,
// checksums are XXH64, and a list is a 32-bit count and its items.
//
// Version 1 goes on with each shader's id and contents, then one checksum of everything.
// Version 2 goes on with a checksum of that header, then an entry for each shader: a marker, the
// id, the size of the contents, their checksum, a checksum of those four, and the contents. Those
// are version 1's, then whether it is a program, and a list of its later parts.
#pragma once

#include <map>
#include <vector>

#include "embedding/recording.hpp"
#include "embedding/shader_state.hpp"
#include "relane/cache.hpp"
#include "relane/error.hpp"
#include "relane/relane.hpp"
#include "support/bytes.hpp"

namespace relane::embedding {

/// All that an analysis was made from, and the keys seen with it.
struct CachedShader {
  OwnedShader shader;
  bool keep_waves = false;
  std::vector<Excerpt> memory;
  /// A program's each hold those of all its shaders, each after its length.
  std::vector<VariantKey> keys;
  /// A Recompiler's program, of which `shader` is the first part.
  bool is_program = false;
  std::vector<OwnedShader> later_parts;
};

using CachedShaders = std::map<u64, CachedShader>;

/// What a Recompiler keeps in a cache, which its public members do not show.
struct CachedPrograms {
  static CachedShaders& of(ShaderCache& cache);
};

Result<Analysis> analyse_again(const CachedShader& cached);
/// Turns the keys of a version 1 file into today's. One that has no counterpart stays as it is, and
/// `emit` refuses it.
void convert_first_keys(CachedShader& cached);

/// Whether the keys of one are valid for the other. User data and the addresses of called code may
/// differ, since neither changes what a key means.
bool is_same_shader(const CachedShader& one, const CachedShader& other);

inline constexpr u64 kMaxCacheBytes = u64{1} << 32;

struct CacheContents {
  CachedShaders shaders;
  /// What had to be left out.
  std::vector<Error> damage;
};

std::vector<std::byte> write_cache_file(const CachedShaders& shaders);
Result<CacheContents> read_cache_file(Bytes file);

/// What a file's first `kCacheStartBytes` show: whether it is a cache, and of a known version.
Result<void> check_cache_start(Bytes file);
inline constexpr u64 kCacheStartBytes = 12;

/// Computes all of a file's checksums, in place.
void seal_cache_file(std::span<std::byte> file);

}  // namespace relane::embedding
