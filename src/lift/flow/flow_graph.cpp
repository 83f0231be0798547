#include "lift/flow/flow_graph.hpp"

#include <algorithm>
#include <map>
#include <memory_resource>
#include <optional>
#include <vector>

#include "isa/decode/decoder.hpp"
#include "support/error.hpp"

namespace relane::lift {
namespace {

class BlockFinder {
 public:
  BlockFinder(CodeMap& code, const Shader& shader, const isa::Launch& launch)
      : code_(code), shader_(shader), launch_(launch) {}

  Result<FlowGraph> run() {
    // Code that is any longer is mostly other kernels.
    constexpr size_t kLongestShader = 48 << 10;
    constexpr size_t kTypicalKernel = 4096;
    const size_t dwords = code_.own_code().size() / 4;
    graph_.instructions.reserve(dwords <= kLongestShader ? dwords : kTypicalKernel);
    graph_.blocks.reserve(graph_.instructions.capacity() / 4);
    graph_.add({.exit = BlockExit::Goto});
    const BlockId first = block_at(0, shader_.entry);
    graph_.blocks[kEntryBlock].next[0] = first;
    while (!undecoded_.empty()) {
      const auto start = undecoded_.back();
      undecoded_.pop_back();
      if (auto decoded = decode_block(start); !decoded) return pass_on(decoded);
    }
    skip_empty_blocks();
    return std::move(graph_);
  }

 private:
  /// By frame in the high half and offset in the low.
  using Starts = std::pmr::map<u64, BlockId>;

  BlockId block_at(u32 frame, u32 offset) {
    const auto [start, is_new] = starts_.try_emplace(join_halves(offset, frame), kNoBlock);
    if (!is_new) return start->second;
    start->second = graph_.add({});
    const auto before =
        offset < decoded_end_ && start != starts_.begin() ? std::prev(start) : start;
    if (before == start || high_half(before->first) != frame ||
        !split(before->second, offset, start->second)) {
      undecoded_.push_back(start);
    }
    return start->second;
  }

  /// Moves the instructions from `offset` on to the block `tail`, if `head` has one there.
  bool split(BlockId head, u32 offset, BlockId tail) {
    Block& block = graph_.blocks[head];
    const auto code = graph_.code_of(block);
    const auto found = std::partition_point(code.begin(), code.end(),
                                            [&](const auto& each) { return each.offset < offset; });
    if (found == code.end() || found->offset != offset) return false;
    const auto kept = static_cast<u32>(found - code.begin());
    graph_.blocks[tail] = block;
    graph_.blocks[tail].first += kept;
    graph_.blocks[tail].count -= kept;
    block = {
        .first = block.first, .count = kept, .exit = BlockExit::Goto, .next = {tail, kNoBlock}};
    if (current_ == head) current_ = tail;
    return true;
  }

  Result<void> decode_block(Starts::iterator start) {
    const u32 frame = high_half(start->first);
    const auto next = std::next(start);
    const u32 end =
        next != starts_.end() && high_half(next->first) == frame ? low_half(next->first) : ~0U;
    current_ = start->second;
    auto& instructions = graph_.instructions;
    const auto first = static_cast<u32>(instructions.size());
    u32 offset = low_half(start->first);
    isa::decode_run(code_.own_code(), offset, end, kMaxInstructions - first, code_.dialect(),
                    instructions, graph_.repertoire);
    // What is left is called code, or an error.
    for (;;) {
      if (instructions.size() > first) {
        offset = instructions.back().next_offset();
        if (instructions.back().info().flow != isa::Flow::Next || offset >= end) break;
      }
      if (instructions.size() == kMaxInstructions) return tl::unexpected(too_many_instructions());
      const auto instruction = code_.decode(offset);
      if (!instruction) return pass_on(instruction);
      instructions.push_back(*instruction);
      graph_.repertoire.add(instruction->info());
    }
    decoded_end_ = std::max(decoded_end_, offset);
    graph_.blocks[current_].first = first;
    graph_.blocks[current_].count = static_cast<u32>(instructions.size()) - first;
    return link(instructions.back(), frame);
  }

  /// The successors are found first, since that may split the current block.
  void finish(BlockExit exit, BlockId first, BlockId second = kNoBlock) {
    Block& block = graph_.blocks[current_];
    block.exit = exit;
    block.next = {first, second};
  }

