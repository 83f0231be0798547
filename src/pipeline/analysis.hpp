#pragma once

#include <optional>

#include "ir/function.hpp"
#include "lift/flow/code_map.hpp"
#include "lift/probe.hpp"
#include "relane/relane.hpp"
#include "resources/recipe.hpp"

namespace relane {

struct Analysis::Contents {
  ir::Function function;
  resources::Recipe recipe;
  Lowering lowering = Lowering::PerLane;
  std::optional<Error> lowering_cause;

  /// The guest's code, from `code_begin` on, kept so that a later error can name its instruction.
  isa::Dialect dialect;
  u32 code_begin = 0;
  std::vector<std::byte> code;
  std::vector<lift::CalledCode> called;

  /// Adds the text of the instruction at the error's offset.
  Error with_instruction(Error error) const;
  /// A fault that a module of this shader recorded, with its instruction.
  Error error_of(Fault fault) const;
};

/// `analyse`, for `relane check`.
Result<Analysis> analyse_with_probe(const Shader& shader, const AnalyseOptions& options,
                                    const lift::Probe* probe);

/// How many instructions a module may spend on saying the same thing again. Past that, long
/// sequences become routines and a wave's slots are looped over.
inline constexpr u32 kMostRepeated = 32768;

/// `emit`, with another number than that. Tests give zero.
Result<Module> emit_repeating(const Analysis& analysis, const VariantKey& key,
                              const EmitOptions& options, u32 most_repeated);

}  // namespace relane
