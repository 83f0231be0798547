#include "runner/job_registers.hpp"

#include <algorithm>

#include "embedding/job_format.hpp"
#include "isa/launch/launch.hpp"
#include "runner/failure.hpp"

namespace relane::runner {
namespace {

namespace job_key = embedding::job_key;

using namespace isa::fields;
using isa::FixedField;
using isa::GivenRegisters;

constexpr std::string_view kNoFirstGroup = "a job's workgroups count from 0";
constexpr std::string_view kNoDepthBias = "a job cannot bias depth";
constexpr std::string_view kNoDepthClamp = "a job turns depth clipping off only by CLIP_DISABLE";

constexpr FixedField kFixedForDispatches[] = {{COMPUTE_START_X::START, kNoFirstGroup},
                                              {COMPUTE_START_Y::START, kNoFirstGroup},
                                              {COMPUTE_START_Z::START, kNoFirstGroup}};

constexpr FixedField kFixedForDraws[] = {
    {PA_CL_CLIP_CNTL::DX_RASTERIZATION_KILL, "a job always rasterises"},
    {PA_CL_CLIP_CNTL::ZCLIP_NEAR_DISABLE, kNoDepthClamp},
    {PA_CL_CLIP_CNTL::ZCLIP_FAR_DISABLE, kNoDepthClamp},
    {PA_SU_SC_MODE_CNTL::FACE, "a job's front faces are anticlockwise"},
    {PA_SU_SC_MODE_CNTL::POLY_MODE, "a job fills its triangles"},
    {PA_SU_SC_MODE_CNTL::POLY_OFFSET_FRONT_ENABLE, kNoDepthBias},
    {PA_SU_SC_MODE_CNTL::POLY_OFFSET_BACK_ENABLE, kNoDepthBias},
    {PA_SU_SC_MODE_CNTL::POLY_OFFSET_PARA_ENABLE, kNoDepthBias},
    {PA_SU_SC_MODE_CNTL::PROVOKING_VTX_LAST, "in a job, the first vertex provokes"},
    {DB_DEPTH_CONTROL::STENCIL_ENABLE, "a job has no stencil buffer"},
    {DB_EQAA::OVERRASTERIZATION_AMOUNT, "a job cannot widen its triangles"},
    {DB_ALPHA_TO_MASK::ALPHA_TO_MASK_ENABLE, "a job takes no coverage from alpha"}};

using isa::PrimitiveType;

constexpr std::pair<std::string_view, PrimitiveType> kTopologies[] = {
    {"points", PrimitiveType::Points},
    {"lines", PrimitiveType::Lines},
    {"line_strip", PrimitiveType::LineStrip},
    {"line_loop", PrimitiveType::LineLoop},
    {"triangles", PrimitiveType::Triangles},
    {"triangle_strip", PrimitiveType::TriangleStrip},
    {"triangle_fan", PrimitiveType::TriangleFan},
    {"lines_adjacency", PrimitiveType::LinesAdjacency},
    {"line_strip_adjacency", PrimitiveType::LineStripAdjacency},
    {"triangles_adjacency", PrimitiveType::TrianglesAdjacency},
    {"triangle_strip_adjacency", PrimitiveType::TriangleStripAdjacency},
    {"patches", PrimitiveType::Patches},
    {"rectangles", PrimitiveType::Rectangles},
    {"quads", PrimitiveType::Quads},
    {"quad_strip", PrimitiveType::QuadStrip},
    {"polygon", PrimitiveType::Polygon}};

PrimitiveType read_topology(const JsonValue& name) {
  std::vector<std::string_view> names;
  for (const auto& known : kTopologies) names.push_back(known.first);
  return kTopologies[name.choice(names)].second;
}

PrimitiveType given_topology(const GivenRegisters& registers) {
  const auto type = static_cast<PrimitiveType>(registers.get(VGT_PRIMITIVE_TYPE::PRIM_TYPE));
  if (type == PrimitiveType::None || type == PrimitiveType::Patches ||
      isa::shape_of(type) != isa::PrimitiveShape::Unknown) {
    return type;
  }
  throw Failure(
      registers.refuse(VGT_PRIMITIVE_TYPE::PRIM_TYPE, "a job cannot draw this kind of primitive")
          .value());
}

std::string_view wave32_field(isa::HardwareStage stage) {
  switch (stage) {
    case isa::HardwareStage::Cs: return "COMPUTE_DISPATCH_INITIATOR.CS_W32_EN";
    case isa::HardwareStage::Ps: return "SPI_PS_IN_CONTROL.PS_W32_EN";
    case isa::HardwareStage::Hs: return "VGT_SHADER_STAGES_EN.HS_W32_EN";
    case isa::HardwareStage::Vs: return "VGT_SHADER_STAGES_EN.VS_W32_EN";
    default: return "VGT_SHADER_STAGES_EN.GS_W32_EN";
  }
}

void read_culling(const JsonValue& root, const GivenRegisters& registers, DrawJob& draw) {
  const auto faces = registers.find(PA_SU_SC_MODE_CNTL::CULL_FRONT_AND_BACK);
  if (!faces) return;
  if (faces == 3U)
    throw Failure(
        registers.refuse(PA_SU_SC_MODE_CNTL::CULL_FRONT_AND_BACK, "a job cannot cull both faces")
            .value());
  const auto cull = static_cast<interp::Cull>(*faces);
  if (root.find("cull") && cull != draw.cull) {
    root["cull"].reject(
        registers.refuse(PA_SU_SC_MODE_CNTL::CULL_FRONT_AND_BACK, "a register says otherwise")
            .value()
            .message);
  }
  draw.cull = cull;
}

void check_samples(const GivenRegisters& registers, const DrawJob& draw) {
  const auto count = registers.find(PA_SC_AA_CONFIG::MSAA_NUM_SAMPLES);
  if (count && 1U << *count != draw.samples) {
    throw Failure(
        registers.refuse(PA_SC_AA_CONFIG::MSAA_NUM_SAMPLES, R"("samples" says otherwise)").value());
  }
  const u32 shaded = 1U << registers.get(DB_EQAA::PS_ITER_SAMPLES);
  if (shaded > 1 && shaded < draw.samples) {
    throw Failure(
        registers.refuse(DB_EQAA::PS_ITER_SAMPLES, "Vulkan cannot shade only some of the samples")
            .value());
  }
}

void take_nearest_state(const GivenRegisters& registers, DrawJob& draw) {
  const auto faces = registers.find(PA_SU_SC_MODE_CNTL::CULL_FRONT_AND_BACK);
  if (faces) draw.cull = static_cast<interp::Cull>(*faces);
  if (registers.is_set(PA_SU_SC_MODE_CNTL::FACE)) draw.front_is_clockwise = true;
  if (registers.find(DB_DEPTH_CONTROL::Z_WRITE_ENABLE) == 0U) draw.writes_depth = false;
}

}  // namespace

void settle_launch(const JsonValue& object, container::StoredShader& program) {
  const Shader shader = program.shader();
  const isa::Launch launch = must(isa::describe_launch(shader));
  if (object.find(job_key::kWave) && launch.wave_size != program.wave_size) {
    object[job_key::kWave].reject(fmt::format("{} says 32", wave32_field(launch.stage)));
  }
  program.wave_size = launch.wave_size;
  if (program.stage != Stage::Compute) return;
  if (object.find(job_key::kWorkgroupSize) && launch.workgroup_size != program.workgroup_size) {
    object[job_key::kWorkgroupSize].reject(
        "NUM_THREAD_FULL in COMPUTE_NUM_THREAD_X, Y or Z says otherwise");
  }
  program.workgroup_size = launch.workgroup_size;
  const GivenRegisters registers(shader);
  if (registers.get(COMPUTE_DISPATCH_INITIATOR::FORCE_START_AT_000) == 0)
    must(isa::check_fields(registers, kFixedForDispatches));
}

void give_sample_count(const JsonValue& root, GuestShader& shader) {
  const Shader given = shader.shader();
  const GivenRegisters registers(given);
  if (registers.get(SPI_BARYC_CNTL::POS_FLOAT_LOCATION) % 2 == 0 ||
      registers.find(PA_SC_AA_CONFIG::kAddress)) {
    return;
  }
  const auto samples = root.find("samples");
  shader.program.registers.push_back(
      {PA_SC_AA_CONFIG::kAddress,
       samples ? static_cast<u32>(std::countr_zero(samples->word())) : 0});
}

PrimitiveType settle_topology(const JsonValue& root, std::span<GuestShader> shaders) {
  const auto key = root.find("topology");
  PrimitiveType type = key ? read_topology(*key) : PrimitiveType::None;
  std::vector<GuestShader*> lacking;
  for (GuestShader& each : shaders) {
    const Shader shader = each.shader();
    const GivenRegisters registers(shader);
    const PrimitiveType given = given_topology(registers);
    if (given == PrimitiveType::None) {
      if (shader.stage != Stage::Pixel) lacking.push_back(&each);
    } else if (type == PrimitiveType::None) {
      type = given;
    } else if (type != given) {
      key.value_or(root).reject(
          registers
              .refuse(VGT_PRIMITIVE_TYPE::PRIM_TYPE,
                      key ? "a register says otherwise" : "the stages differ in their topology")
              .value()
              .message);
    }
  }
  if (type == PrimitiveType::None)
    type = root.find("hull") ? PrimitiveType::Patches : PrimitiveType::Triangles;
  for (GuestShader* each : lacking)
    each->program.registers.push_back({Register::VgtPrimitiveType, static_cast<u32>(type)});
  return type;
}

void read_draw_registers(const JsonValue& root, const Job& job, DrawJob& draw) {
  for (const GuestShader& each : job.shaders) {
    const Shader shader = each.shader();
    const GivenRegisters registers(shader);
    if (draw.takes_nearest_state) {
      take_nearest_state(registers, draw);
      continue;
    }
    must(isa::check_fields(registers, kFixedForDraws));
    read_culling(root, registers, draw);
    check_samples(registers, draw);
  }
}

void check_target_registers(const Shader& pixel, u32 target, isa::Format format) {
  const Register info = cb_color_info(target);
  const FixedField fields[] = {
      {CB_COLOR_INFO::ENDIAN.of(info), "a job's targets are little-endian"},
      {CB_COLOR_INFO::COMP_SWAP.of(info), "a job's targets hold their channels in order"},
      {CB_COLOR_INFO::FORMAT.of(info), R"(the target's "format" says otherwise)",
       static_cast<u32>(format.data)},
      {CB_COLOR_INFO::NUMBER_TYPE.of(info), R"(the target's "format" says otherwise)",
       color_number_type(format)}};
  const GivenRegisters registers(pixel);
  // With no format, the register describes no target.
  const bool has_format = registers.get(fields[2].field) != 0;
  must(isa::check_fields(registers, std::span(fields).first(has_format ? 4 : 2)));
}

}  // namespace relane::runner