  Result<void> link(const isa::Instruction& last, u32 frame) {
    const isa::Flow flow = last.info().flow;
    if (flow == isa::Flow::End) return {};
    if (flow == isa::Flow::Next) {
      finish(BlockExit::Goto, block_at(frame, last.next_offset()));
      return {};
    }
    if (flow == isa::Flow::Jump || flow == isa::Flow::Call) return link_jump(last, frame);
    if (auto checked = code_.check_branch(last); !checked) return checked;
    const BlockId taken = block_at(frame, static_cast<u32>(last.branch_target()));
    if (flow == isa::Flow::Conditional) {
      finish(BlockExit::Branch, taken, block_at(frame, last.next_offset()));
    } else {
      finish(BlockExit::Goto, taken);
    }
    return {};
  }

  Result<void> link_jump(const isa::Instruction& jump, u32 frame) {
    if (!jumps_) {
      auto found = find_jump_targets(code_, shader_, launch_);
      if (!found) return pass_on(found);
      jumps_ = std::move(*found);
    }
    const JumpTargets& targets = (*jumps_)[{frame, jump.offset}];
    std::vector<std::pair<u32, BlockId>> cases;
    for (const auto& [offset, target_frame] : targets.frames) {
      cases.emplace_back(offset, block_at(target_frame, offset));
    }
    if (targets.proved) {
      finish(BlockExit::Goto, cases[0].second);
      return {};
    }
    const BlockId end = graph_.add({});
    const BlockId astray =
        graph_.add({.exit = BlockExit::Astray, .next = {end, kNoBlock}, .value = jump.offset});
    finish(BlockExit::Indirect, graph_.add_dispatch(Selector::Target, cases, astray));
    return {};
  }

  /// So that a loop whose breaks each pass through an s_branch has one exit.
  void skip_empty_blocks() {
    constexpr u32 kMostHops = 8;
    const auto only_jumps = [&](const Block& block) {
      return block.exit == BlockExit::Goto && block.count == 1 &&
             graph_.instructions[block.first].opcode == isa::Opcode::s_branch;
    };
    for (Block& block : graph_.blocks) {
      for (BlockId& next : block.next) {
        for (u32 hop = 0; hop < kMostHops && next != kNoBlock && only_jumps(graph_.blocks[next]);
             ++hop) {
          next = graph_.blocks[next].next[0];
        }
      }
    }
  }

  CodeMap& code_;
  const Shader& shader_;
  const isa::Launch& launch_;
  FlowGraph graph_;
  /// Found when the first is met.
  std::optional<Jumps> jumps_;
  std::array<std::byte, 2048> first_starts_;
  std::pmr::monotonic_buffer_resource start_memory_{first_starts_.data(), first_starts_.size()};
  Starts starts_{&start_memory_};
  std::pmr::vector<Starts::iterator> undecoded_{&start_memory_};
  BlockId current_ = kNoBlock;
  /// No instruction that has been decoded starts here or later.
  u32 decoded_end_ = 0;
};

}  // namespace

BlockId FlowGraph::add_dispatch(Selector selector, std::span<const std::pair<u32, BlockId>> cases,
                                BlockId otherwise) {
  constexpr size_t kLongestChain = 4;
  if (cases.size() > kLongestChain) {
    const size_t half = cases.size() / 2;
    const BlockId below = add_dispatch(selector, cases.first(half), otherwise);
    const BlockId others = add_dispatch(selector, cases.subspan(half), otherwise);
    return add({.exit = BlockExit::Bisect,
                .next = {below, others},
                .value = cases[half].first,
                .selector = selector});
  }
  BlockId rest = otherwise == kNoBlock ? cases.back().second : otherwise;
  for (size_t i = cases.size() - (otherwise == kNoBlock ? 1 : 0); i-- > 0;) {
    rest = add({.exit = BlockExit::Dispatch,
                .next = {cases[i].second, rest},
                .value = cases[i].first,
                .selector = selector});
  }
  return rest;
}

Result<FlowGraph> find_blocks(CodeMap& code, const Shader& shader, const isa::Launch& launch) {
  return BlockFinder(code, shader, launch).run();
}

}  // namespace relane::lift
