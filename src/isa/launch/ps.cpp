#include <algorithm>

#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

using namespace fields;
namespace input = SPI_PS_INPUT_ENA;

constexpr u32 kPerspectiveInputs = input::PERSP_SAMPLE_ENA.mask() | input::PERSP_CENTER_ENA.mask() |
                                   input::PERSP_CENTROID_ENA.mask();
constexpr u32 kLinearInputs = input::LINEAR_SAMPLE_ENA.mask() | input::LINEAR_CENTER_ENA.mask() |
                              input::LINEAR_CENTROID_ENA.mask();
constexpr u32 kPositionInputs = input::POS_X_FLOAT_ENA.mask() | input::POS_Y_FLOAT_ENA.mask() |
                                input::POS_Z_FLOAT_ENA.mask() | input::POS_W_FLOAT_ENA.mask();

constexpr ProgramRegisters kPixelProgram{.rsrc1 = Register::SpiShaderPgmRsrc1Ps,
                                         .rsrc2 = Register::SpiShaderPgmRsrc2Ps,
                                         .scratch_per_wave = SPI_TMPRING_SIZE::WAVESIZE,
                                         .f16_overflow = SPI_SHADER_PGM_RSRC1_PS::FP16_OVFL,
                                         .high_user_sgprs = SPI_SHADER_PGM_RSRC2_PS::USER_SGPR_MSB,
                                         .exceptions = SPI_SHADER_PGM_RSRC2_PS::EXCP_EN,
                                         .shared_vgprs = SPI_SHADER_PGM_RSRC2_PS::SHARED_VGPR_CNT,
                                         .wave32 = SPI_PS_IN_CONTROL::PS_W32_EN};

constexpr std::string_view kNoOrderedShading = "primitive-ordered pixel shading is not supported";
constexpr std::string_view kNoOtherCoverage = "only the rasteriser's own coverage is supported";
constexpr std::string_view kNoMovedWeights = "weights that are taken elsewhere are not supported";

constexpr FixedField kFixedForPixels[] = {
    {DB_SHADER_CONTROL::COVERAGE_TO_MASK_ENABLE,
     "coverage from the depth export's alpha is not supported"}};

constexpr FixedField kOrderingSgprs[] = {
    {SPI_SHADER_PGM_RSRC2_PS::LOAD_COLLISION_WAVEID, kNoOrderedShading},
    {SPI_SHADER_PGM_RSRC2_PS::LOAD_INTRAWAVE_COLLISION, kNoOrderedShading}};

/// A field that matters only to the inputs that these bits of SPI_PS_INPUT_ENA enable.
struct FixedForInputs {
  u32 inputs;
  FixedField fixed;
};

constexpr FixedForInputs kFixedForInputs[] = {
    {input::LINE_STIPPLE_TEX_ENA.mask(),
     {input::LINE_STIPPLE_TEX_ENA, "Vulkan has no line stipple coordinate"}},
    {input::PERSP_CENTER_ENA.mask(), {SPI_BARYC_CNTL::PERSP_CENTER_CNTL, kNoMovedWeights}},
    {input::PERSP_CENTROID_ENA.mask(), {SPI_BARYC_CNTL::PERSP_CENTROID_CNTL, kNoMovedWeights}},
    {input::LINEAR_CENTER_ENA.mask(), {SPI_BARYC_CNTL::LINEAR_CENTER_CNTL, kNoMovedWeights}},
    {input::LINEAR_CENTROID_ENA.mask(), {SPI_BARYC_CNTL::LINEAR_CENTROID_CNTL, kNoMovedWeights}},
    {input::PERSP_PULL_MODEL_ENA.mask() | input::POS_W_FLOAT_ENA.mask(),
     {PA_SU_SC_MODE_CNTL::PERSP_CORR_DIS, "W is not known without perspective correction"}},
    {input::SAMPLE_COVERAGE_ENA.mask(),
     {PA_SC_AA_CONFIG::COVERAGE_TO_SHADER_SELECT, kNoOtherCoverage}},
    {input::SAMPLE_COVERAGE_ENA.mask(),
     {PA_SC_AA_CONFIG::SAMPLE_COVERAGE_ENCODING, kNoOtherCoverage}},
    {input::SAMPLE_COVERAGE_ENA.mask(),
     {DB_SHADER_CONTROL::PRE_SHADER_DEPTH_COVERAGE_ENABLE, kNoOtherCoverage}}};

