#pragma once

#include "resources/recipe.hpp"

namespace relane::resources {

/// Turns known values into steps. Equal steps are merged, so a descriptor that is loaded twice is
/// still one buffer.
class RecipeWriter {
 public:
  RecipeWriter(const ir::Function& function, Recipe& recipe);

  /// Gives `value` its cells. Its operands must have theirs.
  void write(ir::Value value);
  /// Gives `value` the cells of `same`.
  void share(ir::Value value, ir::Value same) {
    recipe_.cell_of[value.id] = low(same);
    high_[value.id] = high(same);
  }
  /// Gives a B32 or a Bool a cell that no step writes.
  Cell write_input(ir::Value value);

 private:
  using Halves = std::array<Cell, 2>;

  Halves derive(const ir::Inst& inst);
  Halves select(const ir::Inst& inst, ir::Value condition, ir::Value a, ir::Value b);
  Cell load(const ir::Inst& inst);
  Cell buffer_load(const ir::Inst& inst);
  Cell addr64_load(const ir::Inst& inst);
  Cell add_step(Step step);
  Cell add_constant(u32 bits);
  void grow_table();
  u32& table_entry(const Step& step);

  Cell low(ir::Value value) const { return recipe_.cell_of[value.id]; }
  Cell high(ir::Value value) const { return high_[value.id]; }

  const ir::Function& function_;
  Recipe& recipe_;
  /// By instruction, for those that have been written.
  SmallVector<Cell, 128> high_;
  /// Open addressing; one more than a step's index.
  SmallVector<u32> table_;
};

}  // namespace relane::resources
