#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "relane/relane.hpp"

namespace relane {

/// Analyses and their keys, kept so that the next run can emit every variant at boot, with no
/// guest memory. Shaders go by ids that the caller chooses, such as a hash of code and state.
///
/// It stores what each analysis was made from, so a cache outlives an upgrade of relane. Its const
/// members may be called from many threads at once.
class ShaderCache {
 public:
  ShaderCache();
  ShaderCache(ShaderCache&&) noexcept;
  ShaderCache& operator=(ShaderCache&&) noexcept;
  ~ShaderCache();

  /// As `relane::analyse`, and on success keeps the shader, in place of any other with that id. The
  /// id keeps its keys if the shader is the same as before.
  Result<Analysis> analyse(std::uint64_t id, const Shader& shader,
                           const AnalyseOptions& options = {});
  /// False if the id is unknown or already has this key.
  bool add_key(std::uint64_t id, const VariantKey& key);

  /// In ascending order.
  std::vector<std::uint64_t> ids() const;
  Result<Analysis> restore(std::uint64_t id) const;
  /// Valid until the cache next changes.
  std::span<const VariantKey> keys(std::uint64_t id) const;

  /// With a version and a checksum. The same on every host.
  std::vector<std::byte> serialise() const;
  /// Refuses bytes that are damaged, cut short or of a later version.
  static Result<ShaderCache> deserialise(std::span<const std::byte> bytes);

  /// Replaces the file whole or not at all.
  Result<void> save(const std::filesystem::path& path) const;
  /// A file that doesn't exist yet is an empty cache.
  static Result<ShaderCache> load(const std::filesystem::path& path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace relane
