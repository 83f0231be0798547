// What the threads of a stage before the rasteriser start with.
#include <algorithm>
#include <bit>

#include "interp/vertex_stage.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

using isa::HardwareStage;

/// The ring between ES and GS interleaves this many vertices, and the ring after GS this many
/// threads, a dword of each at a time.
constexpr u32 kEsInterleave = 64;
constexpr u32 kGsInterleave = 16;
/// In a merged geometry shader, the VGPRs from here on are the vertex's.
constexpr u32 kFirstVertexVgpr = 5;

template <typename Thread>
u32 count_of(const std::vector<Thread>& threads) {
  return static_cast<u32>(threads.size());
}

u32 vertex_input(const isa::StageInput& input, const Batch& batch, u32 thread) {
  using enum isa::InputKind;
  if (thread >= batch.vertices.size()) return 0;
  const VertexThread& vertex = batch.vertices[thread];
  switch (input.kind) {
    case VertexIndex:
    case CopyOffset: return vertex.index;
    case InstanceIndex: return vertex.instance / input.argument;
    case PrimitiveId: return vertex.primitive_id;
    case ControlPointInGroup: return thread;
    case PatchInGroup: return vertex.patch_in_group;
    case DomainCoordinate: return std::bit_cast<u32>(vertex.coordinate[input.argument]);
    default: return input.argument;
  }
}

}  // namespace

u32 VertexStage::primitive_amplification() const {
  const u32 given =
      isa::GivenRegisters(shader()).get(isa::fields::GE_NGG_SUBGRP_CNTL::PRIM_AMP_FACTOR);
  return std::min(given != 0 ? given : launch().graphics.geometry.most_vertices, kMostGroupThreads);
}

u32 VertexStage::amplification() const {
  const isa::GeometryState& geometry = launch().graphics.geometry;
  if (launch().stage != HardwareStage::Ngg || !geometry.has_shader) return 1;
  return std::max({geometry.most_vertices, primitive_amplification(), 1U});
}

u32 VertexStage::thread_count(const Batch& batch) const {
  const u32 vertices = count_of(batch.vertices);
  const u32 primitives = count_of(batch.primitives) * amplification();
  const HardwareStage stage = launch().stage;
  if (stage == HardwareStage::Ls || stage == HardwareStage::Es || stage == HardwareStage::Vs)
    return vertices;
  return isa::traits_of(launch().arch).merges_stages ? std::max(vertices, primitives) : primitives;
}

u32 VertexStage::emitted_vertex_offset(u32 thread, u32 stream, u32 nth) const {
  const isa::GeometryState& geometry = launch().graphics.geometry;
  const u32 start = geometry.stream_starts[stream];
  const u32 end =
      stream + 1 < isa::kStreamCount ? geometry.stream_starts[stream + 1] : geometry.output_dwords;
  const u32 lane = thread % launch().wave_size;
  const u32 in_block = lane % kGsInterleave;
  return (thread - lane) * geometry.output_dwords + start * launch().wave_size +
         (lane - in_block) * (end - start) + nth * kGsInterleave + in_block;
}

u32 VertexStage::wave_input(const isa::StageInput& input, const Batch& batch,
                            const StreamWave& stream, u32 wave) const {
  using enum isa::InputKind;
  const isa::GeometryState& geometry = launch().graphics.geometry;
  const u32 size = launch().wave_size;
  const u32 vertices = count_of(batch.vertices);
  const u32 primitives = count_of(batch.primitives);
  const auto in_wave = [&](u32 count) {
    return std::min(count - std::min(count, wave * size), size);
  };
  switch (input.kind) {
    case RingOffset: {
      const auto ring = static_cast<isa::Ring>(input.argument);
      if (ring == isa::Ring::EsGs) return 4 * wave * size * geometry.input_dwords;
      return ring == isa::Ring::GsVs ? 4 * wave * size * geometry.output_dwords : 0;
    }
    case HullGroupSize:
      return isa::Launch{
          .arch = launch().arch, .wave_size = size, .workgroup_size = {primitives, 1, 1}}
          .group_size_value(wave);
    case StreamConfig: return isa::stream_config(stream.stream, stream.vertices_to_write);
    case StreamIndex: return stream.written_before;
    case NggGroupInfo:
      // With a geometry shader these count what may be exported, not what came in.
      if (!geometry.has_shader) return isa::ngg_group_info(vertices, primitives);
      return isa::ngg_group_info(primitives * geometry.most_vertices,
                                 primitives * primitive_amplification());
    case MergedWaveInfo:
      return isa::merged_wave_info(in_wave(vertices), in_wave(primitives), wave,
                                   divide_up(thread_count(batch), size));
    case DrawRegister: return isa::GivenRegisters(shader()).get(Register{input.argument});
    default: return input.argument;
  }
}

bool VertexStage::is_primitive_input(const isa::StageInput& input) const {
  using enum isa::InputKind;
  if (input.kind != PrimitiveId) {
    return input.kind == HullIds || input.kind == CornerOffset || input.kind == CornerPair ||
           input.kind == GeometryInstance;
  }
  const HardwareStage stage = launch().stage;
  return stage != HardwareStage::Es && stage != HardwareStage::Vs && input.index < kFirstVertexVgpr;
}

u32 VertexStage::primitive_input(const isa::StageInput& input, const Batch& batch,
                                 u32 thread) const {
  using enum isa::InputKind;
  if (thread >= batch.primitives.size()) return 0;
  const isa::GraphicsLaunch& graphics = launch().graphics;
  const PrimitiveThread& primitive = batch.primitives[thread];
  const auto& corners = primitive.corners;
  const u32 dwords = graphics.geometry.input_dwords;
  switch (input.kind) {
    case HullIds: return thread / graphics.tessellation->output_points | primitive.invocation << 8;
    case CornerOffset: {
      const u32 in_block = corners[input.argument] % kEsInterleave;
      return (corners[input.argument] - in_block) * dwords + in_block;
    }
    case CornerPair: {
      if (graphics.geometry.passthrough) {
        return input.argument == 0
                   ? isa::ngg_exported_primitive({corners[0], corners[1], corners[2]})
                   : 0;
      }
      const u32 first = 2 * input.argument;
      return (corners[first] * dwords & 0xffff) | corners[first + 1] * dwords << 16;
    }
    case GeometryInstance: return primitive.invocation;
    default: return primitive.id;
  }
}

Result<StageOutput> VertexStage::shade(const Batch& batch, const StreamWave& stream) {
  const HardwareStage stage = launch().stage;
  const u32 size = launch().wave_size;
  const u32 threads = thread_count(batch);
  out_ = {};
  if (stage == HardwareStage::Vs || stage == HardwareStage::Ngg)
    out_.vertices.resize(align_up(threads, size));
  if (stage == HardwareStage::Gs) out_.emitted.resize(batch.primitives.size());
  if (stage == HardwareStage::Ngg && !launch().graphics.geometry.has_shader) {
    for (const PrimitiveThread& each : batch.primitives)
      out_.primitives.emplace_back(
          isa::NggCorners{each.corners[0], each.corners[1], each.corners[2]});
  }

  const auto ran = run(
      threads, ~u64{0},
      [&](const isa::StageInput& input, u32 wave) {
        return wave_input(input, batch, stream, wave);
      },
      [&](const isa::StageInput& input, u32 thread) {
        return is_primitive_input(input) ? primitive_input(input, batch, thread)
                                         : vertex_input(input, batch, thread);
      });
  if (!ran) return pass_on(ran);
  return std::move(out_);
}

}  // namespace relane::interp
