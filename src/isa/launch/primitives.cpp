#include <algorithm>
#include <bit>

#include "isa/launch/stage_registers.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

using namespace fields;

auto impossible(const GivenRegisters& registers, const Field& field, std::string_view why) {
  return registers.refuse(field, why, ErrorKind::InvalidInput);
}

Result<void> require_given(const GivenRegisters& registers, std::string_view user,
                           std::initializer_list<Register> needed) {
  for (const Register address : needed) {
    if (registers.has(address)) continue;
    return fail(ErrorKind::InvalidInput, "{} needs {}", user, register_name(address));
  }
  return {};
}

Result<TessellationState> read_tessellation(const GivenRegisters& registers) {
  using namespace VGT_LS_HS_CONFIG;
  using namespace VGT_TF_PARAM;
  constexpr u32 kMostThreads = 256;
  const auto given =
      require_given(registers, "tessellation", {Register::VgtLsHsConfig, Register::VgtTfParam});
  if (!given) return pass_on(given);
  TessellationState state{.input_points = registers.get(HS_NUM_INPUT_CP),
                          .output_points = registers.get(HS_NUM_OUTPUT_CP),
                          .patches_in_group = registers.get(NUM_PATCHES),
                          .domain = static_cast<Domain>(registers.get(TYPE)),
                          .spacing = static_cast<Spacing>(registers.get(PARTITIONING)),
                          .output = static_cast<TessellatorOutput>(registers.get(TOPOLOGY))};
  for (const Field& points : {HS_NUM_INPUT_CP, HS_NUM_OUTPUT_CP}) {
    if (registers.get(points) - 1 >= kMostControlPoints)
      return impossible(registers, points, "a patch has 1 to 32 control points");
  }
  const u32 threads = state.patches_in_group * std::max(state.input_points, state.output_points);
  if (threads - 1 >= kMostThreads)
    return impossible(registers, NUM_PATCHES, "a hull workgroup has 1 to 256 threads");
  if (state.domain > Domain::Quads) return impossible(registers, TYPE, "there is no such domain");
  if (state.spacing > Spacing::FractionalEven)
    return impossible(registers, PARTITIONING, "there is no such spacing");
  const bool makes_lines = state.output == TessellatorOutput::Lines;
  if (state.output > TessellatorOutput::Anticlockwise ||
      (state.output != TessellatorOutput::Points &&
       makes_lines != (state.domain == Domain::Isolines))) {
    return impossible(registers, TOPOLOGY, "the domain can't be cut into these");
  }
  const bool is_dynamic = registers.is_set(VGT_SHADER_STAGES_EN::DYNAMIC_HS);
  state.off_chip = is_dynamic || registers.traits().merges_stages;
  state.first_factor_dword = is_dynamic && registers.traits().has_factor_control_word ? 1 : 0;
  const auto limit = [&](Register address, float fallback) {
    const auto bits = registers.find(address);
    const float given_limit = bits ? std::bit_cast<float>(*bits) : fallback;
    return given_limit >= 0 ? std::min(given_limit, 64.0F) : 0.0F;
  };
  state.least_factor = limit(Register::VgtHosMinTessLevel, 0);
  state.most_factor = limit(Register::VgtHosMaxTessLevel, 64);
  return state;
}

