#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "relane/export.h"
#include "relane/relane.hpp"

namespace relane {

namespace embedding {
struct CachedPrograms;
}

/// Analyses and their keys, kept so that the next run can emit every variant at boot, with no
/// guest memory. Shaders go by ids that the caller chooses, such as a hash of code and state.
///
/// It stores what each analysis was made from, so a cache outlives an upgrade of relane. Its const
/// members may be called from many threads at once.
class ShaderCache {
 public:
  RELANE_API ShaderCache();
  RELANE_API ShaderCache(ShaderCache&&) noexcept;
  RELANE_API ShaderCache& operator=(ShaderCache&&) noexcept;
  RELANE_API ~ShaderCache();

  /// As `relane::analyse`, and on success keeps the shader, in place of any other with that id. The
  /// id keeps its keys if the shader is the same as before.
  RELANE_API Result<Analysis> analyse(std::uint64_t id, const Shader& shader,
                                      const AnalyseOptions& options = {});
  /// False if the id is unknown or already has this key.
  RELANE_API bool add_key(std::uint64_t id, const VariantKey& key);

  /// In ascending order. A `Recompiler`'s programs are not among them.
  RELANE_API std::vector<std::uint64_t> ids() const;
  RELANE_API Result<Analysis> restore(std::uint64_t id) const;
  /// Valid until the cache next changes.
  RELANE_API std::span<const VariantKey> keys(std::uint64_t id) const;

  /// With a version, and a checksum for each shader. The same on every host.
  RELANE_API std::vector<std::byte> serialise() const;
  /// Leaves out each shader that is damaged or cut short. Refuses a later version, and bytes that
  /// are no cache.
  static RELANE_API Result<ShaderCache> deserialise(std::span<const std::byte> bytes);

  /// What `deserialise` or `load` had to leave out. Empty if the cache was whole.
  RELANE_API std::span<const Error> damage() const;

  /// Adds these shaders and keys to those in the file, which is replaced whole or not at all. Saves
  /// of one file take turns, across processes too.
  RELANE_API Result<void> save(const std::filesystem::path& path) const;
  /// A file that doesn't exist yet is an empty cache.
  static RELANE_API Result<ShaderCache> load(const std::filesystem::path& path);

 private:
  friend struct embedding::CachedPrograms;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace relane
