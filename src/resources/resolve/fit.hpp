// Where buffers lie, how large they are and which textures are null all change from draw to draw.
// A key that held each of those would make a module for every combination. So there is one key for
// a draw in which all of them are as convenient as can be, and one for the rest.
#pragma once

#include "resources/key.hpp"

namespace relane::resources {

/// The snuggest that one buffer's own key allows.
inline Fit fit_of(const BufferUse& use, BufferKey key) {
  if (use.lies_in_code) return Fit::Snug;
  if (key.base_offset() != BaseOffset::None)
    return key.base_offset() == BaseOffset::Any ? Fit::Bytes : Fit::Dwords;
  return key.mode() == BufferMode::Checked && key.is_raw(use) ? Fit::Dwords : Fit::Snug;
}

constexpr Fit fit_of(Aligned aligned) {
  return aligned == Aligned::AsWanted   ? Fit::Snug
         : aligned == Aligned::ToDwords ? Fit::Dwords
                                        : Fit::Bytes;
}

/// Rewrites a recipe's keys so that they hold for every draw of a fit.
class KeyLoosener {
 public:
  explicit KeyLoosener(const Recipe& recipe, const Host& host = {});

  /// Whether it is bound as a uniform buffer under every fit, on a host with robust buffers.
  bool is_always_uniform(u32 buffer) const { return modes_[buffer] == BufferMode::CheckedUniform; }
  /// `fit` is not Snug.
  void loosen(std::span<u32> key, Fit fit) const;
  /// Leaves the shader to decode every V#, and to make the loads that a store could change.
  void make_generic(std::span<u32> key) const;

 private:
  const Recipe& recipe_;
  KeyLayout layout_;
  u32 flags_ = 0;
  std::vector<BufferMode> modes_;
  std::vector<u32> late_loads_;
};

}  // namespace relane::resources
