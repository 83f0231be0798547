// The exports and messages of a stage before the rasteriser.
#include "interp/vertex_stage.hpp"

#include <algorithm>

#include "interp/operands.hpp"
#include "support/error.hpp"

namespace relane::interp {

void VertexStage::export_primitives(const Wave& wave, const isa::Instruction& instruction) {
  const u32 first = wave.index_in_group * wave.size;
  for (u32 lane = 0; lane < wave.size && first + lane < out_.primitives.size(); ++lane) {
    if (!wave.is_active(lane)) continue;
    const u32 word = read_dword(wave, instruction.src[0], 0, lane);
    const isa::NggCorners corners{bit_field(word, 0, 9), bit_field(word, 10, 9),
                                  bit_field(word, 20, 9)};
    out_.primitives[first + lane] = test_bit(word, 31) ? std::nullopt : std::optional(corners);
  }
}

void VertexStage::take_message(const Wave& wave, u32 message) {
  const u32 kind = bit_field(message, 0, 4);
  if (kind == isa::kNggAllocateMessage && launch().stage == isa::HardwareStage::Ngg) {
    out_.primitives.resize(std::min<size_t>(bit_field(wave.m0(), 12, 11), out_.vertices.size()));
  }
  if (kind != isa::kGeometryMessage && kind != isa::kGeometryDoneMessage) return;
  wave.for_each_active_lane([&](u32 lane) {
    const u32 thread = wave.index_in_group * wave.size + lane;
    if (thread >= out_.emitted.size()) return;
    EmittedStrips& strips = out_.emitted[thread][bit_field(message, 8, 2)];
    if ((message & isa::kEmitsVertex) != 0 &&
        strips.vertices < launch().graphics.geometry.most_vertices) {
      ++strips.vertices;
      ++strips.lengths.back();
    }
    if ((message & isa::kCutsStrip) != 0 && strips.lengths.back() != 0) strips.lengths.push_back(0);
  });
}

Result<void> VertexStage::execute(Wave& wave, const isa::Instruction& instruction) {
  namespace target = isa::export_target;
  if (instruction.opcode == isa::Opcode::s_sendmsg) {
    take_message(wave, static_cast<u32>(instruction.immediate));
    return {};
  }
  if (instruction.opcode != isa::Opcode::exp) {
    return fail(ErrorKind::InvalidInput, "only a pixel shader can interpolate");
  }
  if (instruction.export_target == target::kNull) return {};
  if (out_.vertices.empty()) {
    return fail(ErrorKind::InvalidInput, "only the last stage before the rasteriser can export");
  }
  if (instruction.export_target == target::kPrimitive && !instruction.compressed &&
      launch().stage == isa::HardwareStage::Ngg) {
    export_primitives(wave, instruction);
    return {};
  }
  return export_vertices(
      wave, instruction, launch().graphics.vertex,
      std::span(out_.vertices).subspan(size_t{wave.index_in_group} * wave.size, wave.size));
}

}  // namespace relane::interp
