// Where in one private array each value of the guest's indexed arrays had best be kept. Any choice
// gives right code, and a good one gives few copies.
#pragma once

#include <vector>

#include "analysis/index_ladders.hpp"

namespace relane::passes {

inline constexpr u32 kNoSlot = ~0U;

constexpr bool merges(ir::Op op) {
  return op == ir::Op::Phi || op == ir::Op::LoopPhi || op == ir::Op::Exit;
}

class SlotPlan {
 public:
  SlotPlan(const ir::Function& function, const std::vector<analysis::IndexLadder>& ladders);

  bool is_from_ladder(ir::Value value) const { return makers_[value] != kNoSlot; }
  /// An index into `starts`.
  size_t array_at(u32 slot) const;

  ir::ValueMap<u32> slots;
  /// For each ladder, the slot of its first element.
  std::vector<u32> bases;
  /// The first slot of each of the guest's arrays.
  std::vector<u32> starts;
  u32 size = 0;

 private:
  u32 base_for(const std::vector<ir::Value>& elements);
  u32 slot_of_forebear(ir::Value value, u32 element) const;
  void place(u32 ladder, u32 base);
  void assign(ir::Value value, u32 slot);
  void follow_next();

  const ir::Function& function_;
  const std::vector<analysis::IndexLadder>& ladders_;
  /// The ladder that gives a value.
  ir::ValueMap<u32> makers_;
  SmallVector<ir::Value> pending_;
};

}  // namespace relane::passes
