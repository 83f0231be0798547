#pragma once

#include "ir/dwords.hpp"
#include "ir/private_array.hpp"

namespace relane::passes {

/// The private array through which values enter and leave loops over a wave's slots.
class SlotCells {
 public:
  SlotCells(ir::Builder& builder, u32 cell_count, u32 slots) : b_(builder), slots_(slots) {
    array_.dwords = cell_count * slots;
  }

  ir::Value load(u32 cell, ir::Value slot, ir::Type type) {
    return ir::from_dwords(b_, type, [&](u32 dword) {
      return ir::load(b_, array_, ir::Builder::kTrue, index(cell + dword, slot));
    });
  }

  void store(u32 cell, ir::Value slot, ir::Value value) {
    for (u32 dword = 0; dword < ir::dword_count(b_.type_of(value)); ++dword) {
      const ir::Value data = ir::dword_of(b_, value, dword);
      ir::store(b_, array_, ir::Builder::kTrue, index(cell + dword, slot), data);
    }
  }

 private:
  ir::Value index(u32 cell, ir::Value slot) { return b_.add(slot, cell * slots_); }

  ir::Builder& b_;
  ir::PrivateArray array_{.kind = ir::PrivateArray::Kind::Slots};
  u32 slots_;
};

}  // namespace relane::passes
