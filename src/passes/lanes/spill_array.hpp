#pragma once

#include "ir/dwords.hpp"
#include "ir/private_array.hpp"

namespace relane::passes {

/// The private array through which values enter and leave loops over a wave's slots. Each dword of
/// a value has a spill index, under which the slots lie side by side.
class SpillArray {
 public:
  SpillArray(ir::Builder& builder, u32 dwords_per_slot, u32 slots) : b_(builder), slots_(slots) {
    array_.dwords = dwords_per_slot * slots;
  }

  ir::Value load(u32 spill_index, ir::Value slot, ir::Type type) {
    return ir::from_dwords(b_, type, [&](u32 dword) {
      return ir::load(b_, array_, ir::Builder::kTrue, index(spill_index + dword, slot));
    });
  }

  void store(u32 spill_index, ir::Value slot, ir::Value value) {
    for (u32 dword = 0; dword < ir::dword_count(b_.type_of(value)); ++dword) {
      const ir::Value data = ir::dword_of(b_, value, dword);
      ir::store(b_, array_, ir::Builder::kTrue, index(spill_index + dword, slot), data);
    }
  }

 private:
  ir::Value index(u32 spill_index, ir::Value slot) { return b_.add(slot, spill_index * slots_); }

  ir::Builder& b_;
  ir::PrivateArray array_{.kind = ir::PrivateArray::Kind::Slots};
  u32 slots_;
};

}  // namespace relane::passes
