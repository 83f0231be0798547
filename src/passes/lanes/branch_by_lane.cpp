#include "passes/lanes/branch_by_lane.hpp"

#include "analysis/independence.hpp"
#include "passes/lanes/meeting_places.hpp"
#include "passes/lanes/separate_lanes.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

ir::Function branch_by_lane(ir::Function wave) {
  if (!wave.uses(Op::Any) || !wave.uses_any({Op::If, Op::Loop}) || wave.uses(Op::Launched))
    return wave;
  ir::Liveness live = ir::find_live(wave);
  SmallVector<Value> places;
  size_t vote_count = 0;
  for (Value value{1}; value.id < wave.size(); ++value.id) {
    const ir::Inst& inst = wave[value];
    if (live[value] == 0) continue;
    if (inst.op == Op::Any) ++vote_count;
    if (analysis::is_meeting(inst)) places.push_back(value);
    // A vote that picks a number, and not a way, is one that the program asked for.
    if (inst.op != Op::Select || inst.type == ir::kBool) continue;
    const Value test = wave[inst.args[0]].op == Op::Not ? wave[inst.args[0]].args[0] : inst.args[0];
    if (wave[test].op == Op::Any) places.push_back(test);
  }
  const MeetingRegions regions = find_meeting_regions(wave, places);
  if (regions.votes.size() == vote_count) return wave;

  ir::Function marked = wave;
  for (const Value vote : regions.votes) marked.code[vote.id].flags = analysis::kVoteStays;
  hold_lanes_in_loops(marked, regions.loops);
  analysis::Truth truth(marked);
  if (analysis::find_dependence(marked, live, truth, analysis::Lanes::MayMeet)) return wave;
  return separate_lanes(marked, std::move(live), analysis::Lanes::MayMeet);
}

}  // namespace relane::passes
