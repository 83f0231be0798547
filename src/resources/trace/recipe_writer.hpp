#pragma once

#include "resources/recipe.hpp"

namespace relane::resources {

/// Turns known values into operations. Equal operations are merged, so a descriptor that is loaded
/// twice is still one buffer.
class RecipeWriter {
 public:
  RecipeWriter(const ir::Function& function, Recipe& recipe);

  /// Gives `value` its temps. Its operands must have theirs.
  void write(ir::Value value);
  /// Gives `value` the temps of `same`.
  void share(ir::Value value, ir::Value same) {
    recipe_.temp_of[value.id] = low(same);
    high_[value.id] = high(same);
  }
  /// Gives a B32 or a Bool a temp that no operation writes.
  Temp write_input(ir::Value value);

 private:
  using Halves = std::array<Temp, 2>;

  Halves derive(const ir::Inst& inst);
  Halves select(const ir::Inst& inst, ir::Value condition, ir::Value a, ir::Value b);
  Temp load(const ir::Inst& inst);
  Temp buffer_load(const ir::Inst& inst);
  Temp addr64_load(const ir::Inst& inst);
  Temp add_operation(Operation operation);
  Temp add_constant(u32 bits);
  void grow_table();
  u32& table_entry(const Operation& operation);

  Temp low(ir::Value value) const { return recipe_.temp_of[value.id]; }
  Temp high(ir::Value value) const { return high_[value.id]; }

  const ir::Function& function_;
  Recipe& recipe_;
  /// By instruction, for those that have been written.
  SmallVector<Temp, 128> high_;
  /// Open addressing; one more than an operation's index.
  SmallVector<u32> table_;
};

}  // namespace relane::resources