constexpr u32 kPositionAtSample = 2;
constexpr u32 kMostSamplesLog2 = 4;

bool takes_centroid_positions(const GivenRegisters& registers) {
  return registers.get(SPI_BARYC_CNTL::POS_FLOAT_LOCATION) % 2 != 0;
}

u32 linear_inputs(const GivenRegisters& registers) {
  return kLinearInputs |
         (registers.is_set(PA_SU_SC_MODE_CNTL::PERSP_CORR_DIS) ? kPerspectiveInputs : 0);
}

/// Why a host can't give the input that one bit of SPI_PS_INPUT_ENA enables, if it can't.
Result<void> check_pixel_input(const GivenRegisters& registers, u32 bit, bool per_sample) {
  using namespace PA_CL_CLIP_CNTL;
  for (const auto& [inputs, fixed] : kFixedForInputs) {
    if (!test_bit(inputs, bit)) continue;
    if (auto checked = check_fields(registers, {&fixed, 1}); !checked) return checked;
  }
  if (test_bit(linear_inputs(registers), bit) && registers.find(DX_LINEAR_ATTR_CLIP_ENA) == 0U &&
      !registers.is_set(CLIP_DISABLE)) {
    return registers.refuse(DX_LINEAR_ATTR_CLIP_ENA,
                            "Vulkan keeps a linear attribute linear when it clips");
  }
  if (!test_bit(kPositionInputs, bit) || !takes_centroid_positions(registers)) return {};
  const auto samples_log2 = registers.find(PA_SC_AA_CONFIG::MSAA_NUM_SAMPLES);
  if (!samples_log2 || *samples_log2 > kMostSamplesLog2 || (per_sample && *samples_log2 != 0)) {
    return registers.refuse(SPI_BARYC_CNTL::POS_FLOAT_LOCATION,
                            "the centroid needs PA_SC_AA_CONFIG, and one shader run for a pixel");
  }
  return {};
}

/// Whichever of the two registers are given must both ask for it. With neither, the inputs decide.
Result<void> read_sample_shading(const GivenRegisters& registers, u32 enabled, PixelState& pixel) {
  constexpr u32 kAtSample = input::PERSP_SAMPLE_ENA.mask() | input::LINEAR_SAMPLE_ENA.mask();
  const auto iterates = registers.find(PA_SC_MODE_CNTL_1::PS_ITER_SAMPLE);
  const auto shaded_log2 = registers.find(DB_EQAA::PS_ITER_SAMPLES);
  const bool at_sample = registers.get(SPI_BARYC_CNTL::POS_FLOAT_LOCATION) == kPositionAtSample;
  pixel.per_sample = iterates || shaded_log2 ? iterates != 0U && shaded_log2 != 0U
                                             : (enabled & kAtSample) != 0 || at_sample;
  pixel.centre_positions = pixel.per_sample && !at_sample;
  if (takes_centroid_positions(registers) && !pixel.per_sample) {
    pixel.centroid_samples = static_cast<u8>(
        1U << std::min(registers.get(PA_SC_AA_CONFIG::MSAA_NUM_SAMPLES), kMostSamplesLog2));
  }
  if (pixel.per_sample && shaded_log2 &&
      *shaded_log2 < registers.get(PA_SC_AA_CONFIG::MSAA_NUM_SAMPLES)) {
    return registers.refuse(DB_EQAA::PS_ITER_SAMPLES,
                            "Vulkan cannot shade only some of the samples");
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
    case input::PERSP_PULL_MODEL_ENA.first:
      for (u32 component = 0; component < 3; ++component) append(InputKind::PullModel, component);
      return;
    case input::LINE_STIPPLE_TEX_ENA.first: return append(InputKind::Constant);
    case input::POS_X_FLOAT_ENA.first:
    case input::POS_Y_FLOAT_ENA.first:
    case input::POS_Z_FLOAT_ENA.first:
    case input::POS_W_FLOAT_ENA.first:
      return append(InputKind::Position, bit - input::POS_X_FLOAT_ENA.first);
    case input::FRONT_FACE_ENA.first:
      return append(InputKind::FrontFace, registers.get(SPI_BARYC_CNTL::FRONT_FACE_ALL_BITS));
    case input::ANCILLARY_ENA.first: {
      const PrimitiveShape shape = rasterised_shape(registers);
      return append(InputKind::Ancillary,
                    shape <= PrimitiveShape::Triangle ? static_cast<u32>(shape) : 0);
    }
    case input::SAMPLE_COVERAGE_ENA.first: return append(InputKind::Coverage);
    case input::POS_FIXED_PT_ENA.first: return append(InputKind::FixedPosition);
    default:
      const auto location = static_cast<u32>(kLocations[bit % 4]);
      const bool linear = test_bit(linear_inputs(registers), bit);
      append(linear ? InputKind::LinearI : InputKind::PerspectiveI, location);
      append(linear ? InputKind::LinearJ : InputKind::PerspectiveJ, location);
  }
}

