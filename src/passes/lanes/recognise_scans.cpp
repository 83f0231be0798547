#include "passes/lanes/recognise_scans.hpp"

#include "passes/lanes/ladders.hpp"

namespace relane::passes {

ir::Function recognise_scans(ir::Function wave) {
  using ir::Op;
  if (!wave.uses(Op::Shuffle)) return wave;
  std::vector<Ladder> ladders = find_ladders(wave, ir::find_live(wave));
  std::erase_if(ladders, [](const Ladder& each) { return each.lanes == Ladder::Lanes::BelowOwn; });
  // Only the tops of the ladders change, so this works in place. The rungs are then dead.
  for (const Ladder& ladder : ladders) {
    const Op op = ladder.lanes == Ladder::Lanes::All ? Op::Reduce : Op::Scan;
    wave.code[ladder.value.id] = {
        .op = op, .type = ir::kB32, .imm = static_cast<u32>(ladder.op), .args = {ladder.source}};
    wave.ops[static_cast<u8>(op)] = true;
  }
  return wave;
}

}  // namespace relane::passes
