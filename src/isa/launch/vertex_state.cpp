// What the hardware stages that export vertices share.
#include "isa/launch/stage_registers.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr std::string_view kNoPrimitiveData = "data for each primitive is not supported";

constexpr FixedField kFixedForVertices[] = {
    {SPI_VS_OUT_CONFIG::PRIM_EXPORT_COUNT, kNoPrimitiveData},
    {VGT_DRAW_PAYLOAD_CNTL::EN_PRIM_PAYLOAD, kNoPrimitiveData},
    {GE_STEREO_CNTL::EN_STEREO, "stereo drawing is not supported"}};

constexpr FixedField kFixedForMiscVector[] = {
    {PA_CL_VS_OUT_CNTL::USE_VTX_GS_CUT_FLAG, "a vertex cannot cut its own strip"},
    {PA_CL_VS_OUT_CNTL::USE_VTX_SHD_OBJPRIM_ID, kNoPrimitiveData},
    {PA_CL_VS_OUT_CNTL::USE_VTX_VRS_RATE, "shading rates are not supported"}};

constexpr Field kPositionFormats[] = {
    SPI_SHADER_POS_FORMAT::POS0_EXPORT_FORMAT, SPI_SHADER_POS_FORMAT::POS1_EXPORT_FORMAT,
    SPI_SHADER_POS_FORMAT::POS2_EXPORT_FORMAT, SPI_SHADER_POS_FORMAT::POS3_EXPORT_FORMAT};

/// Whether triangles are drawn as points or as lines.
bool outlines_as(const GivenRegisters& registers, PrimitiveShape shape) {
  using namespace PA_SU_SC_MODE_CNTL;
  const auto type = static_cast<u32>(shape);
  return registers.is_set(POLY_MODE) && rasterised_shape(registers) >= PrimitiveShape::Triangle &&
         (registers.get(POLYMODE_FRONT_PTYPE) == type ||
          registers.get(POLYMODE_BACK_PTYPE) == type);
}

Result<void> check_misc_vector(const GivenRegisters& registers) {
  using namespace PA_CL_VS_OUT_CNTL;
  const PrimitiveShape shape = rasterised_shape(registers);
  const bool outlines = outlines_as(registers, PrimitiveShape::Line);
  if (registers.is_set(USE_VTX_EDGE_FLAG) &&
      (outlines || outlines_as(registers, PrimitiveShape::Point))) {
    return registers.refuse(USE_VTX_EDGE_FLAG, "Vulkan outlines every edge");
  }
  if (registers.is_set(USE_VTX_LINE_WIDTH) &&
      (outlines || shape == PrimitiveShape::Line || shape == PrimitiveShape::Unknown)) {
    return registers.refuse(USE_VTX_LINE_WIDTH, "a vertex cannot set a line's width");
  }
  return check_fields(registers, kFixedForMiscVector);
}

Result<void> read_fixed_point_size(const GivenRegisters& registers, VertexState& vertex) {
  using namespace PA_SU_POINT_SIZE;
  const PrimitiveShape shape = rasterised_shape(registers);
  const bool may_draw_points = shape == PrimitiveShape::Point ||
                               outlines_as(registers, PrimitiveShape::Point) ||
                               (shape == PrimitiveShape::Unknown && registers.has(kAddress));
  vertex.fixed_point_size = may_draw_points && !vertex.point_size;
  if (!vertex.fixed_point_size || registers.get(WIDTH) == registers.get(HEIGHT)) return {};
  return registers.refuse(HEIGHT, "Vulkan's points are square");
}

/// A bit for each channel of a position export that something reads.
u32 used_channels(const VertexState& vertex, PositionExport what) {
  const u32 distances = u32{vertex.clip_distances} | vertex.cull_distances;
  switch (what) {
    case PositionExport::Unused: return 0;
    case PositionExport::Position: return 0xf;
    case PositionExport::Distances0To3: return distances & 0xf;
    case PositionExport::Distances4To7: return distances >> 4;
    case PositionExport::Misc: break;
  }
  const u32 viewport = vertex.viewport_above_layer ? 4 : 8;
  return (vertex.point_size ? 1 : 0) | (vertex.viewport ? viewport : 0) |
         (vertex.layer || vertex.kill != VertexKill::Never ? 4 : 0);
}

