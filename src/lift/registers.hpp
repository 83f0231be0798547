#pragma once

#include <array>
#include <span>

#include "ir/builder.hpp"
#include "isa/register_use.hpp"
#include "lift/masks.hpp"

namespace relane::lift {

/// Registers are numbered as isa::RegisterSet numbers them, and these follow.
inline constexpr u32 kFirstVgpr = isa::RegisterSet::kFirstVgpr;
inline constexpr u32 kModeRegister = isa::RegisterSet::kSize;
/// Each says where some dispatch blocks go on to.
inline constexpr u32 kFirstSelector = kModeRegister + 1;
/// The two halves of the address that a checked jump goes to.
inline constexpr u32 kJumpAddress = kFirstSelector + 2;
/// One Bool for each place that the structurizer has to remember is to be reached.
inline constexpr u32 kFirstFlag = kJumpAddress + 2;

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
  /// Zero for the bottom layer. Otherwise it counts the layers that one arm has added.
  u8 depth = 0;
  /// For a VGPR: the lanes that have been written since the innermost journal was opened.
  Bdd written = Bdd::False;
  /// The journal that has a record of what the register held before.
  u32 journal = 0;

  bool operator==(const Slot& other) const {
    return value == other.value && mask == other.mask && below == other.below &&
           half == other.half && depth == other.depth && written == other.written;
  }
};

struct Assignment {
  u32 reg;
  Slot slot;
};

using Assignments = SmallVector<Assignment, 24>;

/// The guest's registers as SSA values, at the place that the lifter has reached.
class Registers {
 public:
  Registers(ir::Builder& builder, Masks& masks, u32 flag_count);

  const Slot& operator[](u32 reg) const { return slots_[reg]; }
  void set(u32 reg, const Slot& slot) {
    if (slots_[reg].journal != journal_) log(reg);
    slots_[reg] = slot;
    slots_[reg].journal = journal_;
  }

  /// How many scalar registers a mask takes.
  u32 mask_size() const { return mask_size_; }
  ir::Value number(const Slot& slot);
  /// The mask in `low` and `high`; `high` is ignored in wave32.
  ir::Value mask(const Slot& low, const Slot& high);
  ir::Value mask(u32 reg) {
    const Slot& low = slots_[reg];
    const Slot& high = slots_[reg + mask_size_ - 1];
    return holds_mask(low, high) ? low.mask : mask(low, high);
  }
  /// Whether the two are the halves of one mask; in wave32 they are the same slot.
  bool holds_mask(const Slot& low, const Slot& high) const {
    return low.mask && low.mask == high.mask && low.half == 0 && high.half + 1U == mask_size_;
  }
  /// What the lanes of one half of a wave would read if `slot` were that half of a mask.
  ir::Value half_mask(const Slot& slot, u32 half);
  void set_mask(u32 reg, ir::Value mask) { set_canonical_mask(reg, masks_.canonical(mask)); }
  void set_canonical_mask(u32 reg, ir::Value mask);

  /// A VGPR's value in the lanes of `lanes`. Other lanes get anything.
  ir::Value read(const Slot& vgpr, ir::Value lanes) {
    return vgpr.mask == lanes || vgpr.depth == 0 ? vgpr.value : read_layers(vgpr, lanes);
  }
  void write(u32 vgpr, ir::Value value, ir::Value lanes) {
    Slot& slot = slots_[vgpr];
    const bool same_lanes = slot.mask == lanes || (lanes == ir::Builder::kTrue && !slot.mask);
    // A layer that was made in this journal has its lanes among those written.
    if (same_lanes && slot.journal == journal_) {
      slot.value = value;
    } else {
      write_layer(vgpr, value, lanes);
    }
  }
  /// As `write`. Where the top layer and `lanes` make up a mask that exists, as the two sides of an
  /// if do, they become one layer, and later reads have nothing left to work out.
  void write_joining(u32 vgpr, ir::Value value, ir::Value lanes);
  /// Whether a change to a VGPR that a journal gave left all other lanes as they were.
  bool is_within(const Slot& change, ir::Value lanes) {
    return masks_.truth().table().implies(change.written, masks_.truth().of(lanes));
  }

  /// Starts to record writes. Journals nest.
  void open_journal();
  /// Undoes the writes since the matching open_journal(), and appends what they had left.
  void roll_back(Assignments& changes);

 private:
  struct LogEntry {
    u32 reg;
    Slot before;
  };
  struct OpenJournal {
    u32 outer;
    size_t first_entry;
  };

  [[gnu::noinline]] void log(u32 reg);
  [[gnu::noinline]] void write_layer(u32 vgpr, ir::Value value, ir::Value lanes);
  Slot overlay(const Slot& vgpr, ir::Value value, ir::Value lanes);
  [[gnu::noinline]] ir::Value read_layers(const Slot& vgpr, ir::Value lanes);

  ir::Builder& b_;
  Masks& masks_;
  u32 mask_size_;
  SmallVector<Slot, 1> slots_;
  SmallVector<Slot, 32> lower_layers_;

  SmallVector<LogEntry, 32> log_;
  SmallVector<OpenJournal> journals_;
  u32 journal_ = 0;
  u32 journal_count_ = 0;
};

}  // namespace relane::lift
