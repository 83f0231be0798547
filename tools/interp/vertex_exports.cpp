#include "interp/vertex_exports.hpp"

#include <bit>

#include "interp/components.hpp"
#include "interp/operands.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

void export_position(const isa::VertexState& state, isa::PositionExport what, u32 channel, u32 bits,
                     ShadedVertex& out) {
  const auto number = std::bit_cast<float>(bits);
  switch (what) {
    case isa::PositionExport::Unused: break;
    case isa::PositionExport::Position: out.position[channel] = number; break;
    case isa::PositionExport::Distances0To3: out.distances[channel] = number; break;
    case isa::PositionExport::Distances4To7: out.distances[4 + channel] = number; break;
    case isa::PositionExport::Misc:
      if (channel == 0 && state.point_size) out.point_size = number;
      if (channel == 2 && state.kill != isa::VertexKill::Never) out.kill_flag = bits << 1 != 0;
      if (channel == 2 && state.layer) out.layer = bit_field(bits, 0, 16);
      if (channel == (state.viewport_above_layer ? 2 : 3) && state.viewport) {
        out.viewport = bit_field(bits, state.viewport_above_layer ? 16 : 0, 4);
      }
  }
}

}  // namespace

Result<void> export_vertices(const Wave& wave, const isa::Instruction& instruction,
                             const isa::VertexState& state, std::span<ShadedVertex> out) {
  namespace target = isa::export_target;
  const u32 position = instruction.export_target - target::kPosition0;
  const auto source = [&](u32 channel) -> const isa::Operand& {
    return instruction.src[instruction.compressed ? channel / 2 : channel];
  };
  if (position < state.positions.size()) {
    u32 present = 0;
    for (u32 channel = 0; channel < 4; ++channel)
      present |= u32{source(channel).present()} << channel;
    auto allowed = isa::check_position_export(state, position, present, instruction.compressed);
    if (!allowed) return allowed;
  }
  for (u32 lane = 0; lane < out.size(); ++lane) {
    for (u32 channel = 0; channel < 4 && wave.is_active(lane); ++channel) {
      if (!source(channel).present()) continue;
      u32 bits = read_dword(wave, source(channel), 0, lane);
      if (instruction.compressed)
        bits =
            decode_component(bit_field(bits, channel % 2 * 16, 16), 16, isa::NumberFormat::Float);
      if (instruction.export_target >= target::kParameter0) {
        out[lane].parameters[instruction.export_target - target::kParameter0][channel] = bits;
      } else if (position < state.positions.size()) {
        export_position(state, state.positions[position], channel, bits, out[lane]);
      } else {
        return fail(ErrorKind::InvalidInput, "a vertex shader has no such export");
      }
    }
  }
  return {};
}

}  // namespace relane::interp
