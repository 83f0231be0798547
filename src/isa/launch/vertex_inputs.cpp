// The registers that clamp a vertex's index, or enable inputs that no host has.
#include <algorithm>

#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr std::string_view kNoWaveNumbers = "Vulkan does not number a draw's waves";

std::optional<IndexClamp> find_index_clamp(const GivenRegisters& registers) {
  for (const IndexClamp clamp : {IndexClamp{Register::GeMinVtxIndx, Register::GeMaxVtxIndx},
                                 IndexClamp{Register::VgtMinVtxIndx, Register::VgtMaxVtxIndx}}) {
    if (registers.get(clamp.least) != 0 || registers.get(clamp.most, ~0U) != ~0U) return clamp;
  }
  return std::nullopt;
}

/// `first` is the first of the `count` VGPRs that follow a vertex's own ids.
void withhold_vgprs(const GivenRegisters& registers, u32 first, u32 count,
                    GraphicsLaunch& graphics) {
  using namespace GE_USER_VGPR_EN;
  constexpr Field kUserVgprs[] = {EN_USER_VGPR1, EN_USER_VGPR2, EN_USER_VGPR3};
  for (u32 index = 0; index < count; ++index) {
    const auto withhold = [&](const Field& field, std::string_view why) {
      graphics.withheld.push_back(
          {.index = static_cast<u8>(first + index), .why = why_withheld(registers, field, why)});
    };
    // Which of them takes the count is not documented.
    if (registers.is_set(VGT_VTX_CNT_EN::VTX_CNT_EN)) {
      withhold(VGT_VTX_CNT_EN::VTX_CNT_EN, "Vulkan does not count a draw's vertices");
    } else if (registers.is_set(kUserVgprs[index])) {
      withhold(kUserVgprs[index], "user VGPRs are not supported");
    }
  }
}

/// Where these two go among the system SGPRs is not documented, so none of those is trusted.
void withhold_vs_sgprs(const GivenRegisters& registers, Launch& launch) {
  constexpr FixedField kExtraSgprs[] = {
      {VGT_SHADER_STAGES_EN::VS_WAVE_ID_EN, kNoWaveNumbers},
      {SPI_SHADER_PGM_RSRC2_VS::PC_BASE_EN, "a host has no parameter cache"}};
  const auto checked = check_fields(registers, kExtraSgprs);
  if (checked) return;
  const size_t count =
      launch.graphics.sgprs.size() + (launch.scratch_offset_sgpr ? 1 : 0) + std::size(kExtraSgprs);
  for (u32 index = 0; index < count; ++index) {
    launch.graphics.withheld.push_back({.is_vgpr = false,
                                        .index = static_cast<u8>(launch.user_sgpr_count + index),
                                        .why = checked.error().message});
  }
}

}  // namespace

void read_vertex_input_state(const GivenRegisters& registers, Launch& launch) {
  using VGT_SHADER_STAGES_EN::NGG_WAVE_ID_EN;
  GraphicsLaunch& graphics = launch.graphics;
  const auto vertex = std::ranges::find(graphics.vgprs, InputKind::VertexIndex, &StageInput::kind);
  if (vertex != graphics.vgprs.end()) {
    graphics.index_clamp = find_index_clamp(registers);
    // A control point's second id is its place in the workgroup.
    const u32 ids = launch.stage == HardwareStage::Ls || launch.stage == HardwareStage::Hs ? 2 : 1;
    withhold_vgprs(registers, vertex->index + ids, 4 - ids, graphics);
  }
  if (launch.stage == HardwareStage::Vs) withhold_vs_sgprs(registers, launch);
  const auto group = std::ranges::find(graphics.sgprs, InputKind::NggGroupInfo, &StageInput::kind);
  if (group != graphics.sgprs.end() && registers.is_set(NGG_WAVE_ID_EN)) {
    constexpr u8 kOrderedIdBits = 12;
    graphics.withheld.push_back({.is_vgpr = false,
                                 .index = group->index,
                                 .bits = kOrderedIdBits,
                                 .why = why_withheld(registers, NGG_WAVE_ID_EN, kNoWaveNumbers)});
  }
}

}  // namespace relane::isa
