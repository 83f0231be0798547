#include "lift/flow_facts.hpp"

#include "lift/families.hpp"

namespace relane::lift {
namespace {

struct BlockUse {
  isa::RegisterSet exposed;
  isa::RegisterSet written;
  isa::RegisterSet steering;
};

ScalarSet scalars_in(const isa::RegisterSet& set) {
  return ScalarSet(set.word(1)) << 64 | ScalarSet(set.word(0));
}

/// All that a vector instruction can read from the scalar file is in its operands, EXEC and M0.
bool is_plain_vector(const isa::Instruction& instruction) {
  const isa::OpcodeInfo& info = instruction.info();
  if (info.family != isa::Family::VectorAlu || info.traits != 0) return false;
  const auto is_plain = [](const isa::Operand& operand) {
    return !operand.present() || operand.is_vgpr() || operand.is_constant();
  };
  return is_plain(instruction.src[0]) && is_plain(instruction.src[1]) &&
         is_plain(instruction.src[2]) && is_plain(instruction.src[3]) &&
         !instruction.sdst.present();
}

BlockUse use_of(std::span<const isa::Instruction> code, u32 wave_size, bool in_loop) {
  BlockUse use;
  for (const isa::Instruction& instruction : code) {
    if (!in_loop && is_plain_vector(instruction)) continue;
    isa::RegisterSet reads;
    isa::RegisterSet writes;
    isa::add_reads(instruction, wave_size, reads);
    isa::add_writes(instruction, wave_size, writes);
    if (writes.has(isa::kExecLo)) use.steering |= reads;
    use.exposed |= reads -= use.written;
    use.written |= writes;
  }
  return use;
}

std::vector<ScalarSet> find_live_scalars(const FlowGraph& graph, const LoopForest& forest,
                                         std::span<const BlockUse> uses) {
  const ScalarSet exec = ScalarSet(3) << isa::kExecLo;
  std::vector<ScalarSet> live(graph.blocks.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = forest.order.size(); i-- > 0;) {
      const BlockId block = forest.order[i];
      ScalarSet after;
      for (const BlockId next : graph.blocks[block].successors()) after |= live[next];
      const ScalarSet before =
          (after & ~scalars_in(uses[block].written)) | scalars_in(uses[block].exposed) | exec;
      changed |= before != live[block] && forest.has_loops;
      live[block] = before;
    }
  }
  return live;
}

/// SCC counts as a mask when it is a vote on one.
void track_masks(const isa::Instruction& instruction, ScalarSet& masks) {
  const isa::OpcodeInfo& info = instruction.info();
  const auto assign = [&](const isa::Operand& operand, bool is_mask) {
    if (!operand.is_sgpr()) return;
    for (u32 reg = operand.index; reg < operand.index + operand.size; ++reg) {
      masks[reg] = is_mask || reg >= isa::kExecLo;
    }
  };
  bool is_mask = info.family == isa::Family::SaveExec;
  if (info.family == isa::Family::ScalarAlu && carries_masks(instruction.opcode)) {
    for (const isa::Operand& source : instruction.src)
      is_mask |= source.is_sgpr() && masks[source.index];
  }
  assign(instruction.dst, is_mask);
  assign(instruction.sdst, true);
  if (info.has(isa::kWritesScc)) masks[isa::kScc] = is_mask;
}

bool branches_on_lanes(const FlowGraph& graph, const Block& block, const ScalarSet& masks) {
  if (block.exit != BlockExit::Branch) return false;
  const isa::OperandKind test = graph.code_of(block).back().src[0].kind;
  return test == isa::OperandKind::ExecZero || (test == isa::OperandKind::Scc && masks[isa::kScc]);
}

void find_loop_masks(const FlowGraph& graph, const LoopForest& forest, FlowFacts& facts) {
  // These only guide guesses, so two rounds do, with or without a fixed point.
  constexpr u32 kRounds = 2;
  std::vector<ScalarSet> on_entry(graph.blocks.size(), ScalarSet(3) << isa::kExecLo);
  for (u32 round = 0; round < kRounds; ++round) {
    for (const BlockId id : forest.order) {
      const Block& block = graph.blocks[id];
      ScalarSet masks = on_entry[id];
      for (const isa::Instruction& instruction : graph.code_of(block))
        track_masks(instruction, masks);
      const BlockId loop = forest.places[id].loop;
      for (const BlockId next : block.successors()) {
        on_entry[next] |= masks;
        if (loop != kNoBlock && branches_on_lanes(graph, block, masks) &&
            !forest.holds(loop, next)) {
          facts.loops[loop].tests_lanes = true;
        }
      }
    }
  }
  for (auto& [header, loop] : facts.loops) {
    loop.masks = on_entry[header];
    if (graph.blocks[header].exit == BlockExit::Dispatch) loop.selectors = graph.selector_count;
  }
}

}  // namespace

FlowFacts find_flow_facts(const FlowGraph& graph, const LoopForest& forest, u32 wave_size) {
  FlowFacts facts;
  constexpr size_t kStraightLineBlocks = 2;
  if (forest.order.size() <= kStraightLineBlocks && !forest.has_loops) {
    facts.live.resize(graph.blocks.size());
    return facts;
  }
  std::vector<BlockUse> uses(graph.blocks.size());
  for (size_t i = forest.order.size(); i-- > 0;) {
    const BlockId block = forest.order[i];
    const LoopForest::Place& place = forest.places[block];
    uses[block] = use_of(graph.code_of(graph.blocks[block]), wave_size, place.loop != kNoBlock);
    if (place.loop == kNoBlock) continue;
    LoopFacts& loop = facts.loops[place.loop];
    loop.written |= uses[block].written;
    loop.steering |= scalars_in(uses[block].steering);
    if (forest.is_header(block) && place.outer_loop != kNoBlock) {
      facts.loops[place.outer_loop].written |= loop.written;
      facts.loops[place.outer_loop].steering |= loop.steering;
    }
  }
  facts.live = find_live_scalars(graph, forest, uses);
  if (forest.has_loops) find_loop_masks(graph, forest, facts);
  return facts;
}

}  // namespace relane::lift