Result<void> read_geometry_outputs(const GivenRegisters& registers, bool ngg,
                                   GeometryState& state) {
  using namespace VGT_GS_OUT_PRIM_TYPE;
  using VGT_GS_INSTANCE_CNT::CNT;
  using VGT_GS_MAX_VERT_OUT::MAX_VERT_OUT;
  state.most_vertices = registers.get(MAX_VERT_OUT);
  if (state.most_vertices > (ngg ? 256 : 1024))
    return impossible(registers, MAX_VERT_OUT, "the hardware can't emit so many vertices");
  if (registers.is_set(VGT_GS_INSTANCE_CNT::ENABLE))
    state.instances = std::max(registers.get(CNT), 1U);
  const std::array types{OUTPRIM_TYPE, OUTPRIM_TYPE_1, OUTPRIM_TYPE_2, OUTPRIM_TYPE_3};
  for (u32 stream = 0; stream < kStreamCount; ++stream) {
    const Field& type = types[registers.is_set(UNIQUE_TYPE_PER_STREAM) ? stream : 0];
    state.shapes[stream] = static_cast<PrimitiveShape>(registers.get(type));
    if (state.shapes[stream] > (ngg ? PrimitiveShape::Rectangle : PrimitiveShape::Triangle))
      return impossible(registers, type, "a geometry shader can't emit these");
  }
  if (ngg) return {};
  state.output_dwords = registers.get(VGT_GSVS_RING_ITEMSIZE::ITEMSIZE);
  for (u32 stream = 1; stream < kStreamCount; ++stream) {
    const Field start =
        VGT_GSVS_RING_OFFSET_1::OFFSET.of(register_after(Register::VgtGsvsRingOffset1, stream - 1));
    state.stream_starts[stream] = registers.get(start, state.output_dwords);
    if (state.stream_starts[stream] > state.output_dwords)
      return impossible(registers, start, "the stream starts past VGT_GSVS_RING_ITEMSIZE");
  }
  if (!registers.traits().merges_stages && registers.is_set(VGT_GS_MODE::ONCHIP))
    return registers.refuse(VGT_GS_MODE::ONCHIP, "geometry rings in LDS are not supported");
  return require_given(registers, "a geometry shader", {Register::VgtGsvsRingItemsize});
}

Result<void> read_geometry(const GivenRegisters& registers, GraphicsLaunch& graphics) {
  using namespace VGT_GS_ONCHIP_CNTL;
  GeometryState& state = graphics.geometry;
  const PrimitiveShape shape =
      graphics.tessellation ? graphics.tessellation->shape() : shape_of(graphics.primitive_type);
  state.has_shader = registers.is_set(VGT_SHADER_STAGES_EN::GS_EN);
  state.passthrough = registers.is_set(VGT_SHADER_STAGES_EN::PRIMGEN_PASSTHRU_EN);
  state.input_dwords = registers.get(VGT_ESGS_RING_ITEMSIZE::ITEMSIZE, 1);
  state.corners = shape == PrimitiveShape::Unknown ? 0 : corners_of(shape);
  state.shapes.fill(rasterised_shape(registers));
  // Left out, they allow a wave.
  state.vertices_in_group = registers.get(ES_VERTS_PER_SUBGRP, 64);
  state.primitives_in_group = registers.get(GS_PRIMS_PER_SUBGRP, 64);
  if (!state.has_shader) return {};
  if (has_adjacency(graphics.primitive_type)) state.corners *= 2;
  auto given = require_given(
      registers, "a geometry shader",
      {Register::VgtGsMaxVertOut, Register::VgtGsOutPrimType, Register::VgtEsgsRingItemsize});
  if (!given) return given;
  if (state.corners == 0)
    return fail(ErrorKind::InvalidInput, "a geometry shader needs VGT_PRIMITIVE_TYPE");
  return read_geometry_outputs(registers, graphics.vertex.ngg, state);
}

Result<void> read_streams(const GivenRegisters& registers, GraphicsLaunch& graphics) {
  using namespace VGT_STRMOUT_CONFIG;
  StreamState& streams = graphics.streams;
  streams.enabled = static_cast<u8>(registers.get(STREAMOUT_EN));
  u32 rasterised = registers.get(RAST_STREAM);
  if (registers.is_set(USE_RAST_STREAM_MASK)) {
    const u32 mask = registers.get(RAST_STREAM_MASK);
    if (!std::has_single_bit(mask))
      return registers.refuse(RAST_STREAM_MASK, "exactly one stream must be rasterised");
    rasterised = static_cast<u32>(std::countr_zero(mask));
  }
  const u32 count = graphics.geometry.has_shader && !graphics.vertex.ngg ? kStreamCount : 1;
  if (rasterised >= count) return impossible(registers, RAST_STREAM, "there is no such stream");
  streams.rasterised = static_cast<u8>(rasterised);
  // Under NGG the shader writes its streams by itself.
  streams.enabled &= graphics.vertex.ngg ? 0 : low_mask(count);
  for (u32 stream = 0; stream < kStreamCount; ++stream) {
    streams.buffers[stream] =
        static_cast<u8>(bit_field(registers.get(Register::VgtStrmoutBufferConfig), 4 * stream, 4));
    // Drivers enable all four. One that goes nowhere has no effect.
    if (streams.buffers[stream] == 0 && stream != rasterised) streams.enabled &= ~(1U << stream);
  }
  return {};
}

