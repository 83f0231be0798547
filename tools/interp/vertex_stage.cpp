#include <algorithm>
#include <bit>
#include <cmath>

#include "interp/graphics_stage.hpp"
#include "interp/operands.hpp"
#include "support/error.hpp"

namespace relane::interp {

Result<std::vector<isa::NggCorners>> VertexStage::shade(std::span<const u32> indices, u32 instance,
                                                        std::span<const isa::NggCorners> primitives,
                                                        std::span<ShadedVertex> out) {
  const auto lanes = static_cast<u32>(indices.size());
  const auto count = static_cast<u32>(primitives.size());
  out_ = out;
  primitives_.assign(primitives.begin(), primitives.end());
  const auto initial = [&](const isa::StageInput& input, u32 lane) {
    switch (input.kind) {
      case isa::InputKind::VertexIndex: return indices[lane];
      case isa::InputKind::InstanceIndex: return instance / input.argument;
      case isa::InputKind::NggGroupInfo: return isa::ngg_group_info(lanes, count);
      case isa::InputKind::MergedWaveInfo: return isa::merged_wave_info(lanes, count);
      case isa::InputKind::CornerPair:
        if (lane >= count) return 0U;
        return isa::corner_pair(launch().graphics.geometry, primitives[lane][0], input.argument);
      case isa::InputKind::DrawRegister:
        return isa::GivenRegisters(shader()).get(Register{input.argument});
      default: return input.argument;
    }
  };
  if (auto ran = run(lanes, ~u64{0} >> (kMaxLanes - lanes), initial); !ran) return pass_on(ran);
  std::vector<isa::NggCorners> drawn;
  for (const auto& primitive : primitives_) {
    if (primitive) drawn.push_back(*primitive);
  }
  return drawn;
}

Result<void> VertexStage::export_primitives(const Wave& wave, const isa::Instruction& instruction) {
  for (u32 lane = 0; lane < primitives_.size(); ++lane) {
    if (!wave.is_active(lane)) continue;
    const u32 word = read_dword(wave, instruction.src[0], 0, lane);
    const isa::NggCorners corners{bit_field(word, 0, 9), bit_field(word, 10, 9),
                                  bit_field(word, 20, 9)};
    primitives_[lane] = test_bit(word, 31) ? std::nullopt : std::optional(corners);
    if (primitives_[lane] && std::ranges::max(corners) >= out_.size()) {
      return fail(ErrorKind::InvalidInput, "a primitive names a vertex outside its workgroup");
    }
  }
  return {};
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
      if (channel == 0 && state.point_size) {
        const auto limits = state.point_size_limits;
        out.point_size = limits ? std::fmin(std::fmax(number, (*limits)[0]), (*limits)[1]) : number;
      }
      if (channel == 2 && state.layer) out.layer = bit_field(bits, 0, 16);
      if (channel == (state.viewport_above_layer ? 2 : 3) && state.viewport) {
        out.viewport = bit_field(bits, state.viewport_above_layer ? 16 : 0, 4);
      }
  }
}

Result<void> VertexStage::execute(Wave& wave, const isa::Instruction& instruction) {
  namespace target = isa::export_target;
  const isa::VertexState& state = launch().graphics.vertex;
  if (instruction.opcode == isa::Opcode::s_sendmsg) {
    if (state.ngg && (instruction.immediate & 0xf) == isa::kNggAllocateMessage) {
      primitives_.resize(std::min(bit_field(wave.m0(), 12, 11), wave.size));
    }
    return {};
  }
  if (instruction.opcode != isa::Opcode::exp) {
    return fail(ErrorKind::InvalidInput, "only a pixel shader can interpolate");
  }
  if (instruction.export_target == target::kNull) return {};
  if (instruction.compressed) {
    return fail(ErrorKind::Unsupported, "a compressed vertex export is not supported");
  }
  if (instruction.export_target == target::kPrimitive && state.ngg) {
    return export_primitives(wave, instruction);
  }
  const u32 position = instruction.export_target - target::kPosition0;
  for (u32 lane = 0; lane < out_.size(); ++lane) {
    for (u32 channel = 0; channel < 4 && wave.is_active(lane); ++channel) {
      if (!instruction.src[channel].present()) continue;
      const u32 bits = read_dword(wave, instruction.src[channel], 0, lane);
      if (instruction.export_target >= target::kParameter0) {
        out_[lane].parameters[instruction.export_target - target::kParameter0][channel] = bits;
      } else if (position < state.positions.size()) {
        export_position(state.positions[position], channel, bits, out_[lane]);
      } else {
        return fail(ErrorKind::InvalidInput, "a vertex shader has no such export");
      }
    }
  }
  return {};
}

}  // namespace relane::interp
