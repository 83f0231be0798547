#pragma once

#include <array>
#include <span>
#include <vector>

#include "ir/builder.hpp"
#include "isa/register_use.hpp"
#include "lift/masks.hpp"

namespace relane::lift {

/// Registers are numbered as isa::RegisterSet numbers them, and these follow.
inline constexpr u32 kFirstVgpr = isa::RegisterSet::kFirstVgpr;
inline constexpr u32 kModeRegister = isa::RegisterSet::kSize;
/// Each says where some dispatch blocks go on to.
inline constexpr u32 kFirstSelector = kModeRegister + 1;
inline constexpr u32 kMaxSelectors = 127;
/// One Bool for each place that the structurizer has to remember is to be reached.
inline constexpr u32 kFirstFlag = kFirstSelector + kMaxSelectors;

constexpr bool is_vgpr(u32 reg) { return reg >= kFirstVgpr && reg < kModeRegister; }

/// What a register holds.
///
/// A scalar register has a number (`value`), or one half of a mask, or both; the missing view is
/// derived when it is read. A VGPR is a stack of layers: `value` in the lanes of `mask`, and the
/// layer `below` elsewhere. So a write under EXEC costs nothing until other lanes are read.
struct Slot {
  ir::Value value;
  ir::Value mask;
  u32 below = 0;
  u8 half = 0;
  u8 depth = 0;
  /// For a VGPR: the lanes that have been written since the innermost journal was opened.
  Bdd written = Bdd::False;

  bool operator==(const Slot&) const = default;
};

struct Assignment {
  u32 reg;
  Slot slot;
};

/// The guest's registers as SSA values, at the place that the lifter has reached.
class Registers {
 public:
  Registers(ir::Builder& builder, Masks& masks, u32 flag_count);

  const Slot& operator[](u32 reg) const { return slots_[reg]; }
  void set(u32 reg, const Slot& slot) {
    if (logged_in_[reg] != journal_) log(reg);
    slots_[reg] = slot;
  }

  /// How many scalar registers a mask takes.
  u32 mask_size() const { return mask_size_; }
  ir::Value number(const Slot& slot);
  /// The mask in `low` and `high`; `high` is ignored in wave32.
  ir::Value mask(const Slot& low, const Slot& high);
  ir::Value mask(u32 reg) { return mask(slots_[reg], slots_[reg + mask_size_ - 1]); }
  /// What the lanes of one half of a wave would read if `slot` were that half of a mask.
  ir::Value half_mask(const Slot& slot, u32 half);
  void set_mask(u32 reg, ir::Value mask);

  /// A VGPR's value in the lanes of `lanes`. Other lanes get anything.
  ir::Value read(const Slot& vgpr, ir::Value lanes) {
    return vgpr.mask == lanes || vgpr.depth == 0 ? vgpr.value : read_layers(vgpr, lanes);
  }
  void write(u32 vgpr, ir::Value value, ir::Value lanes);
  /// Whether a change to a VGPR that a journal gave left all other lanes as they were.
  bool is_within(const Slot& change, ir::Value lanes) {
    return masks_.truth().table().implies(change.written, masks_.truth().of(lanes));
  }

  /// Starts to record writes. Journals nest.
  void open_journal();
  /// Undoes the writes since the matching open_journal(), and appends what they had left.
  void roll_back(std::vector<Assignment>& changes);

 private:
  struct LogEntry {
    u32 reg;
    u32 logged_in;
    Slot before;
  };
  struct OpenJournal {
    u32 outer;
    size_t first_entry;
  };

  void log(u32 reg);
  Slot overlay(const Slot& vgpr, ir::Value value, ir::Value lanes);
  ir::Value read_layers(const Slot& vgpr, ir::Value lanes);

  ir::Builder& b_;
  Masks& masks_;
  u32 mask_size_;
  std::vector<Slot> slots_;
  std::vector<Slot> lower_layers_;

  std::vector<u32> logged_in_;
  std::vector<LogEntry> log_;
  std::vector<OpenJournal> journals_;
  u32 journal_ = 0;
  u32 journal_count_ = 0;
};

}  // namespace relane::lift
