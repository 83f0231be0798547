#include <algorithm>

#include "isa/launch/stage_registers.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr ProgramRegisters kComputeProgram{.rsrc1 = Register::ComputePgmRsrc1,
                                           .rsrc2 = Register::ComputePgmRsrc2,
                                           .scratch_per_wave = COMPUTE_TMPRING_SIZE::WAVESIZE,
                                           .f16_overflow = COMPUTE_PGM_RSRC1::FP16_OVFL,
                                           .exceptions = COMPUTE_PGM_RSRC2::EXCP_EN,
                                           .high_exceptions = COMPUTE_PGM_RSRC2::EXCP_EN_MSB,
                                           .shared_vgprs = COMPUTE_PGM_RSRC3::SHARED_VGPR_CNT,
                                           .wave32 = COMPUTE_DISPATCH_INITIATOR::CS_W32_EN};

constexpr Field along(u32 axis, const Field& of_x) {
  return of_x.of(register_after(of_x.address, axis));
}

Result<void> read_workgroup_size(const GivenRegisters& registers, Launch& launch) {
  launch.workgroup_size = registers.shader().workgroup_size;
  const bool chosen = launch.workgroup_size != Shader().workgroup_size;
  for (u32 axis = 0; axis < 3; ++axis) {
    const Field full = along(axis, COMPUTE_NUM_THREAD_X::NUM_THREAD_FULL);
    const u32 threads = registers.get(full, launch.workgroup_size[axis]);
    if (chosen && threads != launch.workgroup_size[axis]) {
      return registers.refuse(
          full, fmt::format("the workgroup's size is given as {} too", launch.workgroup_size[axis]),
          ErrorKind::InvalidInput);
    }
    launch.workgroup_size[axis] = threads;
  }
  return {};
}

void read_initiator(const GivenRegisters& registers, Launch& launch) {
  using namespace COMPUTE_DISPATCH_INITIATOR;
  if (registers.is_set(USE_THREAD_DIMENSIONS)) {
    launch.last_groups = LastGroups::Remainder;
  } else if (registers.is_set(PARTIAL_TG_EN)) {
    launch.last_groups = LastGroups::Partial;
    launch.heeds_start = !registers.is_set(FORCE_START_AT_000);
  }
  launch.appends_in_order = registers.is_set(ORDERED_APPEND_ENBL);
}

}  // namespace

Result<void> read_cs_registers(const GivenRegisters& registers, Launch& launch) {
  if (auto read = read_program_registers(registers, kComputeProgram, launch); !read) return read;
  using namespace COMPUTE_PGM_RSRC2;
  constexpr u32 kAllIds =
      TGID_X_EN.mask() | TGID_Y_EN.mask() | TGID_Z_EN.mask() | TIDIG_COMP_CNT.placed(2);
  const u32 rsrc2 = registers.get(kAddress, kAllIds);
  auto next_sgpr = static_cast<u8>(launch.user_sgpr_count);
  for (u32 axis = 0; axis < 3; ++axis) {
    if (test_bit(rsrc2, TGID_X_EN.first + axis)) launch.group_id_sgpr[axis] = next_sgpr++;
  }
  if (TG_SIZE_EN.is_set_in(rsrc2)) launch.group_size_sgpr = next_sgpr++;
  if (SCRATCH_EN.is_set_in(rsrc2)) launch.scratch_offset_sgpr = next_sgpr;
  launch.thread_id_vgprs = std::min(TIDIG_COMP_CNT.in(rsrc2) + 1, 3U);
  launch.lds_bytes = std::max(registers.shader().lds_bytes, LDS_SIZE.in(rsrc2)*kLdsGranule);
  read_initiator(registers, launch);
  return read_workgroup_size(registers, launch);
}

}  // namespace relane::isa
