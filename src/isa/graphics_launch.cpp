#include "isa/graphics_launch.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relane::isa {
namespace {

/// Reads the caller's registers. Where one is given twice, the later value counts.
class StageRegisters {
 public:
  explicit StageRegisters(const Shader& shader) : shader_(shader) {}

  std::optional<u32> find(Register address) const {
    const auto found = std::find_if(shader_.registers.rbegin(), shader_.registers.rend(),
                                    [&](RegisterValue given) { return given.address == address; });
    return found == shader_.registers.rend() ? std::nullopt : std::optional(found->value);
  }
  u32 get(Register address, u32 fallback = 0) const { return find(address).value_or(fallback); }

  bool gfx10() const {
    return shader_.arch == Arch::Gfx1013 || shader_.arch == Arch::Gfx1030 ||
           shader_.arch == Arch::Ps5;
  }

  u32 user_sgpr_count(Register rsrc2) const {
    const std::optional<u32> word = find(rsrc2);
    if (!word) return shader_.user_sgpr_count;
    return bit_field(*word, 1, 5) | (gfx10() ? bit_field(*word, 27, 1) << 5 : 0);
  }

 private:
  const Shader& shader_;
};

void append_input(std::vector<StageInput>& inputs, u32& index, InputKind kind, u32 argument = 0) {
  inputs.push_back({static_cast<u8>(index++), kind, argument});
}

/// The four VGPRs that identify a vertex, of which `last` is the last that the hardware fills.
void append_vertex_ids(const StageRegisters& registers, u32 index, u32 last,
                       std::vector<StageInput>& vgprs) {
  append_input(vgprs, index, InputKind::VertexIndex);
  for (u32 slot = 1; slot <= std::min(last, 2U); ++slot) {
    const u32 rate = registers.get(
        slot == 1 ? Register::VgtInstanceStepRate0 : Register::VgtInstanceStepRate1, 1);
    // gfx10 has user VGPRs here instead. A rate of 0 never steps.
    const bool steps = !registers.gfx10() && rate != 0;
    append_input(vgprs, index, steps ? InputKind::InstanceIndex : InputKind::Constant,
                 steps ? rate : 0);
  }
  if (last == 3) append_input(vgprs, index, InputKind::InstanceIndex, 1);
}

Result<void> describe_classic_inputs(const StageRegisters& registers, GraphicsLaunch& launch) {
  const u32 rsrc2 = registers.get(Register::SpiShaderPgmRsrc2Vs);
  if (bit_field(rsrc2, 8, 5) != 0) {
    return fail(ErrorKind::Unsupported, "stream output is not supported (SPI_SHADER_PGM_RSRC2_VS)");
  }
  launch.rsrc1 = registers.find(Register::SpiShaderPgmRsrc1Vs);
  launch.user_sgpr_count = registers.user_sgpr_count(Register::SpiShaderPgmRsrc2Vs);
  u32 sgpr = launch.user_sgpr_count;
  if (test_bit(rsrc2, 7)) append_input(launch.sgprs, sgpr, InputKind::Constant);  // off-chip base
  if (test_bit(rsrc2, 0)) launch.scratch_offset_sgpr = sgpr;
  append_vertex_ids(registers, 0, launch.rsrc1 ? bit_field(*launch.rsrc1, 24, 2) : 3, launch.vgprs);
  return {};
}

void describe_ngg_inputs(const StageRegisters& registers, bool passthrough,
                         GraphicsLaunch& launch) {
  const std::optional<u32> rsrc2 = registers.find(Register::SpiShaderPgmRsrc2Gs);
  launch.rsrc1 = registers.find(Register::SpiShaderPgmRsrc1Gs);
  launch.first_user_sgpr = 8;
  launch.user_sgpr_count = registers.user_sgpr_count(Register::SpiShaderPgmRsrc2Gs);
  launch.sgprs = {{2, InputKind::NggGroupInfo}, {3, InputKind::NggWaveInfo}};
  if (test_bit(rsrc2.value_or(0), 0)) launch.scratch_offset_sgpr = 5;

  // Without pass-through, vertices come as 16-bit offsets into the ring between ES and GS.
  const u32 item = bit_field(registers.get(Register::VgtEsgsRingItemsize, 1), 0, 15);
  launch.vgprs = {{0, InputKind::Constant, passthrough ? kNggUntouchedPrimitive : item << 16},
                  {1, InputKind::Constant, passthrough ? 0 : 2 * item},
                  {2, InputKind::Constant},
                  {3, InputKind::Constant},
                  {4, InputKind::Constant}};
  append_vertex_ids(registers, 5, rsrc2 ? bit_field(*rsrc2, 16, 2) : 3, launch.vgprs);
}

Result<void> describe_vertex_outputs(const StageRegisters& registers, VertexState& vertex) {
  const u32 control = registers.get(Register::PaClVsOutCntl);
  if (test_bit(control, 20)) {
    return fail(ErrorKind::Unsupported,
                "the vertex kill flag is not supported (PA_CL_VS_OUT_CNTL)");
  }
  const bool misc = test_bit(control, 21);
  u32 next = 1;
  if (misc) vertex.positions[next++] = PositionExport::Misc;
  if (test_bit(control, 22)) vertex.positions[next++] = PositionExport::Distances0To3;
  if (test_bit(control, 23)) vertex.positions[next++] = PositionExport::Distances4To7;

  const u32 exported = (test_bit(control, 22) ? 0x0f : 0) | (test_bit(control, 23) ? 0xf0 : 0);
  vertex.clip_distances = static_cast<u8>(control & exported);
  // Clipping by a distance already removes all that culling by it would.
  vertex.cull_distances = static_cast<u8>((control >> 8) & exported & ~control);
  vertex.point_size = misc && test_bit(control, 16);
  vertex.layer = misc && test_bit(control, 18);
  vertex.viewport = misc && test_bit(control, 19);
  vertex.viewport_above_layer = registers.gfx10();
  return {};
}

Result<void> describe_vertex(const Shader& shader, GraphicsLaunch& launch) {
  constexpr u32 kPrimitiveGeneration = 1 << 13;
  const StageRegisters registers(shader);
  const u32 stages = registers.get(Register::VgtShaderStagesEn,
                                   shader.arch == Arch::Ps5 ? kPrimitiveGeneration : 0);
  launch.vertex.ngg = registers.gfx10() && (stages & kPrimitiveGeneration) != 0;
  if (bit_field(stages, 0, 3) != 0) {
    return fail(ErrorKind::Unsupported,
                "tessellation is not supported (VGT_SHADER_STAGES_EN is {:#x})", stages);
  }
  if (test_bit(stages, 5) || (!launch.vertex.ngg && bit_field(stages, 3, 5) != 0)) {
    return fail(ErrorKind::Unsupported,
                "geometry shaders are not supported (VGT_SHADER_STAGES_EN is {:#x})", stages);
  }
  if (test_bit(registers.get(Register::VgtPrimitiveidEn), 0)) {
    return fail(ErrorKind::Unsupported,
                "Vulkan tells a vertex shader nothing of its primitive (VGT_PRIMITIVEID_EN)");
  }
  if (launch.vertex.ngg) {
    describe_ngg_inputs(registers, test_bit(stages, 25), launch);
  } else if (auto described = describe_classic_inputs(registers, launch); !described) {
    return described;
  }
  return describe_vertex_outputs(registers, launch.vertex);
}

/// Appends the VGPRs that one bit of SPI_PS_INPUT_ADDR allocates.
void append_pixel_input(u32 bit, u32 baryc_control, u32& index, std::vector<StageInput>& vgprs) {
  constexpr PixelLocation kLocations[] = {PixelLocation::Sample, PixelLocation::Centre,
                                          PixelLocation::Centroid};
  const auto append = [&](InputKind kind, u32 argument = 0) {
    append_input(vgprs, index, kind, argument);
  };
  switch (bit) {
    case 3:
      for (u32 component = 0; component < 3; ++component) append(InputKind::PullModel, component);
      return;
    case 7: return append(InputKind::Constant);  // the line stipple, refused if it is enabled
    case 8:
    case 9:
    case 10:
    case 11: return append(InputKind::Position, bit - 8);
    case 12: return append(InputKind::FrontFace, bit_field(baryc_control, 24, 1));
    case 13: return append(InputKind::Ancillary);
    case 14: return append(InputKind::Coverage);
    case 15: return append(InputKind::FixedPosition);
    default:
      const auto location = static_cast<u32>(kLocations[bit % 4]);
      append(bit < 4 ? InputKind::PerspectiveI : InputKind::LinearI, location);
      append(bit < 4 ? InputKind::PerspectiveJ : InputKind::LinearJ, location);
  }
}

Result<void> describe_pixel_inputs(const StageRegisters& registers, GraphicsLaunch& launch) {
  const u32 rsrc2 = registers.get(Register::SpiShaderPgmRsrc2Ps);
  launch.rsrc1 = registers.find(Register::SpiShaderPgmRsrc1Ps);
  launch.user_sgpr_count = registers.user_sgpr_count(Register::SpiShaderPgmRsrc2Ps);
  u32 sgpr = launch.user_sgpr_count;
  // The primitive mask of a wave that holds one primitive, then the wave's number.
  append_input(launch.sgprs, sgpr, InputKind::Constant);
  if (test_bit(rsrc2, 7)) append_input(launch.sgprs, sgpr, InputKind::Constant);
  if (test_bit(rsrc2, 0)) launch.scratch_offset_sgpr = sgpr;

  constexpr u32 kPerspectiveCentre = 0x02;
  constexpr u32 kAtSample = 0x11;
  const u32 enabled = registers.get(Register::SpiPsInputEna, kPerspectiveCentre);
  const u32 allocated = registers.get(Register::SpiPsInputAddr, enabled);
  const u32 baryc_control = registers.get(Register::SpiBarycCntl);
  if (test_bit(enabled, 7)) {
    return fail(ErrorKind::Unsupported, "Vulkan has no line stipple coordinate (SPI_PS_INPUT_ENA)");
  }
  if (bit_field(enabled, 8, 4) != 0 && bit_field(baryc_control, 16, 2) == 1) {
    return fail(ErrorKind::Unsupported, "Vulkan has no position of the centroid (SPI_BARYC_CNTL)");
  }
  u32 vgpr = 0;
  for (u32 bit = 0; bit < 16; ++bit) {
    if (!test_bit(allocated, bit)) continue;
    const size_t filled = launch.vgprs.size();
    append_pixel_input(bit, baryc_control, vgpr, launch.vgprs);
    if (!test_bit(enabled, bit)) launch.vgprs.resize(filled);
  }

  const std::optional<u32> eqaa = registers.find(Register::DbEqaa);
  launch.pixel.per_sample =
      eqaa ? bit_field(*eqaa, 4, 3) != 0
           : (enabled & kAtSample) != 0 || bit_field(baryc_control, 16, 2) == 2;
  launch.pixel.corner_positions = test_bit(baryc_control, 20);
  return {};
}

Attribute describe_attribute(u32 control, bool gfx10) {
  const bool flat = test_bit(control, 10);
  AttributeSource source = flat ? AttributeSource::Flat : AttributeSource::Interpolated;
  if (test_bit(control, 5)) source = flat ? AttributeSource::PerVertex : AttributeSource::Default;
  if (test_bit(control, 5) && test_bit(control, 17)) source = AttributeSource::PointCoord;
  return {.source = source,
          .parameter = static_cast<u8>(bit_field(control, 0, 5)),
          .default_value = static_cast<u8>(bit_field(control, 8, 2)),
          .packed_halves = gfx10 && test_bit(control, 19)};
}

std::array<std::optional<u8>, 4> export_channels(ExportFormat format, bool gfx10) {
  switch (format) {
    case ExportFormat::Zero: return {};
    case ExportFormat::R32: return {0};
    case ExportFormat::GR32: return {0, 1};
    case ExportFormat::AR32: return {0, std::nullopt, std::nullopt, gfx10 ? 1 : 3};
    default: return {0, 1, 2, 3};
  }
}

TargetType target_type(ExportFormat format, u32 color_info) {
  constexpr u32 kNumberUint = 4;
  constexpr u32 kNumberSint = 5;
  const u32 number = bit_field(color_info, 8, 3);
  if (number == kNumberUint) return TargetType::Uint;
  if (number == kNumberSint || format == ExportFormat::Sint16) return TargetType::Sint;
  return format == ExportFormat::Uint16 ? TargetType::Uint : TargetType::Float;
}

bool blends_two_sources(u32 control) {
  const auto names_second_source = [&](u32 first) {
    const u32 factor = bit_field(control, first, 5);
    return factor >= 15 && factor <= 18;
  };
  const bool separate_alpha = test_bit(control, 29);
  return test_bit(control, 30) &&
         (names_second_source(0) || names_second_source(8) ||
          (separate_alpha && (names_second_source(16) || names_second_source(24))));
}

Result<ExportFormat> export_format(u32 word, u32 index, Register from) {
  const u32 format = bit_field(word, 4 * index, 4);
  if (format <= static_cast<u32>(ExportFormat::Abgr32)) return static_cast<ExportFormat>(format);
  return fail(ErrorKind::InvalidInput, "{} holds the unknown export format {}", register_name(from),
              format);
}

/// Exports are numbered without gaps: the nth goes to the nth target that CB_SHADER_MASK enables.
Result<void> describe_colors(const Shader& shader, PixelState& pixel) {
  const StageRegisters registers(shader);
  const u32 formats = registers.get(Register::SpiShaderColFormat, 0x99999999);
  const u32 mask = registers.get(Register::CbShaderMask, ~0U);
  const bool dual_source = blends_two_sources(registers.get(Register::CbBlend0Control));
  u32 next = 0;
  for (u32 slot = 0; slot < (dual_source ? 2 : kColorTargetCount); ++slot) {
    if (!dual_source && bit_field(mask, 4 * slot, 4) == 0) continue;
    const auto format = export_format(formats, next, Register::SpiShaderColFormat);
    if (!format) return pass_on(format);
    const u32 target = dual_source ? 0 : slot;
    if (std::ranges::max(shader.target_swizzles[target].channels) > 3) {
      return fail(ErrorKind::InvalidInput, "target {}'s swizzle names a channel above 3", target);
    }
    pixel.colors[next++] = {.format = *format,
                            .type = target_type(*format, registers.get(cb_color_info(target))),
                            .target = static_cast<u8>(target),
                            .second_source = slot != target,
                            .channels = export_channels(*format, registers.gfx10()),
                            .swizzle = shader.target_swizzles[target]};
  }
  return {};
}

Result<void> describe_depth(const StageRegisters& registers, PixelState& pixel) {
  const u32 control = registers.get(Register::DbShaderControl);
  const auto format =
      export_format(registers.get(Register::SpiShaderZFormat, 9), 0, Register::SpiShaderZFormat);
  if (!format) return pass_on(format);
  pixel.depth_format = *format;
  pixel.exports_depth = test_bit(control, 0);
  pixel.exports_stencil = test_bit(control, 1);
  pixel.exports_sample_mask = test_bit(control, 8);
  pixel.early_tests = test_bit(control, 12);
  if (const u32 bound = bit_field(control, 13, 2); bound < 3) {
    pixel.depth_bound = static_cast<DepthBound>(bound);
  }
  if (test_bit(control, 2)) {
    return fail(ErrorKind::Unsupported,
                "exporting the stencil operation's value is not supported (DB_SHADER_CONTROL)");
  }
  if (registers.gfx10() && test_bit(control, 16)) {
    return fail(ErrorKind::Unsupported,
                "primitive-ordered pixel shading is not supported (DB_SHADER_CONTROL)");
  }
  return {};
}

Result<void> describe_pixel(const Shader& shader, GraphicsLaunch& launch) {
  const StageRegisters registers(shader);
  if (auto described = describe_pixel_inputs(registers, launch); !described) return described;
  for (u32 index = 0; index < kAttributeCount; ++index) {
    launch.pixel.attributes[index] = describe_attribute(index, false);
  }
  for (const RegisterValue& given : shader.registers) {
    const u32 index = static_cast<u32>(given.address) - static_cast<u32>(Register::SpiPsInputCntl0);
    if (index < kAttributeCount) {
      launch.pixel.attributes[index] = describe_attribute(given.value, registers.gfx10());
    }
  }
  if (auto described = describe_colors(shader, launch.pixel); !described) return described;
  return describe_depth(registers, launch.pixel);
}

}  // namespace

Result<GraphicsLaunch> describe_graphics_launch(const Shader& shader) {
  if (shader.stage != Stage::Vertex && shader.stage != Stage::Pixel) {
    return fail(ErrorKind::Unsupported, "{} shaders are not supported",
                shader.stage == Stage::Geometry ? "geometry" : "tessellation");
  }
  GraphicsLaunch launch;
  const auto described = shader.stage == Stage::Vertex ? describe_vertex(shader, launch)
                                                       : describe_pixel(shader, launch);
  if (!described) return pass_on(described);
  if (launch.user_sgpr_count > 32) {
    return fail(ErrorKind::InvalidInput, "{} user SGPRs are more than the 32 that a stage can have",
                launch.user_sgpr_count);
  }
  return launch;
}

}  // namespace relane::isa
