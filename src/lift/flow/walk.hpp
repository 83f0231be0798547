#pragma once

#include <memory>
#include <optional>

#include "lift/flow/loops.hpp"
#include "lift/flow/structurize.hpp"
#include "lift/probe.hpp"

namespace relane::lift {

/// The guest's code, arranged for lifting.
struct StructuredCode {
  FlowGraph graph;
  LoopForest forest;
  FlowFacts facts;
  Structure structure;
  const inspect::Probe* probe = nullptr;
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
