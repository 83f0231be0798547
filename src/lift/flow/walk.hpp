// Builds SSA in one walk over the structurizer's statements.
//
// Requires: structured code, and the findings of earlier rounds about its loops.
// Guarantees: unless it refuses or `guessed_wrong` is set, the function does what the wave does.
// If a guess was wrong, `findings` has grown and the caller walks again.
//
// Registers holds the current value of every guest register. Each arm and each loop body starts
// with a checkpoint. Rolling back to it at the end lists the registers that the region wrote, and
// only those get phis (arms.hpp) or exits (loops.hpp). No dominance frontiers are needed.
#pragma once

#include <memory>
#include <optional>

#include "lift/flow/loops.hpp"
#include "lift/flow/structurize.hpp"
#include "lift/placement.hpp"
#include "lift/probe.hpp"

namespace relane::lift {

/// The guest's code, arranged for lifting.
struct StructuredCode {
  FlowGraph graph;
  LoopForest forest;
  FlowFacts facts;
  Structure structure;
  const inspect::Probe* probe = nullptr;
  Placement placement;
};

/// One round of lifting. Its function counts only if the guesses were right.
struct Round {
  ir::Function function;
  std::optional<Error> refusal;
  bool guessed_wrong = false;
  /// It has an s_icache_inv.
  bool refetches_code = false;
  std::unique_ptr<analysis::Truth> truth;
};

Round walk(const Shader& shader, const isa::Launch& launch, const StructuredCode& structured,
           FindingsByLoop& findings, Guesses guesses);

}  // namespace relane::lift
