// What each stage's registers say of its launch, and the fields that all stages share.
#pragma once

#include "isa/launch/given_registers.hpp"
#include "isa/launch/launch.hpp"

namespace relane::isa {

/// Where one hardware stage keeps the fields that every stage has.
struct ProgramRegisters {
  Register rsrc1;
  Register rsrc2;
  Field scratch_per_wave;
  Field f16_overflow;
  std::optional<Field> high_user_sgprs;
  Field exceptions;
  std::optional<Field> high_exceptions;
  Field shared_vgprs;
  Field wave32;
};

/// Reads the float mode, the wave size, the number of user SGPRs and the size of scratch memory.
Result<void> read_program_registers(const GivenRegisters& registers, const ProgramRegisters& stage,
                                    Launch& launch);

Result<void> read_cs_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_vs_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_ngg_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_ps_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_pixel_exports(const GivenRegisters& registers, PixelState& pixel);

inline constexpr std::string_view kNoGeometry = "geometry shaders are not supported";
inline constexpr std::string_view kNoDispatchDraw = "a draw that a dispatch feeds is not supported";
inline constexpr std::string_view kNoWaveNumbers = "Vulkan does not number a draw's waves";

/// What the stages that export vertices share. The first refuses what neither supports.
Result<void> check_vertex_state(const GivenRegisters& registers);
Result<void> read_vertex_outputs(const GivenRegisters& registers, VertexState& vertex);
/// The four VGPRs from `index` that identify a vertex. The hardware fills those up to `last`.
void append_vertex_ids(const GivenRegisters& registers, u32 index, u32 last,
                       std::vector<StageInput>& vgprs);

/// Refuses the ways to clip, transform and assemble positions that Vulkan does not share.
Result<void> check_position_state(const GivenRegisters& registers, const VertexState& vertex);

inline void append_input(std::vector<StageInput>& inputs, u32& index, InputKind kind,
                         u32 argument = 0) {
  inputs.push_back({static_cast<u8>(index++), kind, argument});
}

}  // namespace relane::isa
