#include "passes/lanes/keep_quads_together.hpp"

#include "analysis/uniformity.hpp"
#include "ir/builder.hpp"
#include "passes/lanes/meeting_places.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

std::optional<ir::Function> keep_quads_together(const ir::Function& wave, const ir::Liveness& live,
                                                analysis::Truth& truth) {
  if (wave.header.grouping != ir::Grouping::Quad || !wave.uses_any({Op::Any, Op::ReadFirst}))
    return std::nullopt;
  Value launched;
  SmallVector<Value> places;
  SmallVector<Value> reads;
  u32 depth = 0;
  for (Value value{1}; value.id < wave.size(); ++value.id) {
    const Op op = wave[value].op;
    if (!has(op, ir::kControl | ir::kNamesLane | ir::kCrossLane | ir::kNeedsQuad) ||
        live[value] == 0)
      continue;
    if (op == Op::Launched && !launched) launched = value;
    if (op == Op::If || op == Op::Loop) ++depth;
    if (op == Op::EndIf || op == Op::EndLoop) --depth;
    if (op == Op::ReadFirst) reads.push_back(value);
    if (has(op, ir::kNeedsQuad | ir::kWithinQuad) && depth != 0) places.push_back(value);
  }
  const MeetingRegions regions =
      places.empty() ? MeetingRegions{} : find_meeting_regions(wave, places);
  if ((regions.votes.empty() && reads.empty()) || !launched) return std::nullopt;

  const auto uniformity = analysis::find_uniformity(wave, analysis::Among::LanesOfQuad);
  ir::Function result = wave;
  const auto replace = [&](Value value, Op op, Value x, Value y) {
    // A mask that reaches past the quad is left for the proof to turn down.
    if (!truth.implies(wave[value].args[0], launched)) return;
    result.code[value.id] = {.op = op, .type = wave[value].type, .args = {x, y}};
    result.ops[static_cast<u8>(op)] = true;
  };
  // The And of a value with itself stands for that value.
  for (const Value read : reads) {
    const Value value = wave[read].args[1];
    if (uniformity[value] != analysis::Uniform::No) replace(read, Op::And, value, value);
  }
  for (const Value vote : regions.votes) {
    const Value mask = wave[vote].args[0];
    const bool varies = uniformity[mask] == analysis::Uniform::No;
    replace(vote, varies ? Op::QuadAny : Op::And, mask, varies ? Value{} : mask);
  }
  hold_lanes_in_loops(result, regions.loops);
  return result;
}

}  // namespace relane::passes