Result<void> read_position_formats(const GivenRegisters& registers, VertexState& vertex) {
  for (u32 index = 0; index < vertex.formats.size(); ++index) {
    const Field& field = kPositionFormats[index];
    const auto format = static_cast<PositionFormat>(registers.get(field));
    if (format > PositionFormat::Whole)
      return registers.refuse(field, "there is no such format", ErrorKind::InvalidInput);
    const u32 channels = format == PositionFormat::X ? 1 : format == PositionFormat::XY ? 2 : 4;
    if (used_channels(vertex, vertex.positions[index]) >> channels != 0)
      return registers.refuse(field, "the format leaves out a channel that is used");
    vertex.formats[index] = format;
  }
  return {};
}

}  // namespace

Result<void> read_vertex_outputs(const GivenRegisters& registers, VertexState& vertex) {
  using namespace PA_CL_VS_OUT_CNTL;
  if (auto checked = check_fields(registers, kFixedForVertices); !checked) return checked;
  const u32 control = registers.get(kAddress);
  const bool misc = VS_OUT_MISC_VEC_ENA.is_set_in(control);
  const bool low_distances = VS_OUT_CCDIST0_VEC_ENA.is_set_in(control);
  const bool high_distances = VS_OUT_CCDIST1_VEC_ENA.is_set_in(control);
  u32 next = 1;
  if (misc) {
    if (auto checked = check_misc_vector(registers); !checked) return checked;
    vertex.positions[next++] = PositionExport::Misc;
  }
  if (low_distances) vertex.positions[next++] = PositionExport::Distances0To3;
  if (high_distances) vertex.positions[next++] = PositionExport::Distances4To7;

  const u32 exported = (low_distances ? 0x0f : 0) | (high_distances ? 0xf0 : 0);
  // The guest ignores a point's clip distances, where Vulkan would cull by them.
  const bool points = rasterised_shape(registers) == PrimitiveShape::Point;
  const u32 clipping = CLIP_DIST_ENA.in(control) & (points ? CULL_DIST_ENA.in(control) : ~0U);
  vertex.clip_distances = static_cast<u8>(clipping & exported);
  // Clipping by a distance already removes all that culling by it would.
  vertex.cull_distances = static_cast<u8>(CULL_DIST_ENA.in(control)&exported & ~clipping);
  vertex.point_size = misc && USE_VTX_POINT_SIZE.is_set_in(control);
  vertex.layer = misc && USE_VTX_RENDER_TARGET_INDX.is_set_in(control);
  vertex.viewport = misc && USE_VTX_VIEWPORT_INDX.is_set_in(control);
  vertex.viewport_above_layer = registers.traits().viewport_above_layer;
  if (auto read = read_fixed_point_size(registers, vertex); !read) return read;
  if (auto read = read_position_state(registers, vertex); !read) return read;
  return read_position_formats(registers, vertex);
}

Result<void> check_position_export(const VertexState& vertex, u32 index, u32 channels,
                                   bool compressed) {
  const PositionExport what = vertex.positions[index];
  const u32 used = used_channels(vertex, what) & channels;
  if (used == 0) return {};
  const PositionFormat format = vertex.formats[index];
  if (format != PositionFormat::Unknown && compressed != (format == PositionFormat::Compressed)) {
    return fail(ErrorKind::InvalidInput,
                "the export and SPI_SHADER_POS_FORMAT.{} disagree about compression",
                kPositionFormats[index].name);
  }
  if (compressed && what == PositionExport::Misc && used != 1) {
    return fail(ErrorKind::Unsupported,
                "how a compressed export holds a layer, a viewport or a kill flag is not known");
  }
  const bool combines_channels = vertex.unclipped || vertex.depth_from_minus_w ||
                                 (vertex.clip_planes | vertex.cull_planes) != 0;
  if (what == PositionExport::Position && used != 0xf && combines_channels) {
    return fail(ErrorKind::Unsupported,
                "with this PA_CL_CLIP_CNTL, one export must give the whole position");
  }
  return {};
}

}  // namespace relane::isa
