#include "lift/flow/flow_facts.hpp"

#include "lift/families.hpp"
#include "support/work.hpp"

namespace relane::lift {
namespace {

struct BlockUse {
  ScalarSet exposed;
  ScalarSet written;
  ScalarSet steering;
};

constexpr ScalarSet kExecSet = [] {
  ScalarSet set;
  set.add(isa::kExecLo, 2);
  return set;
}();

BlockUse use_of(std::span<const isa::Instruction> code, u32 wave_size) {
  BlockUse block;
  for (const isa::Instruction& instruction : code) {
    if (instruction.reads_only_vgprs) {
      const isa::Operand& mask = instruction.sdst;
      if (mask.is_sgpr()) block.written.add(mask.index, mask.size);
      continue;
    }
    auto [reads, writes] = isa::scalar_use(instruction, wave_size);
    if (writes.has(isa::kExecLo)) block.steering |= reads;
    block.exposed |= reads -= block.written;
    block.written |= writes;
  }
  return block;
}

void find_live_scalars(const FlowGraph& graph, const LoopForest& forest,
                       std::span<const BlockUse> uses, std::span<ScalarSet> live) {
  for (bool changed = true; changed;) {
    changed = false;
    WorkBudget::spend(4 * forest.order.size());
    for (size_t i = forest.order.size(); i-- > 0;) {
      const BlockId block = forest.order[i];
      ScalarSet before;
      for (const BlockId next : graph.blocks[block].successors()) before |= live[next];
      ((before -= uses[block].written) |= uses[block].exposed) |= kExecSet;
      changed |= forest.has_loops && forest.is_header(block) && before != live[block];
      live[block] = before;
    }
  }
}

/// SCC counts as a mask when it is a vote on one.
void track_masks(const isa::Instruction& instruction, ScalarSet& masks) {
  if (!instruction.dst.is_sgpr() && !instruction.sdst.is_sgpr() &&
      instruction.encoding >= isa::Encoding::Sopp)
    return;
  const isa::OpcodeInfo& info = instruction.info();
  const auto assign = [&](const isa::Operand& operand, bool is_mask) {
    if (!operand.is_sgpr()) return;
    ScalarSet written;
    written.add(operand.index, operand.size);
    (is_mask ? masks |= written : masks -= written) |= kExecSet;
  };
  bool is_mask = info.family == isa::Family::SaveExec;
  if (info.family == isa::Family::ScalarAlu && carries_masks(instruction.opcode)) {
    for (const isa::Operand& source : instruction.src)
      is_mask |= source.is_sgpr() && masks.has(source.index);
  }
  assign(instruction.dst, is_mask);
  assign(instruction.sdst, true);
  if (info.has(isa::kWritesScc)) masks.assign(isa::kScc, is_mask);
}

bool branches_on_lanes(const FlowGraph& graph, const Block& block, const ScalarSet& masks) {
  if (block.exit != BlockExit::Branch) return false;
  const isa::OperandKind test = graph.code_of(block).back().src[0].kind;
  return test == isa::OperandKind::ExecZero ||
         (test == isa::OperandKind::Scc && masks.has(isa::kScc));
}

/// The mask that `code` copies to EXEC before it does anything with either, or else EXEC.
u32 first_exec_of(std::span<const isa::Instruction> code, u32 wave_size) {
  const isa::Opcode move = wave_size == 32 ? isa::Opcode::s_mov_b32 : isa::Opcode::s_mov_b64;
  ScalarSet written;
  for (const isa::Instruction& instruction : code) {
    if (instruction.info().family != isa::Family::ScalarAlu) break;
    const isa::Operand& source = instruction.src[0];
    const auto [reads, writes] = isa::scalar_use(instruction, wave_size);
    if (instruction.opcode == move && instruction.dst.is_sgpr() &&
        instruction.dst.index == isa::kExecLo && source.is_sgpr() && !reads.meets(written) &&
        source.index % (wave_size / 32) == 0) {
      return source.index;
    }
    if (reads.meets(kExecSet) || writes.meets(kExecSet)) break;
    written |= writes;
  }
  return isa::kExecLo;
}

void find_loop_masks(const FlowGraph& graph, const LoopForest& forest, u32 wave_size,
                     FlowFacts& facts) {
  // These only guide guesses, so two rounds are enough, even short of a fixed point.
  constexpr u32 kRounds = 2;
  SmallVector<ScalarSet> on_entry(graph.blocks.size(), kExecSet);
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
            !forest.places[id].is_break &&
            (!forest.holds(loop, next) || forest.places[next].is_break)) {
          facts.loops[loop].tests_lanes = true;
        }
      }
    }
  }
  for (auto& [header, loop] : facts.loops) {
    loop.masks = on_entry[header];
    loop.active_lanes = first_exec_of(graph.code_of(graph.blocks[header]), wave_size);
    loop.dispatches = graph.blocks[header].dispatches();
  }
}

}  // namespace

FlowFacts find_flow_facts(const FlowGraph& graph, const LoopForest& forest, u32 wave_size) {
  FlowFacts facts;
  constexpr size_t kStraightLineBlocks = 2;
  facts.live.resize(graph.blocks.size());
  if (forest.order.size() <= kStraightLineBlocks && !forest.has_loops) return facts;
  SmallVector<BlockUse, 16> uses(graph.blocks.size());
  for (size_t i = forest.order.size(); i-- > 0;) {
    const BlockId block = forest.order[i];
    const LoopForest::Place& place = forest.places[block];
    const auto code = graph.code_of(graph.blocks[block]);
    uses[block] = use_of(code, wave_size);
    if (place.loop == kNoBlock) continue;
    LoopFacts& loop = facts.loops[place.loop];
    for (const isa::Instruction& instruction : code)
      isa::add_writes(instruction, wave_size, loop.written);
    loop.steering |= uses[block].steering;
    if (forest.is_header(block) && place.outer_loop != kNoBlock) {
      facts.loops[place.outer_loop].written |= loop.written;
      facts.loops[place.outer_loop].steering |= loop.steering;
    }
  }
  find_live_scalars(graph, forest, uses, facts.live);
  if (forest.has_loops) find_loop_masks(graph, forest, wave_size, facts);
  return facts;
}

}  // namespace relane::lift
