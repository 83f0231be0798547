#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

constexpr ProgramRegisters kPixelProgram{
    .rsrc1 = Register::SpiShaderPgmRsrc1Ps,
    .rsrc2 = Register::SpiShaderPgmRsrc2Ps,
    .scratch_ring = Register::SpiTmpringSize,
    .f16_overflow_bit = 29,
    .exceptions = {Register::SpiShaderPgmRsrc2Ps, "EXCP_EN", 16, 9},
    .shared_vgprs = {Register::SpiShaderPgmRsrc2Ps, "SHARED_VGPR_CNT", 28, 4},
    .wave32 = {Register::SpiPsInControl, "PS_W32_EN", 15}};

constexpr std::string_view kNoOrderedShading = "primitive-ordered pixel shading is not supported";
constexpr std::string_view kNoOtherCoverage = "only the rasteriser's own coverage is supported";
constexpr std::string_view kNoMovedWeights = "weights that are taken elsewhere are not supported";

constexpr FixedField kFixedForPixels[] = {
    {{Register::SpiPsInputEna, "LINE_STIPPLE_TEX_ENA", 7}, "Vulkan has no line stipple coordinate"},
    {{Register::SpiPsInControl, "PARAM_GEN", 6}, "a generated attribute is not supported"},
    {{Register::PaSuScModeCntl, "PERSP_CORR_DIS", 20},
     "turning perspective correction off is not supported"},
    {{Register::DbShaderControl, "STENCIL_OP_VAL_EXPORT_ENABLE", 2},
     "exporting the stencil operation's value is not supported"},
    {{Register::DbShaderControl, "COVERAGE_TO_MASK_ENABLE", 7},
     "coverage from the depth export's alpha is not supported"}};

constexpr FixedField kFixedForGfx10Pixels[] = {
    {{Register::DbShaderControl, "PRIMITIVE_ORDERED_PIXEL_SHADER", 16}, kNoOrderedShading},
    {{Register::SpiShaderPgmRsrc2Ps, "LOAD_COLLISION_WAVEID", 25}, kNoOrderedShading},
    {{Register::SpiShaderPgmRsrc2Ps, "LOAD_INTRAWAVE_COLLISION", 26}, kNoOrderedShading},
    {{Register::SpiPsInControl, "NUM_PRIM_INTERP", 9, 5},
     "attributes for each primitive are not supported"}};

/// A field that matters only if SPI_PS_INPUT_ENA has one of these bits.
struct FixedForInputs {
  u32 inputs;
  FixedField fixed;
};

constexpr FixedForInputs kFixedForInputs[] = {
    {0x02, {{Register::SpiBarycCntl, "PERSP_CENTER_CNTL", 0}, kNoMovedWeights}},
    {0x04, {{Register::SpiBarycCntl, "PERSP_CENTROID_CNTL", 4}, kNoMovedWeights}},
    {0x20, {{Register::SpiBarycCntl, "LINEAR_CENTER_CNTL", 8}, kNoMovedWeights}},
    {0x40, {{Register::SpiBarycCntl, "LINEAR_CENTROID_CNTL", 12}, kNoMovedWeights}},
    {0x70,
     {{Register::PaClClipCntl, "DX_LINEAR_ATTR_CLIP_ENA", 24},
      "Vulkan keeps a linear attribute linear when it clips",
      1}},
    {0x4000, {{Register::PaScAaConfig, "COVERAGE_TO_SHADER_SELECT", 26, 2}, kNoOtherCoverage}},
    {0x4000, {{Register::PaScAaConfig, "SAMPLE_COVERAGE_ENCODING", 28}, kNoOtherCoverage}},
    {0x4000,
     {{Register::DbShaderControl, "PRE_SHADER_DEPTH_COVERAGE_ENABLE", 23}, kNoOtherCoverage}}};

constexpr Field kPositionLocation{Register::SpiBarycCntl, "POS_FLOAT_LOCATION", 16, 2};
constexpr u32 kPositionAtSample = 2;

