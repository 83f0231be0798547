#include <algorithm>

#include "isa/launch/stage_registers.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

constexpr ProgramRegisters kComputeProgram{
    .rsrc1 = Register::ComputePgmRsrc1,
    .rsrc2 = Register::ComputePgmRsrc2,
    .scratch_ring = Register::ComputeTmpringSize,
    .f16_overflow_bit = 26,
    .exceptions = {Register::ComputePgmRsrc2, "EXCP_EN", 24, 7},
    .shared_vgprs = {Register::ComputePgmRsrc3, "SHARED_VGPR_CNT", 0, 4},
    .wave32 = {Register::ComputeDispatchInitiator, "CS_W32_EN", 15}};

/// Three workgroup ids and three thread ids.
constexpr u32 kDefaultComputeRsrc2 = 7U << 7 | 2U << 11;

Result<void> read_workgroup_size(const GivenRegisters& registers, Launch& launch) {
  launch.workgroup_size = registers.shader().workgroup_size;
  const bool chosen = launch.workgroup_size != Shader().workgroup_size;
  for (u32 axis = 0; axis < 3; ++axis) {
    const Field full{register_after(Register::ComputeNumThreadX, axis), "NUM_THREAD_FULL", 0, 16};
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

Result<void> check_initiator(const GivenRegisters& registers, const Launch& launch) {
  constexpr Field kPartial{Register::ComputeDispatchInitiator, "PARTIAL_TG_EN", 1};
  constexpr Field kOrdered{Register::ComputeDispatchInitiator, "ORDERED_APPEND_ENBL", 3};
  constexpr Field kInThreads{Register::ComputeDispatchInitiator, "USE_THREAD_DIMENSIONS", 5};
  const u32 initiator = registers.get(Register::ComputeDispatchInitiator);
  if (kInThreads.in(initiator) != 0) {
    return registers.refuse(kInThreads, "partly filled workgroups are not supported");
  }
  for (u32 axis = 0; axis < 3 && kPartial.in(initiator) != 0; ++axis) {
    const u32 last = registers.get(register_after(Register::ComputeNumThreadX, axis)) >> 16;
    if (last != launch.workgroup_size[axis]) {
      return registers.refuse(kPartial, "partly filled workgroups are not supported");
    }
  }
  if (kOrdered.in(initiator) != 0 && launch.group_size_sgpr) {
    return registers.refuse(kOrdered, "a wave's place in an ordered append is not supported");
  }
  return {};
}

}  // namespace

Result<void> read_compute_registers(const GivenRegisters& registers, Launch& launch) {
  if (auto read = read_program_registers(registers, kComputeProgram, launch); !read) return read;
  const u32 rsrc2 = registers.get(Register::ComputePgmRsrc2, kDefaultComputeRsrc2);
  auto next_sgpr = static_cast<u8>(launch.user_sgpr_count);
  for (u32 axis = 0; axis < 3; ++axis) {
    if (test_bit(rsrc2, 7 + axis)) launch.group_id_sgpr[axis] = next_sgpr++;
  }
  if (test_bit(rsrc2, 10)) launch.group_size_sgpr = next_sgpr++;
  if (test_bit(rsrc2, 0)) launch.scratch_offset_sgpr = next_sgpr;
  launch.thread_id_vgprs = std::min(bit_field(rsrc2, 11, 2) + 1, 3U);
  launch.lds_bytes = std::max(registers.shader().lds_bytes, bit_field(rsrc2, 15, 9) * kLdsGranule);
  if (auto read = read_workgroup_size(registers, launch); !read) return read;
  return check_initiator(registers, launch);
}

}  // namespace relane::isa
