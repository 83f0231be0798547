#include "runner/job_registers.hpp"

#include <algorithm>

#include "embedding/job_format.hpp"
#include "isa/launch/launch.hpp"
#include "runner/failure.hpp"

namespace relane::runner {
namespace {

namespace job_key = embedding::job_key;

using isa::Field;
using isa::FixedField;
using isa::GivenRegisters;

constexpr std::string_view kNoFirstGroup = "a job's workgroups count from 0";
constexpr std::string_view kNoDepthBias = "a job cannot bias depth";
constexpr std::string_view kNoDepthClamp = "a job cannot turn depth clipping off";

constexpr FixedField kFixedForDispatches[] = {
    {{Register::ComputeStartX, "START", 0, 32}, kNoFirstGroup},
    {{Register::ComputeStartY, "START", 0, 32}, kNoFirstGroup},
    {{Register::ComputeStartZ, "START", 0, 32}, kNoFirstGroup}};

constexpr FixedField kFixedForDraws[] = {
    {{Register::PaClClipCntl, "DX_RASTERIZATION_KILL", 22}, "a job always rasterises"},
    {{Register::PaClClipCntl, "ZCLIP_NEAR_DISABLE", 26}, kNoDepthClamp},
    {{Register::PaClClipCntl, "ZCLIP_FAR_DISABLE", 27}, kNoDepthClamp},
    {{Register::PaSuScModeCntl, "FACE", 2}, "a job's front faces are anticlockwise"},
    {{Register::PaSuScModeCntl, "POLY_MODE", 3, 2}, "a job fills its triangles"},
    {{Register::PaSuScModeCntl, "POLY_OFFSET_FRONT_ENABLE", 11}, kNoDepthBias},
    {{Register::PaSuScModeCntl, "POLY_OFFSET_BACK_ENABLE", 12}, kNoDepthBias},
    {{Register::PaSuScModeCntl, "POLY_OFFSET_PARA_ENABLE", 13}, kNoDepthBias},
    {{Register::PaSuScModeCntl, "PROVOKING_VTX_LAST", 19}, "in a job, the first vertex provokes"},
    {{Register::DbEqaa, "OVERRASTERIZATION_AMOUNT", 24, 3}, "a job cannot widen its triangles"},
    {{Register::DbAlphaToMask, "ALPHA_TO_MASK_ENABLE", 0}, "a job takes no coverage from alpha"}};

/// VGT_PRIMITIVE_TYPE for each Topology.
constexpr u32 kPrimitiveTypes[] = {1, 4, 6};

void read_topology(const JsonValue& root, const GivenRegisters& registers, DrawJob& draw) {
  const u32 type = registers.get(isa::kPrimitiveType);
  if (type == 0) return;
  const auto* found = std::ranges::find(kPrimitiveTypes, type);
  const auto topology = static_cast<interp::Topology>(found - kPrimitiveTypes);
  if (found == std::end(kPrimitiveTypes)) {
    throw Failure(
        registers.refuse(isa::kPrimitiveType, "a job draws points, triangles and their strips")
            .value());
  }
  if (root.find("topology") && topology != draw.topology) {
    root["topology"].reject(
        registers.refuse(isa::kPrimitiveType, "a register says otherwise").value().message);
  }
  draw.topology = topology;
}

void read_culling(const JsonValue& root, const GivenRegisters& registers, DrawJob& draw) {
  constexpr Field kFaces{Register::PaSuScModeCntl, "CULL_FRONT and CULL_BACK", 0, 2};
  const auto faces = registers.find(kFaces);
  if (!faces) return;
  if (faces == 3U) throw Failure(registers.refuse(kFaces, "a job cannot cull both faces").value());
  const auto cull = static_cast<interp::Cull>(*faces);
  if (root.find("cull") && cull != draw.cull) {
    root["cull"].reject(registers.refuse(kFaces, "a register says otherwise").value().message);
  }
  draw.cull = cull;
}

void check_samples(const GivenRegisters& registers, const DrawJob& draw) {
  const auto count = registers.find(isa::kRasterisedSamples);
  if (count && 1U << *count != draw.samples) {
    throw Failure(registers.refuse(isa::kRasterisedSamples, R"("samples" says otherwise)").value());
  }
  const u32 shaded = 1U << registers.get(isa::kShadedSamples);
  if (shaded > 1 && shaded < draw.samples) {
    throw Failure(
        registers.refuse(isa::kShadedSamples, "Vulkan cannot shade only some of the samples")
            .value());
  }
}

}  // namespace

void settle_launch(const JsonValue& object, container::Program& program) {
  constexpr Field kFromZero{Register::ComputeDispatchInitiator, "FORCE_START_AT_000", 2};
  const Shader shader = program.shader();
  const isa::Launch launch = must(isa::describe_launch(shader));
  if (object.find(job_key::kWave) && launch.wave_size != program.wave_size) {
    const bool compute = program.stage == Stage::Compute;
    object[job_key::kWave].reject(
        fmt::format("{} says 32", compute ? "COMPUTE_DISPATCH_INITIATOR.CS_W32_EN"
                                  : program.stage == Stage::Pixel ? "SPI_PS_IN_CONTROL.PS_W32_EN"
                                  : launch.graphics.vertex.ngg    ? "VGT_SHADER_STAGES_EN.GS_W32_EN"
                                                               : "VGT_SHADER_STAGES_EN.VS_W32_EN"));
  }
  program.wave_size = launch.wave_size;
  if (program.stage != Stage::Compute) return;
  if (object.find(job_key::kWorkgroupSize) && launch.workgroup_size != program.workgroup_size) {
    object[job_key::kWorkgroupSize].reject(
        "NUM_THREAD_FULL in COMPUTE_NUM_THREAD_X, Y or Z says otherwise");
  }
  program.workgroup_size = launch.workgroup_size;
  const GivenRegisters registers(shader);
  if (registers.get(kFromZero) == 0) must(isa::check_fields(registers, kFixedForDispatches));
}

void read_draw_registers(const JsonValue& root, const Job& job, DrawJob& draw) {
  for (const GuestShader& each : job.shaders) {
    const Shader shader = each.shader();
    const GivenRegisters registers(shader);
    must(isa::check_fields(registers, kFixedForDraws));
    read_topology(root, registers, draw);
    read_culling(root, registers, draw);
    check_samples(registers, draw);
  }
}

void check_target_registers(const Shader& pixel, u32 target, isa::Format format) {
  const Register info = cb_color_info(target);
  const FixedField fields[] = {
      {{info, "ENDIAN", 0, 2}, "a job's targets are little-endian"},
      {{info, "COMP_SWAP", 11, 2}, "a job's targets hold their channels in order"},
      {{info, "FORMAT", 2, 5},
       R"(the target's "format" says otherwise)",
       static_cast<u32>(format.data)},
      {{info, "NUMBER_TYPE", 8, 3},
       R"(the target's "format" says otherwise)",
       color_number_type(format)}};
  const GivenRegisters registers(pixel);
  // With no format, the register describes no target.
  const bool has_format = registers.get(fields[2].field) != 0;
  must(isa::check_fields(registers, std::span(fields).first(has_format ? 4 : 2)));
}

}  // namespace relane::runner
