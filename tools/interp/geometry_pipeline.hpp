// The stages between a draw's primitives, or the tessellator's, and the rasteriser.
#pragma once

#include <functional>

#include "interp/stream_output.hpp"
#include "interp/vertex_stage.hpp"

namespace relane::interp {

using PrimitiveConsumer = std::function<Result<void>(const Primitive&, isa::PrimitiveShape)>;

/// The stages that a draw has.
struct GeometryStages {
  VertexStage* es = nullptr;
  /// A classic one.
  VertexStage* gs = nullptr;
  /// VS or NGG.
  VertexStage* exporter = nullptr;
};

/// Takes each batch through every stage before it starts the next, so primitives keep their order.
class GeometryPipeline {
 public:
  /// `shape` is that of the primitives that will be added.
  GeometryPipeline(const GeometryStages& stages, isa::PrimitiveShape shape,
                   const StreamOutput& streams, PrimitiveConsumer draw);
  GeometryPipeline(const GeometryPipeline&) = delete;
  GeometryPipeline& operator=(const GeometryPipeline&) = delete;

  Result<void> add(const InputPrimitive& primitive) { return batcher_.add(primitive); }
  Result<void> flush() { return batcher_.flush(); }

 private:
  Result<void> run_batch(const Batch& batch);
  Result<void> run_vs(const Batch& batch, u32 stream, isa::PrimitiveShape shape);
  Result<void> run_ngg(const Batch& batch);
  Result<void> run_gs(const Batch& batch);
  Result<void> copy_stream(const StageOutput& output, u32 stream);
  Result<void> draw(const StageOutput& output, const isa::NggCorners& corners,
                    isa::PrimitiveShape shape) const;

  GeometryStages stages_;
  isa::PrimitiveShape shape_;
  StreamOutput streams_;
  PrimitiveConsumer draw_;
  Batcher batcher_;
};

}  // namespace relane::interp