Result<void> check_pixel_state(const GivenRegisters& registers, u32 enabled) {
  if (auto checked = check_fields(registers, kFixedForPixels); !checked) return checked;
  if (registers.gfx10()) {
    if (auto checked = check_fields(registers, kFixedForGfx10Pixels); !checked) return checked;
  }
  for (const auto& [inputs, fixed] : kFixedForInputs) {
    if ((enabled & inputs) == 0) continue;
    if (auto checked = check_fields(registers, {&fixed, 1}); !checked) return checked;
  }
  if (bit_field(enabled, 8, 4) != 0 && registers.get(kPositionLocation) % 2 != 0) {
    return registers.refuse(kPositionLocation, "Vulkan has no position of the centroid");
  }
  return {};
}

/// Whichever of the two registers are given must both ask for it. With neither, the inputs decide.
Result<void> read_sample_shading(const GivenRegisters& registers, u32 enabled, PixelState& pixel) {
  constexpr u32 kAtSample = 0x11;
  const auto iterates = registers.find({Register::PaScModeCntl1, "PS_ITER_SAMPLE", 16});
  const auto shaded_log2 = registers.find(kShadedSamples);
  const bool at_sample = registers.get(kPositionLocation) == kPositionAtSample;
  pixel.per_sample = iterates || shaded_log2 ? iterates != 0U && shaded_log2 != 0U
                                             : (enabled & kAtSample) != 0 || at_sample;
  pixel.centre_positions = pixel.per_sample && !at_sample;
  if (pixel.per_sample && shaded_log2 && *shaded_log2 < registers.get(kRasterisedSamples)) {
    return registers.refuse(kShadedSamples, "Vulkan cannot shade only some of the samples");
  }
  return {};
}

/// Appends the VGPRs that one bit of SPI_PS_INPUT_ADDR allocates.
void append_pixel_input(const GivenRegisters& registers, u32 bit, u32& index,
                        std::vector<StageInput>& vgprs) {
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
    case 12:
      return append(InputKind::FrontFace, bit_field(registers.get(Register::SpiBarycCntl), 24, 1));
    case 13: {
      const PrimitiveShape shape = primitive_shape(registers.get(kPrimitiveType));
      return append(InputKind::Ancillary,
                    shape <= PrimitiveShape::Triangle ? static_cast<u32>(shape) : 0);
    }
    case 14: return append(InputKind::Coverage);
    case 15: return append(InputKind::FixedPosition);
    default:
      const auto location = static_cast<u32>(kLocations[bit % 4]);
      append(bit < 4 ? InputKind::PerspectiveI : InputKind::LinearI, location);
      append(bit < 4 ? InputKind::PerspectiveJ : InputKind::LinearJ, location);
  }
}

void read_pixel_inputs(const GivenRegisters& registers, u32 enabled, Launch& launch) {
  GraphicsLaunch& graphics = launch.graphics;
  const u32 rsrc2 = registers.get(Register::SpiShaderPgmRsrc2Ps);
  u32 sgpr = launch.user_sgpr_count;
  // The primitive mask of a wave that holds one primitive, then the wave's number.
  append_input(graphics.sgprs, sgpr, InputKind::Constant);
  if (test_bit(rsrc2, 7)) append_input(graphics.sgprs, sgpr, InputKind::Constant);
  // LOAD_PROVOKING_VTX: attributes are never rotated here, so the first vertex provokes.
  if (registers.gfx10() && test_bit(registers.get(Register::SpiShaderPgmRsrc1Ps), 27)) {
    append_input(graphics.sgprs, sgpr, InputKind::Constant);
  }
  if (test_bit(rsrc2, 0)) launch.scratch_offset_sgpr = static_cast<u8>(sgpr);
  graphics.lds_bytes = bit_field(rsrc2, 8, 8) * kLdsGranule;

  const u32 allocated = registers.get(Register::SpiPsInputAddr, enabled);
  u32 vgpr = 0;
  for (u32 bit = 0; bit < 16; ++bit) {
    if (!test_bit(allocated, bit)) continue;
    const size_t filled = graphics.vgprs.size();
    append_pixel_input(registers, bit, vgpr, graphics.vgprs);
    if (!test_bit(enabled, bit)) graphics.vgprs.resize(filled);
  }
  graphics.pixel.corner_positions = test_bit(registers.get(Register::SpiBarycCntl), 20);
}

