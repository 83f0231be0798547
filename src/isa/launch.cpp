#include "isa/launch.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relane::isa {
namespace {

constexpr u32 kLdsGranule = 512;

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
  if (shader.scratch_bytes > kMaxScratchBytes) {
    return fail(ErrorKind::LimitExceeded, "a lane has {} bytes of scratch memory; the limit is {}",
                shader.scratch_bytes, kMaxScratchBytes);
  }
  return {};
}

/// Three workgroup ids and three thread ids.
constexpr u32 kDefaultComputeRsrc2 = 7U << 7 | 2U << 11;

void read_compute_registers(const Shader& shader, Launch& launch) {
  if (const auto rsrc1 = find_register(shader, Register::ComputePgmRsrc1)) {
    launch.mode = mode_from_rsrc1(*rsrc1);
    if (is_gfx10(shader.arch)) launch.mode.bits |= bit_field(*rsrc1, 26, 1) << 23;
  }
  const auto given = find_register(shader, Register::ComputePgmRsrc2);
  const u32 rsrc2 = given.value_or(kDefaultComputeRsrc2);
  if (given) launch.user_sgpr_count = bit_field(rsrc2, 1, 5);

  auto next_sgpr = static_cast<u8>(launch.user_sgpr_count);
  for (u32 axis = 0; axis < 3; ++axis) {
    if (test_bit(rsrc2, 7 + axis)) launch.group_id_sgpr[axis] = next_sgpr++;
  }
  if (test_bit(rsrc2, 10)) launch.group_size_sgpr = next_sgpr++;
  if (test_bit(rsrc2, 0)) launch.scratch_offset_sgpr = next_sgpr;
  launch.thread_id_vgprs = std::min(bit_field(rsrc2, 11, 2) + 1, 3U);
  launch.lds_bytes = std::max(shader.lds_bytes, bit_field(rsrc2, 15, 9) * kLdsGranule);
  launch.workgroup_size = shader.workgroup_size;
}

Result<void> read_graphics_registers(const Shader& shader, Launch& launch) {
  auto graphics = describe_graphics_launch(shader);
  if (!graphics) return pass_on(graphics);
  if (graphics->rsrc1) launch.mode = mode_from_rsrc1(*graphics->rsrc1);
  launch.first_user_sgpr = graphics->first_user_sgpr;
  launch.user_sgpr_count = graphics->user_sgpr_count;
  if (const auto sgpr = graphics->scratch_offset_sgpr) {
    launch.scratch_offset_sgpr = static_cast<u8>(*sgpr);
  }
  launch.graphics = *std::move(graphics);
  return {};
}

Result<void> check_launch(const Launch& launch) {
  if (launch.user_sgpr_count > kMaxUserSgprs) {
    return fail(ErrorKind::InvalidInput, "there are {} user SGPRs; the hardware has at most {}",
                launch.user_sgpr_count, kMaxUserSgprs);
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
  std::optional<u32> found;
  for (const RegisterValue& given : shader.registers) {
    if (given.address == address) found = given.value;
  }
  return found;
}

Result<Launch> describe_launch(const Shader& shader) {
  if (const auto checked = check_shader(shader); !checked) return pass_on(checked);
  Launch launch{.arch = shader.arch,
                .stage = shader.stage,
                .wave_size = shader.wave_size,
                .user_sgpr_count = shader.user_sgpr_count,
                .scratch_bytes = shader.scratch_bytes};
  if (shader.stage == Stage::Compute) {
    read_compute_registers(shader, launch);
  } else if (const auto read = read_graphics_registers(shader, launch); !read) {
    return pass_on(read);
  }
  if (const auto checked = check_launch(launch); !checked) return pass_on(checked);
  return launch;
}

}  // namespace relane::isa
