#pragma once

#include "ir/builder.hpp"
#include "isa/register_use.hpp"
#include "lift/masks.hpp"

namespace relane::lift {

/// Registers are numbered as isa::RegisterSet numbers them, and these follow.
inline constexpr u32 kFirstVgpr = isa::RegisterSet::kFirstVgpr;
inline constexpr u32 kModeRegister = isa::RegisterSet::kSize;
/// MODE's VSKIP and its depth of forks, in their places. They are apart so that a loop which
/// changes them leaves the float fields known.
inline constexpr u32 kFlowMode = kModeRegister + 1;
inline constexpr u32 kClockReads = kFlowMode + 1;
/// The wave of the workgroup that may do an ordered count.
inline constexpr u32 kTurn = kClockReads + 1;
/// One register for each Selector of flow/flow_graph.hpp.
inline constexpr u32 kFirstSelector = kTurn + 1;
/// The two halves of the address that a checked jump goes to.
inline constexpr u32 kJumpAddress = kFirstSelector + 2;
/// A Bool: EXEC at the last export that had the `vm` bit.
inline constexpr u32 kValidPixels = kJumpAddress + 2;
/// One Bool for each of the structurizer's flags.
inline constexpr u32 kFirstFlag = kValidPixels + 1;

constexpr bool is_vgpr(u32 reg) { return reg >= kFirstVgpr && reg < kModeRegister; }

/// What a register holds.
///
/// A scalar register has a number (`value`), or one half of a mask, or both; the missing view is
/// derived when it is read. A VGPR is a stack of layers: `value` in the lanes of `mask`, and the
/// layer `below` elsewhere. So a write under EXEC costs nothing until other lanes are read.
struct RegisterState {
  ir::Value value;
  ir::Value mask;
  u32 below = 0;
  u8 half = 0;
  /// Zero for the bottom layer. Otherwise it counts the layers that one arm has added.
  u8 depth = 0;
  /// For a VGPR: the lanes that have been written since the innermost checkpoint was opened.
  Bdd written = Bdd::False;
  /// The checkpoint under which the register's earlier state was last put in the undo log.
  u32 checkpoint = 0;

  /// For a scalar register that is a number on some paths and a mask on others. It counts as a
  /// mask, and `below` names the number, so that reading it takes no ballot on the first kind of
  /// path.
  ir::Value spare_number() const { return ir::Value{below}; }

  bool operator==(const RegisterState& other) const {
    return value == other.value && mask == other.mask && below == other.below &&
           half == other.half && depth == other.depth && written == other.written;
  }
};

struct Assignment {
  u32 reg;
  RegisterState state;
};

using Assignments = SmallVector<Assignment, 24>;

/// The guest's registers as SSA values, at the place that the lifter has reached.
class Registers {
 public:
  Registers(ir::Builder& builder, Masks& masks, u32 flag_count);

  const RegisterState& operator[](u32 reg) const { return states_[reg]; }
  void set(u32 reg, const RegisterState& state) {
    if (states_[reg].checkpoint != checkpoint_) log(reg);
    states_[reg] = state;
    states_[reg].checkpoint = checkpoint_;
  }

  /// How many scalar registers a mask takes.
  u32 mask_size() const { return mask_size_; }
  ir::Value number(const RegisterState& state) {
    return state.value ? state.value : ballot_of(state);
  }
  /// The mask in `low` and `high`; `high` is ignored in wave32.
  ir::Value mask(const RegisterState& low, const RegisterState& high);
  ir::Value mask(u32 reg) {
    const RegisterState& low = states_[reg];
    const RegisterState& high = states_[reg + mask_size_ - 1];
    return holds_mask(low, high) ? low.mask : mask(low, high);
  }
  /// Whether the two are the halves of one mask; in wave32 they are the same state.
  bool holds_mask(const RegisterState& low, const RegisterState& high) const {
    return low.mask && low.mask == high.mask && low.half == 0 && high.half + 1U == mask_size_;
  }
  /// What the lanes of one half of a wave would read if `state` were that half of a mask.
  ir::Value half_mask(const RegisterState& state, u32 half);
  void set_mask(u32 reg, ir::Value mask) { set_canonical_mask(reg, masks_.canonical(mask)); }
  void set_canonical_mask(u32 reg, ir::Value mask);

  /// A VGPR's value in the lanes of `lanes`. Other lanes get anything.
  ir::Value read(const RegisterState& vgpr, ir::Value lanes) {
    return vgpr.mask == lanes || vgpr.depth == 0 ? vgpr.value : read_layers(vgpr, lanes);
  }
  void write(u32 vgpr, ir::Value value, ir::Value lanes) {
    RegisterState& state = states_[vgpr];
    const bool same_lanes = state.mask == lanes || (lanes == ir::Builder::kTrue && !state.mask);
    // A layer that was made since this checkpoint already has its lanes in `written`.
    if (same_lanes && state.checkpoint == checkpoint_) {
      state.value = value;
    } else if (checkpoint_ == 0 && lanes == ir::Builder::kTrue) {
      state = {.value = value};
    } else {
      write_layer(vgpr, value, lanes);
    }
  }
  /// As `write`. Where the top layer and `lanes` make up a mask that exists, as the two sides of an
  /// if do, they become one layer, and later reads have nothing left to work out.
  void write_joining(u32 vgpr, ir::Value value, ir::Value lanes);
  /// Whether a change to a VGPR, as roll_back lists it, wrote no lane outside `lanes`.
  bool is_within(const RegisterState& change, ir::Value lanes) {
    return masks_.truth().table().implies(change.written, masks_.truth().of(lanes));
  }

  /// Starts to log writes, so that they can be undone. Checkpoints nest.
  void open_checkpoint();
  /// Undoes the writes since the matching open_checkpoint(), and appends the states that they
  /// had left in the registers.
  void roll_back(Assignments& changes);

 private:
  struct LogEntry {
    u32 reg;
    RegisterState before;
  };
  struct OpenCheckpoint {
    u32 outer;
    size_t first_entry;
  };

  [[gnu::noinline]] ir::Value ballot_of(const RegisterState& state);
  [[gnu::noinline]] void log(u32 reg);
  [[gnu::noinline]] void write_layer(u32 vgpr, ir::Value value, ir::Value lanes);
  RegisterState overlay(const RegisterState& vgpr, ir::Value value, ir::Value lanes);
  [[gnu::noinline]] ir::Value read_layers(const RegisterState& vgpr, ir::Value lanes);

  ir::Builder& b_;
  Masks& masks_;
  u32 mask_size_;
  SmallVector<RegisterState, kFirstFlag + 32> states_;
  SmallVector<RegisterState, 32> lower_layers_;

  SmallVector<LogEntry, 32> undo_log_;
  SmallVector<OpenCheckpoint> checkpoints_;
  u32 checkpoint_ = 0;
  u32 checkpoint_count_ = 0;
};

}  // namespace relane::lift
