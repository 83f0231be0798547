#include "lift/lift.hpp"

#include <algorithm>

#include "lift/flow/changing_code.hpp"
#include "lift/flow/hidden_branches.hpp"
#include "lift/flow/untangle.hpp"
#include "lift/flow/walk.hpp"
#include "lift/stages/adjusted_inputs.hpp"
#include "lift/stages/stage.hpp"
#include "support/error.hpp"

namespace relane::lift {
namespace {

constexpr u32 kRoundsOfAllGuesses = 5;

/// Correcting one guess may show the next to be wrong. Guessing less after a few rounds bounds
/// their number.
Guesses guesses_after(u32 wrong_rounds) {
  if (wrong_rounds < kRoundsOfAllGuesses) return Guesses::All;
  return wrong_rounds < kRoundsOfAllGuesses + 3 ? Guesses::Numbers : Guesses::None;
}

Result<StructuredCode> arrange(CodeMap& code, const Shader& shader, const isa::Launch& launch,
                               const LiftOptions& options) {
  auto graph = find_blocks(code, shader, launch);
  if (!graph) return pass_on(graph);
  const HiddenBranches hidden = find_hidden_branches(*graph);
  if (hidden.kills) end_at_kills(*graph);
  if (hidden.skips_vectors) branch_round_vectors(*graph);
  if (options.gather_barriers || (hidden.counts_in_order && launch.waves_per_group() > 1))
    gather_barriers(*graph);
  LoopForest forest = find_loops(*graph);
  FlowFacts facts = find_flow_facts(*graph, forest, launch.wave_size);
  Structure structure = structurize(*graph, forest, facts);
  return StructuredCode{std::move(*graph),    std::move(forest), std::move(facts),
                        std::move(structure), options.probe,     options.placement};
}

Lifted lifted_from(Round& round, const FlowGraph& graph, CodeMap& code) {
  Lifted lifted{std::move(round.function), CodeMap::kFirstWindow, 0, std::move(code.called()),
                std::move(round.truth)};
  for (const Block& block : graph.blocks) {
    const auto instructions = graph.code_of(block);
    if (instructions.empty() || instructions.front().offset >= CodeMap::kFirstWindow) continue;
    lifted.code_begin = std::min(lifted.code_begin, instructions.front().offset);
    lifted.code_end = std::max(lifted.code_end, instructions.back().next_offset());
  }
  return lifted;
}

}  // namespace

Result<Lifted> lift(const Shader& shader, const isa::Launch& launch, const LiftOptions& options) {
  CodeMap code(shader.code, launch.dialect(), options.memory);
  const auto structured = arrange(code, shader, launch, options);
  if (!structured) return pass_on(structured);
  FindingsByLoop findings;
  // No guess about masks holds where loops have been merged.
  const bool merged_loops = structured->forest.depth >= kMaxLoopDepth;
  u32 wrong_rounds = merged_loops ? kRoundsOfAllGuesses : 0;
  Round round = walk(shader, launch, *structured, findings, guesses_after(wrong_rounds));
  while (round.guessed_wrong) {
    round = walk(shader, launch, *structured, findings, guesses_after(++wrong_rounds));
  }
  if (auto unread = refuse_withheld_reads(round.function, launch); !unread) return pass_on(unread);
  if (auto settled = settle_unset_inputs(round.function, launch); !settled) return pass_on(settled);
  if (round.refusal) return tl::unexpected(std::move(*round.refusal));
  if (round.refetches_code) {
    if (auto fixed = refuse_changing_code(structured->graph, structured->forest); !fixed)
      return pass_on(fixed);
  }
  Lifted lifted = lifted_from(round, structured->graph, code);
  lifted.merged_loops = merged_loops;
  return lifted;
}

}  // namespace relane::lift
