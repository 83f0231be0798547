// Which hardware stage runs a shader before the rasteriser, and the inputs that several share.
#include <algorithm>

#include "isa/launch/stage_registers.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

using namespace fields;

Result<HardwareStage> find_hardware_stage(const GivenRegisters& registers, bool ngg) {
  using namespace VGT_SHADER_STAGES_EN;
  const bool tessellates = registers.is_set(HS_EN);
  const bool has_geometry = registers.is_set(GS_EN);
  const auto refuse = [&](const Field& field, std::string_view why) {
    return registers.refuse(field, why, ErrorKind::InvalidInput);
  };
  if (registers.is_set(LS_EN) != tessellates)
    return refuse(LS_EN, "LS and HS are enabled together or not at all");
  if (!ngg && registers.is_set(ES_EN) != has_geometry)
    return refuse(ES_EN, "ES and GS are enabled together or not at all");
  const bool merges = registers.traits().merges_stages;
  switch (registers.shader().stage) {
    case Stage::Hull:
      if (!tessellates) return refuse(HS_EN, "a hull shader needs its stage");
      return HardwareStage::Hs;
    case Stage::Geometry:
      if (!has_geometry) return refuse(GS_EN, "a geometry shader needs its stage");
      return ngg ? HardwareStage::Ngg : HardwareStage::Gs;
    case Stage::Copy:
      if (!has_geometry || ngg)
        return refuse(GS_EN, "a copy shader follows a classic geometry shader");
      return HardwareStage::Vs;
    case Stage::Domain:
      if (!tessellates) return refuse(HS_EN, "a domain shader needs tessellation");
      break;
    default:
      if (!tessellates) break;
      if (merges) return refuse(HS_EN, "the code is merged, so its stage is hull");
      return HardwareStage::Ls;
  }
  if (!has_geometry) return ngg ? HardwareStage::Ngg : HardwareStage::Vs;
  if (merges) return refuse(GS_EN, "the code is merged, so its stage is geometry");
  return HardwareStage::Es;
}

/// The instance over a step rate, where the generation has those.
void append_stepped_instance(const GivenRegisters& registers, Register step, u32& index,
                             std::vector<StageInput>& vgprs) {
  const u32 rate = registers.get(step, 1);
  // A rate of 0 never steps.
  const bool steps = registers.traits().has_instance_step_rates && rate != 0;
  append_input(vgprs, index, steps ? InputKind::InstanceIndex : InputKind::Constant,
               steps ? rate : 0);
}

Result<void> read_own_registers(const GivenRegisters& registers, Launch& launch) {
  switch (launch.stage) {
    case HardwareStage::Ls: return read_ls_registers(registers, launch);
    case HardwareStage::Hs: return read_hs_registers(registers, launch);
    case HardwareStage::Es: return read_es_registers(registers, launch);
    case HardwareStage::Vs: return read_vs_registers(registers, launch);
    default: return read_gs_registers(registers, launch);
  }
}

}  // namespace

void append_vertex_ids(const GivenRegisters& registers, u32 index, u32 last,
                       std::vector<StageInput>& vgprs) {
  append_input(vgprs, index, InputKind::VertexIndex);
  if (last >= 1) append_stepped_instance(registers, Register::VgtInstanceStepRate0, index, vgprs);
  if (last >= 2) append_stepped_instance(registers, Register::VgtInstanceStepRate1, index, vgprs);
  if (last == 3) append_input(vgprs, index, InputKind::InstanceIndex, 1);
}

void append_control_point_ids(const GivenRegisters& registers, u32 index, u32 last,
                              std::vector<StageInput>& vgprs) {
  append_input(vgprs, index, InputKind::VertexIndex);
  if (last >= 1) append_input(vgprs, index, InputKind::ControlPointInGroup);
  if (last >= 2) append_stepped_instance(registers, Register::VgtInstanceStepRate0, index, vgprs);
  if (last == 3) append_input(vgprs, index, InputKind::InstanceIndex, 1);
}

void append_vertex_or_domain_ids(const GivenRegisters& registers, u32 index, u32 last,
                                 GraphicsLaunch& graphics) {
  if (!graphics.tessellation) return append_vertex_ids(registers, index, last, graphics.vgprs);
  append_input(graphics.vgprs, index, InputKind::DomainCoordinate, 0);
  if (last >= 1) append_input(graphics.vgprs, index, InputKind::DomainCoordinate, 1);
  if (last >= 2) append_input(graphics.vgprs, index, InputKind::PatchInGroup);
  if (last == 3) append_input(graphics.vgprs, index, InputKind::PrimitiveId);
}

void append_merged_addresses(const GivenRegisters& registers, Register user_data, Register code,
                             std::vector<StageInput>& sgprs) {
  constexpr u32 kCodeShift = 8;
  const u64 address = join_halves(registers.get(code), registers.get(register_after(code, 1)))
                      << kCodeShift;
  const auto append = [&](u32 sgpr, Register low, InputKind kind, u32 argument) {
    const bool given = registers.has(low);
    append_input(sgprs, sgpr, given ? kind : InputKind::Unset,
                 given ? argument : static_cast<u32>(low));
  };
  append(0, user_data, InputKind::DrawRegister, static_cast<u32>(user_data));
  append(1, user_data, InputKind::DrawRegister, static_cast<u32>(user_data) + 1);
  append(6, code, InputKind::Constant, low_half(address));
  append(7, code, InputKind::Constant, high_half(address));
}

Result<void> read_vertex_stage(const GivenRegisters& registers, Launch& launch) {
  using namespace VGT_SHADER_STAGES_EN;
  if (registers.is_set(DISPATCH_DRAW_EN))
    return registers.refuse(DISPATCH_DRAW_EN, kNoDispatchDraw);
  const bool ngg = registers.get(PRIMGEN_EN, registers.traits().defaults_to_ngg ? 1 : 0) != 0;
  const auto stage = find_hardware_stage(registers, ngg);
  if (!stage) return pass_on(stage);
  launch.stage = *stage;
  launch.graphics.vertex.ngg = ngg;
  if (auto read = read_primitive_state(registers, launch.graphics); !read) return read;
  if (auto read = read_own_registers(registers, launch); !read) return read;
  read_vertex_input_state(registers, launch);
  return {};
}

}  // namespace relane::isa
