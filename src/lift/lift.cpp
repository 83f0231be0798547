#include "lift/lift.hpp"

#include <algorithm>

#include "isa/disassembler.hpp"
#include "lift/stage.hpp"
#include "lift/walk.hpp"
#include "support/error.hpp"

namespace relane::lift {
namespace {

/// Each level of calls and of jump tables takes a round to find.
constexpr u32 kMostGraphs = kMaxCallDepth + 8;

/// Putting one guess right may show the next to be wrong, so the rounds have to be cut short.
Guesses guesses_after(u32 wrong_rounds) {
  if (wrong_rounds < 5) return Guesses::All;
  return wrong_rounds < 8 ? Guesses::Numbers : Guesses::None;
}

Result<Program> arrange(CodeMap& code, const Shader& shader, u32 wave_size,
                        const JumpTargets& targets, const LiftOptions& options) {
  auto graph = find_blocks(code, shader.entry, targets);
  if (!graph) return pass_on(graph);
  if (options.gather_barriers) gather_barriers(*graph);
  auto forest = find_loops(*graph);
  if (!forest) return pass_on(forest);
  FlowFacts facts = find_flow_facts(*graph, *forest, wave_size);
  auto structure = structurize(*graph, *forest, facts);
  if (!structure) return pass_on(structure);
  return Program{std::move(*graph), std::move(*forest), std::move(facts), std::move(*structure),
                 options.probe};
}

/// True if some jump's targets had to be corrected. One that can't be followed becomes the round's
/// refusal.
bool correct_targets(Round& round, const FlowGraph& graph, const Shader& shader, CodeMap& code,
                     JumpTargets& targets) {
  if (round.jumps.empty()) return false;
  bool corrected = false;
  SpillTracer spills(round.function);
  for (const LiftedJump& lifted : round.jumps) {
    const IndirectJump& jump = graph.jumps[lifted.index];
    const auto refuse = [&](ErrorKind kind, const char* message) {
      if (!round.refusal) round.refusal = isa::fail_at(*lifted.instruction, kind, message).value();
    };
    const auto found = find_jump_targets(round.function, lifted.address, lifted.path, shader, code,
                                         jump.return_offset ? nullptr : &spills);
    if (!found) {
      // A return address that has been through memory can't be followed, but it is one.
      if (jump.return_offset && !targets.contains(jump.site)) continue;
      refuse(ErrorKind::Unsupported,
             "the target is not a constant, a bounded table in the code, or user data whose value "
             "and memory were given");
      continue;
    }
    const auto is_code = [&](u32 offset) {
      return offset < shader.code.size() || (offset >= CodeMap::kFirstWindow && found->size() == 1);
    };
    if (!std::all_of(found->begin(), found->end(), is_code)) {
      refuse(ErrorKind::InvalidInput, "the jump's target is outside the code");
    } else if (!std::includes(jump.targets.begin(), jump.targets.end(), found->begin(),
                              found->end())) {
      targets[jump.site] = *found;
      corrected = true;
    }
  }
  return corrected;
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
  JumpTargets targets;
  for (u32 attempt = 0; attempt < kMostGraphs; ++attempt) {
    const auto program = arrange(code, shader, launch.wave_size, targets, options);
    if (!program) return pass_on(program);
    Doubts doubts;
    Round round = walk(shader, launch, *program, doubts, Guesses::All);
    for (u32 wrong_rounds = 1; round.guessed_wrong; ++wrong_rounds) {
      round = walk(shader, launch, *program, doubts, guesses_after(wrong_rounds));
    }
    if (correct_targets(round, program->graph, shader, code, targets)) continue;
    if (auto settled = settle_unset_inputs(round.function, launch); !settled)
      return pass_on(settled);
    if (round.refusal) return tl::unexpected(std::move(*round.refusal));
    return lifted_from(round, program->graph, code);
  }
  return fail(ErrorKind::LimitExceeded, "indirect jumps lead on to others more than {} deep",
              kMostGraphs);
}

}  // namespace relane::lift
