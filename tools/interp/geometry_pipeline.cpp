#include "interp/geometry_pipeline.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relane::interp {
namespace {

using isa::PrimitiveShape;

/// A vertex that carries its primitive's id can't serve two primitives.
bool vertices_carry_ids(const VertexStage& stage) {
  const isa::GraphicsLaunch& graphics = stage.launch().graphics;
  return !graphics.geometry.has_shader && !graphics.tessellation &&
         isa::GivenRegisters(stage.shader()).get(Register::VgtPrimitiveidEn) != 0;
}

BatchLimits vs_limits(const VertexStage& stage) {
  const u32 size = stage.launch().wave_size;
  const bool streams_out = stage.launch().graphics.streams.enabled != 0;
  return {.vertices = size,
          .primitives = size,
          .primitive_threads = size,
          .shares_vertices = !streams_out && !vertices_carry_ids(stage)};
}

BatchLimits gs_limits(const VertexStage& stage) {
  const isa::Launch& launch = stage.launch();
  const isa::GeometryState& geometry = launch.graphics.geometry;
  if (!isa::traits_of(launch.arch).merges_stages) {
    return {.vertices = kMostCorners * launch.wave_size,
            .primitives = launch.wave_size,
            .primitive_threads = launch.wave_size,
            .invocations = geometry.instances};
  }
  const bool parts_instances =
      launch.stage == isa::HardwareStage::Ngg &&
      isa::GivenRegisters(stage.shader())
          .is_set(isa::fields::VGT_GS_INSTANCE_CNT::EN_MAX_VERT_OUT_PER_GS_INSTANCE);
  return {.vertices = std::min(geometry.vertices_in_group, kMostGroupThreads),
          .primitives = geometry.primitives_in_group,
          .primitive_threads = parts_instances ? 1 : kMostGroupThreads / stage.amplification(),
          .invocations = geometry.instances,
          .shares_vertices = !vertices_carry_ids(stage)};
}

BatchLimits first_limits(const GeometryStages& stages) {
  if (stages.gs != nullptr) return gs_limits(*stages.gs);
  const bool is_ngg = stages.exporter->launch().stage == isa::HardwareStage::Ngg;
  return is_ngg ? gs_limits(*stages.exporter) : vs_limits(*stages.exporter);
}

isa::PrimitiveType strip_of(PrimitiveShape shape) {
  if (shape == PrimitiveShape::Point) return isa::PrimitiveType::Points;
  return shape == PrimitiveShape::Line ? isa::PrimitiveType::LineStrip
                                       : isa::PrimitiveType::TriangleStrip;
}

}  // namespace

GeometryPipeline::GeometryPipeline(const GeometryStages& stages, PrimitiveShape shape,
                                   const StreamOutput& streams, PrimitiveConsumer draw)
    : stages_(stages),
      shape_(shape),
      streams_(streams),
      draw_(std::move(draw)),
      batcher_(first_limits(stages), [this](const Batch& batch) { return run_batch(batch); }) {}

Result<void> GeometryPipeline::run_batch(const Batch& batch) {
  if (stages_.gs != nullptr) return run_gs(batch);
  if (stages_.exporter->launch().stage == isa::HardwareStage::Ngg) return run_ngg(batch);
  return run_vs(batch, 0, shape_);
}

Result<void> GeometryPipeline::draw(const StageOutput& output, const isa::NggCorners& corners,
                                    PrimitiveShape shape) const {
  Primitive primitive{};
  for (u32 corner = 0; corner < primitive.size(); ++corner) {
    const u32 thread = corners[std::min(corner, isa::corners_of(shape) - 1)];
    if (thread >= output.vertices.size())
      return fail(ErrorKind::InvalidInput, "a primitive names a vertex outside its workgroup");
    primitive[corner] = &output.vertices[thread];
  }
  return draw_(primitive, shape);
}

Result<void> GeometryPipeline::run_vs(const Batch& batch, u32 stream, PrimitiveShape shape) {
  const auto output = stages_.exporter->shade(batch, streams_.reserve(stream, batch));
  if (!output) return pass_on(output);
  if (stream != stages_.exporter->launch().graphics.streams.rasterised) return {};
  for (const PrimitiveThread& primitive : batch.primitives) {
    const auto& at = primitive.corners;
    if (auto drawn = draw(*output, {at[0], at[1], at[2]}, shape); !drawn) return drawn;
  }
  return {};
}

Result<void> GeometryPipeline::run_ngg(const Batch& batch) {
  const auto output = stages_.exporter->shade(batch);
  if (!output) return pass_on(output);
  const isa::GeometryState& geometry = stages_.exporter->launch().graphics.geometry;
  const bool sets_shape = geometry.has_shader || geometry.shapes[0] == PrimitiveShape::Rectangle;
  for (const auto& corners : output->primitives) {
    if (!corners) continue;
    if (auto drawn = draw(*output, *corners, sets_shape ? geometry.shapes[0] : shape_); !drawn)
      return drawn;
  }
  return {};
}

Result<void> GeometryPipeline::run_gs(const Batch& batch) {
  if (stages_.es != nullptr) {
    if (const auto shaded = stages_.es->shade(batch); !shaded) return pass_on(shaded);
  }
  const auto output = stages_.gs->shade(batch);
  if (!output) return pass_on(output);
  const isa::StreamState& streams = stages_.exporter->launch().graphics.streams;
  for (u32 stream = 0; stream < isa::kStreamCount; ++stream) {
    if (stream != streams.rasterised && !test_bit(streams.enabled, stream)) continue;
    if (auto copied = copy_stream(*output, stream); !copied) return copied;
  }
  return {};
}

Result<void> GeometryPipeline::copy_stream(const StageOutput& output, u32 stream) {
  const PrimitiveShape shape = stages_.gs->launch().graphics.geometry.shapes[stream];
  const isa::PrimitiveType type = strip_of(shape);
  Batcher copies(vs_limits(*stages_.exporter),
                 [&](const Batch& batch) { return run_vs(batch, stream, shape); });
  u32 before_thread = 0;
  for (u32 thread = 0; thread < output.emitted.size(); ++thread) {
    u32 before_strip = 0;
    for (const u32 length : output.emitted[thread][stream].lengths) {
      for (u32 index = 0; index < primitive_count(type, length); ++index) {
        const AssembledPrimitive assembled = assemble_primitive(type, length, index);
        InputPrimitive primitive{.corners = assembled.corners};
        for (u32 corner = 0; corner < assembled.corners; ++corner) {
          const u32 nth = before_strip + assembled.vertices[corner];
          primitive.vertices[corner] = {
              .identity = before_thread + nth,
              .index = stages_.gs->emitted_vertex_offset(thread, stream, nth)};
        }
        if (auto added = copies.add(primitive); !added) return added;
      }
      before_strip += length;
    }
    before_thread += before_strip;
  }
  return copies.flush();
}

}  // namespace relane::interp
