#include <bit>

#include "interp/graphics_stage.hpp"
#include "interp/operands.hpp"
#include "support/error.hpp"

namespace relane::interp {

Result<void> VertexStage::shade(std::span<const u32> indices, u32 instance,
                                std::span<ShadedVertex> out) {
  const auto lanes = static_cast<u32>(indices.size());
  out_ = out;
  return run(lanes, ~u64{0} >> (kMaxLanes - lanes), [&](const isa::StageInput& input, u32 lane) {
    switch (input.kind) {
      case isa::InputKind::VertexIndex: return indices[lane];
      case isa::InputKind::InstanceIndex: return instance / input.argument;
      case isa::InputKind::NggGroupInfo: return isa::ngg_group_info(lanes);
      case isa::InputKind::NggWaveInfo: return isa::ngg_wave_info(lanes);
      default: return input.argument;
    }
  });
}

void VertexStage::export_position(isa::PositionExport what, u32 channel, u32 bits,
                                  ShadedVertex& out) const {
  const isa::VertexState& state = launch().graphics.vertex;
  const auto number = std::bit_cast<float>(bits);
  switch (what) {
    case isa::PositionExport::Unused: break;
    case isa::PositionExport::Position: out.position[channel] = number; break;
    case isa::PositionExport::Distances0To3: out.distances[channel] = number; break;
    case isa::PositionExport::Distances4To7: out.distances[4 + channel] = number; break;
    case isa::PositionExport::Misc:
      if (channel == 0 && state.point_size) out.point_size = number;
      if (channel == 2 && state.layer) out.layer = bit_field(bits, 0, 16);
      if (channel == (state.viewport_above_layer ? 2 : 3) && state.viewport) {
        out.viewport = bit_field(bits, state.viewport_above_layer ? 16 : 0, 4);
      }
  }
}

Result<void> VertexStage::execute(Wave& wave, const isa::Instruction& instruction) {
  namespace target = isa::export_target;
  if (instruction.opcode == isa::Opcode::s_sendmsg) return {};
  if (instruction.opcode != isa::Opcode::exp) {
    return fail(ErrorKind::InvalidInput, "only a pixel shader can interpolate");
  }
  if (instruction.export_target == target::kNull) return {};
  if (instruction.compressed) {
    return fail(ErrorKind::Unsupported, "a compressed vertex export is not supported");
  }
  const isa::VertexState& state = launch().graphics.vertex;
  const u32 position = instruction.export_target - target::kPosition0;
  for (u32 lane = 0; lane < out_.size(); ++lane) {
    for (u32 channel = 0; channel < 4 && wave.is_active(lane); ++channel) {
      if (!instruction.src[channel].present()) continue;
      const u32 bits = read_dword(wave, instruction.src[channel], 0, lane);
      if (instruction.export_target >= target::kParameter0) {
        out_[lane].parameters[instruction.export_target - target::kParameter0][channel] = bits;
      } else if (position < state.positions.size()) {
        export_position(state.positions[position], channel, bits, out_[lane]);
      } else if (instruction.export_target != target::kPrimitive || !state.ngg) {
        return fail(ErrorKind::InvalidInput, "a vertex shader has no such export");
      } else if ((bits & ~isa::kNggEdgeFlags) != isa::kNggUntouchedPrimitive) {
        return fail(ErrorKind::Unsupported,
                    "an NGG shader that culls or changes primitives is not supported");
      }
    }
  }
  return {};
}

}  // namespace relane::interp
