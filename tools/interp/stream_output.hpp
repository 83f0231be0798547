// Counts what each stream has written, and says how much of a wave still fits. The shader stores.
#pragma once

#include "interp/vertex_stage.hpp"

namespace relane::interp {

class StreamOutput {
 public:
  /// From the registers of the VS stage.
  static Result<StreamOutput> of(const VertexStage& stage);

  /// Takes room for as many of the batch's primitives as fit whole. They share no vertices.
  StreamWave reserve(u32 stream, const Batch& batch);

 private:
  /// In vertices.
  std::array<u32, isa::kStreamCount> capacity_{};
  std::array<u32, isa::kStreamCount> written_{};
};

}  // namespace relane::interp
