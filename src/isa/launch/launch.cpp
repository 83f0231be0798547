#include "isa/launch/launch.hpp"

#include <algorithm>

#include "isa/launch/stage_registers.hpp"
#include "relane/guest_program.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

using namespace fields;

Result<void> check_shader(const Shader& shader) {
  if (!is_known(shader.arch)) {
    return fail(ErrorKind::InvalidInput, "unknown architecture {}", static_cast<u32>(shader.arch));
  }
  if (shader.stage > Stage::Copy) {
    return fail(ErrorKind::InvalidInput, "unknown stage {}", static_cast<u32>(shader.stage));
  }
  if (shader.wave_size != 64 && (shader.wave_size != 32 || !traits_of(shader.arch).has_wave32)) {
    return fail(ErrorKind::InvalidInput, "{} has no wave size of {}", arch_name(shader.arch),
                shader.wave_size);
  }
  if (shader.code.empty()) return fail(ErrorKind::InvalidInput, "there is no code");
  if (shader.code.size() > kMaxCodeBytes) {
    return fail(ErrorKind::LimitExceeded, "the code and its data take {} bytes; the limit is {}",
                shader.code.size(), kMaxCodeBytes);
  }
  if (shader.entry % 4 != 0 || shader.entry >= shader.code.size()) {
    return fail(ErrorKind::InvalidInput, "the entry, {:#x}, is not a word of the {} bytes of code",
                shader.entry, shader.code.size());
  }
  return {};
}

Result<void> read_stage_registers(const GivenRegisters& registers, Launch& launch) {
  switch (registers.shader().stage) {
    case Stage::Compute:
      launch.stage = HardwareStage::Cs;
      return read_cs_registers(registers, launch);
    case Stage::Pixel:
      launch.stage = HardwareStage::Ps;
      return read_ps_registers(registers, launch);
    default: return read_vertex_stage(registers, launch);
  }
}

/// In every stage the registers of user data follow RSRC2.
void read_indirect_draw(const GivenRegisters& registers, Register rsrc2, Launch& launch) {
  launch.is_indirect_draw = registers.is_set(DRAW_INDIRECT::ENABLE);
  if (!launch.is_indirect_draw) return;
  const u32 first = static_cast<u32>(rsrc2) + 1 - RegisterFile::kFirstSh;
  const auto word_at = [&](const Field& location) {
    const u32 word = registers.get(location) - first;
    return word < kMaxUserSgprs ? std::optional(word) : std::nullopt;
  };
  launch.first_vertex_word = word_at(DRAW_INDIRECT::BASE_VTX_LOC);
  launch.start_instance_word = word_at(DRAW_INDIRECT::START_INST_LOC);
}

Result<void> check_launch(const Launch& launch) {
  if (launch.user_sgpr_count > kMaxUserSgprs) {
    return fail(ErrorKind::InvalidInput, "there are {} user SGPRs; the hardware has at most {}",
                launch.user_sgpr_count, kMaxUserSgprs);
  }
  if (launch.scratch_bytes > kMaxScratchBytes) {
    return fail(ErrorKind::LimitExceeded, "a lane has {} bytes of scratch memory; the limit is {}",
                launch.scratch_bytes, kMaxScratchBytes);
  }
  const auto [x, y, z] = launch.workgroup_size;
  if (std::min({x, y, z}) == 0 || std::max({x, y, z}) > kMaxWorkgroupThreads ||
      launch.threads_per_group() > kMaxWorkgroupThreads) {
    return fail(ErrorKind::InvalidInput, "a workgroup of {}x{}x{} is not 1 to {} threads", x, y, z,
                kMaxWorkgroupThreads);
  }
  if (launch.lds_bytes > kMaxLdsBytes) {
    return fail(ErrorKind::InvalidInput, "a workgroup has {} bytes of LDS; the hardware has {}",
                launch.lds_bytes, kMaxLdsBytes);
  }
  return {};
}

}  // namespace

std::optional<u32> find_register(const Shader& shader, Register address) {
  return GivenRegisters(shader).find(address);
}

Result<void> read_program_registers(const GivenRegisters& registers, const ProgramRegisters& stage,
                                    Launch& launch) {
  constexpr u32 kScratchGranule = 1024;
  const auto is_set = [&](const std::optional<Field>& field) {
    return field && registers.is_set(*field);
  };
  if (is_set(stage.wave32)) launch.wave_size = 32;
  if (registers.shader().stage != Stage::Compute)
    read_indirect_draw(registers, stage.rsrc2, launch);
  using COMPUTE_PGM_RSRC1::DX10_CLAMP, COMPUTE_PGM_RSRC1::FLOAT_MODE, COMPUTE_PGM_RSRC1::IEEE_MODE,
      COMPUTE_PGM_RSRC1::VGPRS;
  const auto rsrc1 = registers.find(
      stage.rsrc1, VGPRS.mask() | FLOAT_MODE.mask() | DX10_CLAMP.mask() | IEEE_MODE.mask());
  if (rsrc1) {
    launch.vgpr_blocks = VGPRS.in(*rsrc1);
    launch.mode = Mode::of(FLOAT_MODE.in(*rsrc1), DX10_CLAMP.is_set_in(*rsrc1),
                           IEEE_MODE.is_set_in(*rsrc1), is_set(stage.f16_overflow));
  }
  if (launch.wave_size == 64 && is_set(stage.shared_vgprs)) {
    launch.first_shared_vgpr = 4 * (launch.vgpr_blocks + 1);
    if (!rsrc1) {
      return registers.refuse(*stage.shared_vgprs, "RSRC1 must say where the shared VGPRs start",
                              ErrorKind::InvalidInput);
    }
  }
  const auto rsrc2 = registers.find(stage.rsrc2);
  if (!rsrc2) return {};

  using namespace COMPUTE_PGM_RSRC2;
  const auto above = [&](const Field& low, const std::optional<Field>& high) {
    return high ? registers.get(*high) << low.width : 0;
  };
  launch.user_sgpr_count = USER_SGPR.in(*rsrc2) | above(USER_SGPR, stage.high_user_sgprs);
  if (SCRATCH_EN.is_set_in(*rsrc2) && launch.scratch_bytes == 0) {
    launch.scratch_bytes =
        registers.get(stage.scratch_per_wave) * kScratchGranule / launch.wave_size;
  }
  // With no handler an exception does nothing, but MODE shows which are enabled.
  const u32 low_exceptions = stage.exceptions.in(*rsrc2);
  const u32 exceptions = low_exceptions | above(stage.exceptions, stage.high_exceptions);
  launch.mode.enable_exceptions(exceptions);
  launch.has_trap_handler = TRAP_PRESENT.is_set_in(*rsrc2);
  if (exceptions != 0 && launch.has_trap_handler) {
    return registers.refuse(low_exceptions != 0 ? stage.exceptions : *stage.high_exceptions,
                            "exceptions that call a trap handler have no meaning on a host");
  }
  return {};
}

Result<Launch> describe_launch(const Shader& shader) {
  if (const auto checked = check_shader(shader); !checked) return pass_on(checked);
  Launch launch{.arch = shader.arch,
                .wave_size = shader.wave_size,
                .user_sgpr_count = shader.user_sgpr_count,
                .scratch_bytes = shader.scratch_bytes};
  if (const auto read = read_stage_registers(GivenRegisters(shader), launch); !read) {
    return pass_on(read);
  }
  if (const auto checked = check_launch(launch); !checked) return pass_on(checked);
  return launch;
}

}  // namespace relane::isa
