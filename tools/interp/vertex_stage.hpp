// The waves of any stage before the rasteriser, and what they export and emit.
#pragma once

#include <optional>

#include "interp/batch.hpp"
#include "interp/graphics_stage.hpp"

namespace relane::interp {

inline constexpr u32 kMostGroupThreads = 256;

/// What a wave of the VS stage is told about stream output.
struct StreamWave {
  u32 stream = 0;
  u32 written_before = 0;
  u32 vertices_to_write = 0;
};

/// What one thread of a classic geometry shader emitted to one stream.
struct EmittedStrips {
  u32 vertices = 0;
  std::vector<u32> lengths{0};
};

/// Each is by thread.
struct StageOutput {
  std::vector<ShadedVertex> vertices;
  /// An NGG shader's. A null primitive is none.
  std::vector<std::optional<isa::NggCorners>> primitives;
  std::vector<std::array<EmittedStrips, isa::kStreamCount>> emitted;
};

class VertexStage final : public GraphicsStage {
 public:
  using GraphicsStage::GraphicsStage;

  /// Runs the threads of the batch that are this stage's, as one workgroup. Every ring's part for
  /// the batch starts at offset 0, so the stages after must be done with the last batch.
  Result<StageOutput> shade(const Batch& batch, const StreamWave& stream = {});
  /// How many vertices or primitives a primitive's thread may export under NGG.
  u32 amplification() const;
  /// In dwords: where in the ring a classic geometry shader's thread left its nth vertex.
  u32 emitted_vertex_offset(u32 thread, u32 stream, u32 nth) const;

 private:
  Result<void> execute(Wave& wave, const isa::Instruction& instruction) override;
  void take_message(const Wave& wave, u32 message);
  void export_primitives(const Wave& wave, const isa::Instruction& instruction);

  u32 thread_count(const Batch& batch) const;
  u32 primitive_amplification() const;
  u32 wave_input(const isa::StageInput& input, const Batch& batch, const StreamWave& stream,
                 u32 wave) const;
  u32 primitive_input(const isa::StageInput& input, const Batch& batch, u32 thread) const;
  bool is_primitive_input(const isa::StageInput& input) const;

  StageOutput out_;
};

}  // namespace relane::interp
