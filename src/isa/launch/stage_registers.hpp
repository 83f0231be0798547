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
  std::optional<Field> f16_overflow;
  std::optional<Field> high_user_sgprs;
  Field exceptions;
  std::optional<Field> high_exceptions;
  std::optional<Field> shared_vgprs;
  std::optional<Field> wave32;
};

/// Reads the float mode, the wave size, the number of user SGPRs and the size of scratch memory.
Result<void> read_program_registers(const GivenRegisters& registers, const ProgramRegisters& stage,
                                    Launch& launch);

Result<void> read_cs_registers(const GivenRegisters& registers, Launch& launch);
/// Any stage before the rasteriser: it finds which, and calls one of the next five.
Result<void> read_vertex_stage(const GivenRegisters& registers, Launch& launch);
Result<void> read_ls_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_hs_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_es_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_gs_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_vs_registers(const GivenRegisters& registers, Launch& launch);
/// Fills in the topology and the state of tessellation, geometry and streams.
Result<void> read_primitive_state(const GivenRegisters& registers, GraphicsLaunch& graphics);
Result<void> read_ps_registers(const GivenRegisters& registers, Launch& launch);
Result<void> read_pixel_exports(const GivenRegisters& registers, PixelState& pixel);

inline constexpr std::string_view kNoDispatchDraw = "a draw that a dispatch feeds is not supported";

/// For the stages that export vertices.
Result<void> read_vertex_outputs(const GivenRegisters& registers, VertexState& vertex);
/// The four VGPRs from `index` that identify a vertex. The hardware fills those up to `last`.
void append_vertex_ids(const GivenRegisters& registers, u32 index, u32 last,
                       std::vector<StageInput>& vgprs);
/// Those, or with tessellation the four that identify a point of a patch.
void append_vertex_or_domain_ids(const GivenRegisters& registers, u32 index, u32 last,
                                 GraphicsLaunch& graphics);
/// The four for a control point, whose second is its place in the workgroup.
void append_control_point_ids(const GivenRegisters& registers, u32 index, u32 last,
                              std::vector<StageInput>& vgprs);
/// s[0:1] and s[6:7] of a merged stage, from the first register of each pair.
void append_merged_addresses(const GivenRegisters& registers, Register user_data, Register code,
                             std::vector<StageInput>& sgprs);

/// How positions are clipped, culled and transformed, once `vertex` says what is exported.
Result<void> read_position_state(const GivenRegisters& registers, VertexState& vertex);
/// What changes or withholds the inputs of a stage before the rasteriser, once they are listed.
void read_vertex_input_state(const GivenRegisters& registers, Launch& launch);

inline std::string why_withheld(const GivenRegisters& registers, const Field& field,
                                std::string_view why) {
  return registers.refuse(field, why).value().message;
}

inline void append_input(std::vector<StageInput>& inputs, u32& index, InputKind kind,
                         u32 argument = 0) {
  inputs.push_back({static_cast<u8>(index++), kind, argument});
}

inline void append_ring_offset(std::vector<StageInput>& sgprs, u32& index, Ring ring) {
  append_input(sgprs, index, InputKind::RingOffset, static_cast<u32>(ring));
}

}  // namespace relane::isa
