// A scalar load that can run after a store may see what the store wrote, so `resolve` can't always
// make it beforehand.
#pragma once

#include <span>

#include "ir/function.hpp"
#include "resources/recipe.hpp"

namespace relane::resources {

/// The first instruction that can run after `value`: the outermost loop around it, or itself.
u32 earliest_after(const ir::Function& function, ir::Value value);

/// The pointers that a function stores through, less the constants and offsets that it adds.
class PointerStores {
 public:
  explicit PointerStores(const ir::Function& function);

  /// Whether `load` goes through one of them, and can run after some store through a pointer.
  bool may_precede(ir::Value load) const;

 private:
  const ir::Function& function_;
  /// Sorted.
  SmallVector<u32, 16> roots_;
  u32 first_late_ = ~0U;
};

/// Sets `follows_store` on the operations that make one of `loads`, unless a T# or S# depends on
/// them.
void mark_late_loads(Recipe& recipe, std::span<const ir::Value> loads);

}  // namespace relane::resources
