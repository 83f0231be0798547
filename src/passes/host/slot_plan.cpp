#include "passes/host/slot_plan.hpp"

#include <algorithm>

namespace relane::passes {

using ir::Value;

SlotPlan::SlotPlan(const ir::Function& function, const std::vector<analysis::IndexLadder>& ladders)
    : slots(function, kNoSlot),
      bases(ladders.size(), kNoSlot),
      function_(function),
      ladders_(ladders),
      makers_(function, kNoSlot) {
  for (u32 i = 0; i < ladders.size(); ++i) {
    makers_[ladders[i].place] = i;
    for (const Value element : ladders[i].written) makers_[element] = i;
  }
  // From the last read, the way back leads through all that the array was before.
  for (auto i = static_cast<u32>(ladders.size()); i-- > 0;) {
    if (!ladders[i].data) place(i, base_for(ladders[i].elements));
    while (!pending_.empty()) follow_next();
  }
}

size_t SlotPlan::array_at(u32 slot) const {
  return static_cast<size_t>(std::ranges::upper_bound(starts, slot) - starts.begin()) - 1;
}

u32 SlotPlan::base_for(const std::vector<Value>& elements) {
  constexpr u32 kMostSlots = 256;
  const auto length = static_cast<u32>(elements.size());
  for (u32 k = 0; k < length; ++k) {
    const u32 slot = slot_of_forebear(elements[k], k);
    if (slot != kNoSlot && slot >= k && slot - k + length <= size) return slot - k;
  }
  if (size + length > kMostSlots) return kNoSlot;
  starts.push_back(size);
  size += length;
  return starts.back();
}

u32 SlotPlan::slot_of_forebear(Value value, u32 element) const {
  while (value && slots[value] == kNoSlot) {
    if (is_from_ladder(value)) {
      const analysis::IndexLadder& write = ladders_[makers_[value]];
      const bool fits = element < write.written.size() && write.written[element] == value;
      value = fits ? write.elements[element] : Value{};
    } else {
      value = merges(function_[value].op) ? function_[value].args[0] : Value{};
    }
  }
  return slots[value];
}

void SlotPlan::place(u32 ladder, u32 base) {
  if (base == kNoSlot) return;
  bases[ladder] = base;
  for (const auto* values : {&ladders_[ladder].elements, &ladders_[ladder].written}) {
    for (u32 k = 0; k < values->size(); ++k) assign((*values)[k], base + k);
  }
}

void SlotPlan::assign(Value value, u32 slot) {
  if (!value || is_constant(function_[value].op) || slots[value] != kNoSlot) return;
  slots[value] = slot;
  pending_.push_back(value);
}

void SlotPlan::follow_next() {
  const Value value = pending_.back();
  pending_.pop_back();
  const u32 slot = slots[value];
  if (const u32 ladder = makers_[value]; ladder != kNoSlot) {
    const std::vector<Value>& written = ladders_[ladder].written;
    const auto k = static_cast<u32>(std::ranges::find(written, value) - written.begin());
    const bool fits = k < written.size() && slot >= k && slot - k + written.size() <= size;
    if (fits && bases[ladder] == kNoSlot) place(ladder, slot - k);
  } else if (merges(function_[value].op)) {
    for (const Value operand : function_[value].args) assign(operand, slot);
  }
}

}  // namespace relane::passes
