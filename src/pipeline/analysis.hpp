#pragma once

#include <optional>

#include "ir/function.hpp"
#include "lift/flow/code_map.hpp"
#include "relane/relane.hpp"
#include "resources/recipe.hpp"
#include "routes/sizes.hpp"

namespace relane {

struct Program::Sizes : routes::Sizes {};

struct Analysis::Contents {
  ir::Function function;
  resources::Recipe recipe;
  std::optional<Error> lowering_cause;
  /// Why a pixel shader that was analysed for a host without barycentrics still needs them.
  std::optional<Error> feed_refusal;
  Stage stage = Stage::Compute;
  u32 part = 0;
  u32 pass = 0;
  isa::Dialect dialect;

  /// The guest's code, from `code_begin` on, kept so that a later error can name its instruction.
  u32 code_begin = 0;
  std::vector<std::byte> code;
  std::vector<lift::CalledCode> called;

  /// Adds the text of the instruction at the error's offset.
  Error with_instruction(Error error) const;
  Lowering lowering() const;

  static const Contents& of(const Analysis& analysis) { return *analysis.contents_; }
  static Analysis publish(std::shared_ptr<const Contents> contents) {
    return Analysis(std::move(contents));
  }
};

}  // namespace relane