std::optional<Restart> read_restart(const GivenRegisters& registers) {
  const bool by_old_register = registers.is_set(VGT_MULTI_PRIM_IB_RESET_EN::RESET_EN);
  if (!by_old_register && !registers.is_set(GE_MULTI_PRIM_IB_RESET_EN::RESET_EN))
    return std::nullopt;
  const auto index = registers.find(Register::VgtMultiPrimIbResetIndx, 0);
  if (!index) return Restart{};
  return Restart{*index, registers.traits().restarts_by_all_bits ||
                             registers.is_set(GE_MULTI_PRIM_IB_RESET_EN::MATCH_ALL_BITS)};
}

}  // namespace

PrimitiveShape shape_of(PrimitiveType type) {
  using enum PrimitiveType;
  switch (type) {
    case Points: return PrimitiveShape::Point;
    case Lines:
    case LineStrip:
    case LineLoop:
    case LinesAdjacency:
    case LineStripAdjacency: return PrimitiveShape::Line;
    case Triangles:
    case TriangleFan:
    case TriangleStrip:
    case TrianglesAdjacency:
    case TriangleStripAdjacency:
    case Quads:
    case QuadStrip:
    case Polygon: return PrimitiveShape::Triangle;
    case Rectangles: return PrimitiveShape::Rectangle;
    default: return PrimitiveShape::Unknown;
  }
}

PrimitiveShape rasterised_shape(const GivenRegisters& registers) {
  using namespace VGT_SHADER_STAGES_EN;
  const auto emitted = registers.find(VGT_GS_OUT_PRIM_TYPE::OUTPRIM_TYPE);
  const auto shape = static_cast<PrimitiveShape>(std::min(emitted.value_or(4), 4U));
  if (registers.is_set(GS_EN)) return shape;
  if (registers.is_set(HS_EN)) {
    const auto output = static_cast<TessellatorOutput>(registers.get(VGT_TF_PARAM::TOPOLOGY));
    return TessellationState{.output = output}.shape();
  }
  if (registers.is_set(PRIMGEN_EN) && shape == PrimitiveShape::Rectangle) return shape;
  return shape_of(static_cast<PrimitiveType>(registers.get(VGT_PRIMITIVE_TYPE::PRIM_TYPE)));
}

Result<void> read_primitive_state(const GivenRegisters& registers, GraphicsLaunch& graphics) {
  using VGT_PRIMITIVE_TYPE::PRIM_TYPE;
  PrimitiveType& type = graphics.primitive_type;
  type = static_cast<PrimitiveType>(registers.get(PRIM_TYPE));
  if (registers.is_set(VGT_SHADER_STAGES_EN::HS_EN)) {
    if (type != PrimitiveType::None && type != PrimitiveType::Patches)
      return impossible(registers, PRIM_TYPE, "tessellation takes patches");
    const auto state = read_tessellation(registers);
    if (!state) return pass_on(state);
    graphics.tessellation = *state;
    type = PrimitiveType::Patches;
  } else if (type == PrimitiveType::Patches) {
    return impossible(registers, PRIM_TYPE, "patches need tessellation");
  } else if (type != PrimitiveType::None && shape_of(type) == PrimitiveShape::Unknown) {
    return registers.refuse(PRIM_TYPE, "this kind of primitive is not supported");
  }
  graphics.restart = read_restart(registers);
  if (auto read = read_geometry(registers, graphics); !read) return read;
  return read_streams(registers, graphics);
}

}  // namespace relane::isa
