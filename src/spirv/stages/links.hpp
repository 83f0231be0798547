#pragma once

#include <array>

#include "spirv/emitter.hpp"

namespace relane::spirv {

/// The variables between two stages before the rasteriser. Each location holds four integers.
class StageLinks {
 public:
  explicit StageLinks(Emitter& e) : e_(e) {}

  /// A LoadLinked, StoreLinked or ReloadLinked.
  void emit(ir::Value value);
  /// All that the header promises to the next stage.
  void declare_outputs();

 private:
  static constexpr u32 kLocations = 32;

  /// How many vertices a variable holds, or zero if it is no array.
  u32 array_length(spv::StorageClass storage, ir::Link link) const;
  Id variable(spv::StorageClass storage, ir::Link link);
  Id pointer(spv::StorageClass storage, ir::Link link, Id vertex);

  Emitter& e_;
  std::array<Id, kLocations> inputs_{};
  std::array<Id, kLocations> outputs_{};
};

}  // namespace relane::spirv
