#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "lift/jump_targets.hpp"
#include "lift/loops.hpp"
#include "lift/probe.hpp"
#include "lift/structurize.hpp"

namespace relane::lift {

/// The guest's code, arranged for lifting.
struct Program {
  FlowGraph graph;
  LoopForest forest;
  FlowFacts facts;
  Structure structure;
  const Probe* probe = nullptr;
};

struct LiftedJump {
  /// In FlowGraph::jumps.
  u32 index;
  const isa::Instruction* instruction;
  ir::Value address;
  std::vector<PathCondition> path;
};

/// One round of lifting. Its function counts only if the guesses and the jumps' targets were right.
struct Round {
  ir::Function function;
  std::optional<Error> refusal;
  std::vector<LiftedJump> jumps;
  bool guessed_wrong = false;
  std::unique_ptr<analysis::Truth> truth;
};

Round walk(const Shader& shader, const isa::Launch& launch, const Program& program, Doubts& doubts,
           Guesses guesses);

}  // namespace relane::lift
