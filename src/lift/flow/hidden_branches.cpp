#include "lift/flow/hidden_branches.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include "isa/hardware_registers.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;
using isa::Opcode;

// The barrier's selector numbers the place where a wave is waiting, and may have these bits too.
constexpr u32 kAtCount = 1U << 30;
constexpr u32 kHeldBack = 1U << 31;
constexpr u32 kEnded = ~kAtCount;

bool may_skip_vectors(const isa::Instruction& instruction) {
  if (instruction.opcode == Opcode::s_setvskip) return true;
  if (instruction.opcode != Opcode::s_setreg_b32 &&
      instruction.opcode != Opcode::s_setreg_imm32_b32) {
    return false;
  }
  const isa::RegisterField field(instruction);
  return field.name == isa::HardwareRegister::Mode && test_bit(field.mask(), isa::kVectorSkipBit);
}

bool kills(const isa::Instruction& instruction) {
  return instruction.opcode == Opcode::s_setkill && test_bit(instruction.immediate, 0);
}

/// Leaves a block its first `kept` instructions, and gives a new one that it goes on to.
BlockId split_block(FlowGraph& graph, BlockId id, u32 kept) {
  Block rest = graph.blocks[id];
  rest.first += kept;
  rest.count -= kept;
  const BlockId tail = graph.add(rest);
  Block& head = graph.blocks[id];
  head = {.first = head.first, .count = kept, .exit = BlockExit::Goto, .next = {tail, kNoBlock}};
  return tail;
}

/// The place of the block's first instruction, from `from` on, for which `wanted` holds; or else
/// its count.
template <typename Wanted>
u32 find_in_block(const FlowGraph& graph, BlockId id, Wanted wanted, u32 from = 0) {
  const auto code = graph.code_of(graph.blocks[id]);
  return static_cast<u32>(std::find_if(code.begin() + from, code.end(), wanted) - code.begin());
}

}  // namespace

HiddenBranches find_hidden_branches(const FlowGraph& graph) {
  HiddenBranches found;
  if (!graph.repertoire.has(isa::Family::System)) return found;
  for (const isa::Instruction& instruction : graph.instructions) {
    if (instruction.info().family != isa::Family::System) continue;
    found.skips_vectors |= may_skip_vectors(instruction);
    found.kills |= kills(instruction);
    found.counts_in_order |= instruction.opcode == Opcode::ds_ordered_count;
  }
  return found;
}

void branch_round_vectors(FlowGraph& graph) {
  const auto is_vector = [](const isa::Instruction& instruction) {
    return instruction.encoding > isa::Encoding::Smem;
  };
  for (auto first = static_cast<BlockId>(graph.blocks.size()); first-- > 0;) {
    for (BlockId id = first;;) {
      const u32 scalars = find_in_block(graph, id, is_vector);
      if (scalars == graph.blocks[id].count) break;
      const BlockId vectors = split_block(graph, id, scalars);
      const BlockId rest =
          split_block(graph, vectors, find_in_block(graph, vectors, std::not_fn(is_vector)));
      graph.blocks[id].exit = BlockExit::SkipVectors;
      graph.blocks[id].next = {rest, vectors};
      id = rest;
    }
  }
}

void end_at_kills(FlowGraph& graph) {
  for (BlockId id = 0; id < graph.blocks.size(); ++id) {
    const u32 kept = find_in_block(graph, id, kills);
    Block& block = graph.blocks[id];
    if (kept != block.count) block = {.first = block.first, .count = kept};
  }
}

void gather_barriers(FlowGraph& graph) {
  const auto guest_blocks = static_cast<BlockId>(graph.blocks.size());
  const Selector selector = Selector::Barrier;
  const BlockId end = graph.add({});
  const BlockId meet = graph.add(
      {.exit = BlockExit::Meet, .next = {kNoBlock, end}, .value = kEnded, .selector = selector});
  const auto wait_as = [&](BlockId id, u32 value) {
    Block& block = graph.blocks[id];
    block.exit = BlockExit::Select;
    block.next = {meet, kNoBlock};
    block.selector = selector;
    block.value = value;
  };
  const auto waits = [](const isa::Instruction& instruction) {
    return instruction.opcode == Opcode::s_barrier ||
           instruction.opcode == Opcode::ds_ordered_count;
  };

  std::vector<std::pair<u32, BlockId>> resumes{{0, graph.blocks[kEntryBlock].next[0]}};
  for (BlockId first = 1; first < guest_blocks; ++first) {
    BlockId id = first;
    for (u32 from = 0;;) {
      const u32 kept = find_in_block(graph, id, waits, from);
      if (kept == graph.blocks[id].count) break;
      const BlockId rest = split_block(graph, id, kept);
      const bool counts = graph.code_of(graph.blocks[rest])[0].opcode != Opcode::s_barrier;
      if (!counts) {
        ++graph.blocks[rest].first;
        --graph.blocks[rest].count;
      }
      resumes.emplace_back(static_cast<u32>(resumes.size()) | (counts ? kAtCount : 0), rest);
      wait_as(id, resumes.back().first);
      id = rest;
      from = counts ? 1 : 0;
    }
    if (graph.blocks[id].exit == BlockExit::End) wait_as(id, kEnded);
  }
  std::ranges::sort(resumes);
  const bool takes_turns = resumes.back().first >= kAtCount;
  if (!takes_turns) resumes.emplace_back(kEnded, meet);
  const BlockId dispatch = graph.add_dispatch(selector, resumes, takes_turns ? meet : kNoBlock);
  const BlockId after_meeting =
      takes_turns
          ? graph.add(
                {.exit = BlockExit::TakeTurns, .next = {dispatch, kNoBlock}, .selector = selector})
          : dispatch;
  graph.blocks[meet].next[0] = after_meeting;
  graph.blocks[kEntryBlock] = {
      .exit = BlockExit::Select, .next = {dispatch, kNoBlock}, .selector = selector};
}

Value take_turns(Context& context, Value selector) {
  ir::Builder& b = context.b;
  const Value turn = context.registers[kTurn].value;
  const Value at_count = b.ne(b.bit_and(selector, kAtCount), 0);
  const Value has_turn = b.bit_and(at_count, b.eq(b.op(Op::WaveId), turn));
  const Value some_wait = b.op(Op::GroupAny, at_count);
  const Value turn_is_taken = b.op(Op::GroupAny, has_turn);
  const Value next_turn = b.select(turn_is_taken, turn, b.add(turn, 1));
  context.registers.set(kTurn, {.value = b.select(some_wait, next_turn, b.constant(0))});

  const Value goes_on = b.select(some_wait, has_turn, b.ne(selector, kEnded));
  const Value held = b.bit_or(selector, kHeldBack);
  return b.select(goes_on, b.bit_and(selector, ~kHeldBack), held);
}

}  // namespace relane::lift