void read_pixel_sgprs(const GivenRegisters& registers, Launch& launch) {
  GraphicsLaunch& graphics = launch.graphics;
  const u32 rsrc2 = registers.get(Register::SpiShaderPgmRsrc2Ps);
  u32 sgpr = launch.user_sgpr_count;
  // The primitive mask of a wave that holds one primitive, then the wave's number.
  append_input(graphics.sgprs, sgpr, InputKind::Constant);
  if (SPI_SHADER_PGM_RSRC2_PS::WAVE_CNT_EN.is_set_in(rsrc2))
    append_input(graphics.sgprs, sgpr, InputKind::Constant);
  // Attributes are never rotated here, so the first vertex provokes.
  if (registers.is_set(SPI_SHADER_PGM_RSRC1_PS::LOAD_PROVOKING_VTX)) {
    append_input(graphics.sgprs, sgpr, InputKind::Constant);
  }
  if (COMPUTE_PGM_RSRC2::SCRATCH_EN.is_set_in(rsrc2))
    launch.scratch_offset_sgpr = static_cast<u8>(sgpr++);
  // Their place among the SGPRs after the primitive mask is not documented, so none is trusted.
  const auto unordered = check_fields(registers, kOrderingSgprs);
  const size_t end = unordered ? 0 : sgpr + std::size(kOrderingSgprs);
  for (u32 index = launch.user_sgpr_count + 1; index < end; ++index) {
    graphics.withheld.push_back(
        {.is_vgpr = false, .index = static_cast<u8>(index), .why = unordered.error().message});
  }
}

void read_pixel_vgprs(const GivenRegisters& registers, u32 enabled, GraphicsLaunch& graphics) {
  const u32 allocated = registers.get(Register::SpiPsInputAddr, enabled);
  u32 vgpr = 0;
  for (u32 bit = 0; bit <= input::POS_FIXED_PT_ENA.first; ++bit) {
    if (!test_bit(allocated, bit)) continue;
    const size_t filled = graphics.vgprs.size();
    append_pixel_input(registers, bit, vgpr, graphics.vgprs);
    if (!test_bit(enabled, bit)) {
      graphics.vgprs.resize(filled);
    } else if (const auto given = check_pixel_input(registers, bit, graphics.pixel.per_sample);
               !given) {
      for (const StageInput& each : std::span(graphics.vgprs).subspan(filled))
        graphics.withheld.push_back({.index = each.index, .why = given.error().message});
    }
  }
  graphics.pixel.corner_positions = registers.is_set(SPI_BARYC_CNTL::POS_FLOAT_ULC);
}

}  // namespace

Result<void> read_ps_registers(const GivenRegisters& registers, Launch& launch) {
  const u32 enabled = registers.get(Register::SpiPsInputEna, input::PERSP_CENTER_ENA.mask());
  PixelState& pixel = launch.graphics.pixel;
  if (auto checked = check_fields(registers, kFixedForPixels); !checked) return checked;
  if (auto read = read_program_registers(registers, kPixelProgram, launch); !read) return read;
  if (auto read = read_sample_shading(registers, enabled, pixel); !read) return read;
  read_pixel_sgprs(registers, launch);
  read_pixel_vgprs(registers, enabled, launch.graphics);
  launch.graphics.lds_bytes = registers.get(SPI_SHADER_PGM_RSRC2_PS::EXTRA_LDS_SIZE) * kLdsGranule;
  launch.lds_bytes = std::max(launch.graphics.lds_bytes, registers.shader().lds_bytes);
  return read_pixel_exports(registers, pixel);
}

}  // namespace relane::isa
