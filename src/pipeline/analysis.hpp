#pragma once

#include <optional>

#include "ir/function.hpp"
#include "relane/relane.hpp"
#include "resources/recipe.hpp"

namespace relane {

struct Analysis::Contents {
  ir::Function function;
  resources::Recipe recipe;
  Lowering lowering = Lowering::PerLane;
  std::optional<Error> lowering_cause;
};

}  // namespace relane