/// Flat shading and point sprites are on, and a sprite's coordinates are (s, t, 0, 1).
constexpr u32 kUsualInterpolation = 3 | 2 << 2 | 3 << 5 | 0 << 8 | 1 << 11;

}  // namespace

Result<AttributeChannel> find_attribute(const Shader& shader, u32 attribute, u32 channel,
                                        bool high_half) {
  const GivenRegisters registers(shader);
  const Register address = spi_ps_input_cntl(attribute);
  const u32 control = registers.get(address, attribute);
  const u32 interpolation = registers.get(Register::SpiInterpControl0, kUsualInterpolation);
  const bool halves = registers.gfx10() && test_bit(control, 19);
  const bool second = halves && high_half;
  const auto constant = [&](u32 first) {
    const bool one = test_bit(control, channel == 3 ? first : first + 1);
    return AttributeChannel{.source = one ? AttributeSource::One : AttributeSource::Zero};
  };
  if (const Field duplicate{address, "DUP", 18}; duplicate.in(control) != 0) {
    return registers.refuse(duplicate, "half-packed parameters are not supported");
  }
  if (const Field wrap{address, "CYL_WRAP", 13, 4}; test_bit(wrap.in(control), channel)) {
    return registers.refuse(wrap, "Vulkan has no cylindrical wrapping");
  }

  const bool has_parameter = !test_bit(control, 5);
  const Field sprite =
      second ? Field{address, "PT_SPRITE_TEX_ATTR1", 23} : Field{address, "PT_SPRITE_TEX", 17};
  if (sprite.in(control) != 0 && test_bit(interpolation, 1)) {
    const PrimitiveShape shape = primitive_shape(registers.get(kPrimitiveType));
    if (shape == PrimitiveShape::Unknown && has_parameter) {
      return registers.refuse(sprite, "VGT_PRIMITIVE_TYPE must say whether points are drawn");
    }
    const u32 choice = bit_field(interpolation, 2 + 3 * channel, 3);
    if ((shape == PrimitiveShape::Point || shape == PrimitiveShape::Unknown) && choice < 4) {
      using enum AttributeSource;
      const AttributeSource down = test_bit(interpolation, 14) ? SpriteUp : SpriteDown;
      return AttributeChannel{.source = std::array{Zero, One, SpriteRight, down}[choice]};
    }
  }
  if (second && test_bit(control, 20)) return constant(21);
  const bool flat = test_bit(control, 10);
  if (!has_parameter && !flat) return constant(8);
  AttributeSource source = AttributeSource::PerVertex;
  if (has_parameter) {
    source =
        flat && test_bit(interpolation, 0) ? AttributeSource::Flat : AttributeSource::Interpolated;
  }
  return AttributeChannel{source, static_cast<u8>(bit_field(control, 0, 5)), halves};
}

Result<void> read_pixel_registers(const GivenRegisters& registers, Launch& launch) {
  constexpr u32 kPerspectiveCentre = 0x02;
  const u32 enabled = registers.get(Register::SpiPsInputEna, kPerspectiveCentre);
  PixelState& pixel = launch.graphics.pixel;
  if (auto checked = check_pixel_state(registers, enabled); !checked) return checked;
  if (auto read = read_program_registers(registers, kPixelProgram, launch); !read) return read;
  if (auto read = read_sample_shading(registers, enabled, pixel); !read) return read;
  read_pixel_inputs(registers, enabled, launch);
  return read_pixel_exports(registers, pixel);
}

}  // namespace relane::isa
