// What each stage's registers say of its launch, and the fields that all stages share.
#pragma once

#include "isa/launch/given_registers.hpp"
#include "isa/launch/launch.hpp"

namespace relane::isa {

/// Where one hardware stage keeps the fields that every stage has.
struct ProgramRegisters {
  Register rsrc1;
  Register rsrc2;
  Register scratch_ring;
  /// In RSRC1, on gfx10.
  u32 f16_overflow_bit;
  Field exceptions;
  Field shared_vgprs;
  Field wave32;
};

/// Reads the float mode, the wave size, the number of user SGPRs and the size of scratch memory.
Result<void> read_program_registers(const GivenRegisters& registers, const ProgramRegisters& stage,
                                    Launch& launch);

Result<void> read_compute_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_vertex_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_pixel_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_pixel_exports(const GivenRegisters& registers, PixelState& pixel);

/// Refuses the ways to clip, transform and assemble positions that Vulkan does not share.
Result<void> check_position_state(const GivenRegisters& registers, const VertexState& vertex);

inline void append_input(std::vector<StageInput>& inputs, u32& index, InputKind kind,
                         u32 argument = 0) {
  inputs.push_back({static_cast<u8>(index++), kind, argument});
}

}  // namespace relane::isa
