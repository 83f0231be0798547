#include "isa/launch/launch.hpp"

#include <algorithm>

#include "isa/launch/stage_registers.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

Result<void> check_shader(const Shader& shader) {
  if (shader.arch > Arch::Ps5) {
    return fail(ErrorKind::InvalidInput, "unknown architecture {}", static_cast<u32>(shader.arch));
  }
  if (shader.stage > Stage::Domain) {
    return fail(ErrorKind::InvalidInput, "unknown stage {}", static_cast<u32>(shader.stage));
  }
  if (shader.wave_size != 64 && (shader.wave_size != 32 || !is_gfx10(shader.arch))) {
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
  switch (launch.stage) {
    case Stage::Compute: return read_compute_registers(registers, launch);
    case Stage::Vertex: return read_vertex_registers(registers, launch);
    case Stage::Pixel: return read_pixel_registers(registers, launch);
    default:
      return fail(ErrorKind::Unsupported, "{} shaders are not supported",
                  launch.stage == Stage::Geometry ? "geometry" : "tessellation");
  }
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
  const bool gfx10 = registers.gfx10();
  if (gfx10 && registers.get(stage.wave32) != 0) launch.wave_size = 32;
  if (const auto rsrc1 = registers.find(stage.rsrc1)) {
    launch.rsrc1 = *rsrc1;
    launch.mode = mode_from_rsrc1(*rsrc1);
    if (gfx10) launch.mode.bits |= bit_field(*rsrc1, stage.f16_overflow_bit, 1) << 23;
  }
  if (gfx10 && launch.wave_size == 64 && registers.get(stage.shared_vgprs) != 0) {
    launch.first_shared_vgpr = 4 * (bit_field(launch.rsrc1, 0, 6) + 1);
    if (!registers.find(stage.rsrc1)) {
      return registers.refuse(stage.shared_vgprs, "RSRC1 must say where the shared VGPRs start",
                              ErrorKind::InvalidInput);
    }
  }
  const auto rsrc2 = registers.find(stage.rsrc2);
  if (!rsrc2) return {};

  const bool compute = launch.stage == Stage::Compute;
  launch.user_sgpr_count =
      bit_field(*rsrc2, 1, 5) | (gfx10 && !compute ? bit_field(*rsrc2, 27, 1) << 5 : 0);
  if (test_bit(*rsrc2, 0) && launch.scratch_bytes == 0) {
    launch.scratch_bytes =
        bit_field(registers.get(stage.scratch_ring), 12, 13) * kScratchGranule / launch.wave_size;
  }
  // With no handler an exception does nothing, but MODE shows which are enabled.
  const u32 exceptions =
      stage.exceptions.in(*rsrc2) | (compute ? bit_field(*rsrc2, 13, 2) << 7 : 0);
  launch.mode.bits |= exceptions << 12;
  if (exceptions != 0 && test_bit(*rsrc2, 6)) {
    return registers.refuse(stage.exceptions.in(*rsrc2) != 0
                                ? stage.exceptions
                                : Field{stage.rsrc2, "EXCP_EN_MSB", 13, 2},
                            "exceptions that call a trap handler have no meaning on a host");
  }
  return {};
}

Result<Launch> describe_launch(const Shader& shader) {
  if (const auto checked = check_shader(shader); !checked) return pass_on(checked);
  Launch launch{.arch = shader.arch,
                .stage = shader.stage,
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
