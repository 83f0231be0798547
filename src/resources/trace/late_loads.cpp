#include "resources/trace/late_loads.hpp"

#include <algorithm>

#include "ir/access.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

Value pointer_root(const ir::Function& function, Value address) {
  constexpr u32 kDeepest = 4;
  const auto is_offset = [&](Value term) {
    return function[term].op == Op::Pack && function.constant(function[term].args[1]) &&
           (function.constant(function[term].args[0]) ||
            function.is_constant(function[term].args[1], 0));
  };
  for (u32 depth = 0; depth < kDeepest && function[address].op == Op::Add; ++depth) {
    const auto [a, b, unused1, unused2] = function[address].args;
    if (!is_offset(a) && !is_offset(b)) break;
    address = is_offset(b) ? a : b;
  }
  return address;
}

}  // namespace

u32 earliest_after(const ir::Function& function, Value value) {
  if (!function.uses(Op::Loop)) return value.id;
  for (Value earlier{1}; earlier.id < value.id; ++earlier.id) {
    const ir::Inst& inst = function[earlier];
    if (inst.op != Op::Loop) continue;
    if (inst.imm > value.id) return earlier.id;
    earlier.id = inst.imm;
  }
  return value.id;
}

PointerStores::PointerStores(const ir::Function& function) : function_(function) {
  if (!function.uses(Op::Load)) return;
  for (const Value value : function.events) {
    const ir::Inst& inst = function[value];
    if (inst.op != Op::Store && inst.op != Op::Atomic) continue;
    if (!ir::has_pointers(ir::Access::unpack(inst.imm).space)) continue;
    if (roots_.empty()) first_late_ = earliest_after(function, value);
    const u32 root = pointer_root(function, inst.args[1]).id;
    if (roots_.empty() || roots_.back() != root) roots_.push_back(root);
  }
  std::ranges::sort(roots_);
}

bool PointerStores::may_precede(Value load) const {
  const ir::Inst& inst = function_[load];
  return load.id >= first_late_ && inst.op == Op::Load &&
         std::ranges::binary_search(roots_, pointer_root(function_, inst.args[1]).id);
}

void mark_late_loads(Recipe& recipe, std::span<const Value> loads) {
  constexpr u8 kLate = 1;
  constexpr u8 kForImage = 2;
  SmallVector<u8> marks(recipe.initial_temps.size());
  for (const Value load : loads) marks[recipe.temp_of[load.id]] = kLate;
  for (const DescriptorSource& source : recipe.images.sources) {
    for (const Temp temp : source.temps) marks[temp] = kForImage;
  }
  for (auto operation = recipe.operations.rbegin(); operation != recipe.operations.rend();
       ++operation) {
    const std::span out(&marks[operation->out], operation->count);
    if (std::ranges::find(out, kForImage) != out.end()) {
      for (const Temp temp : operation->in) marks[temp] = kForImage;
    } else {
      operation->follows_store = operation->loads() && out[0] == kLate;
    }
  }
}

}  // namespace relane::resources
