#pragma once

#include "relane/faults.hpp"
#include "spirv/emitter.hpp"

namespace relane::spirv {

/// Writes to the fault buffer, through one function that a module has only if it needs it.
class Faults {
 public:
  explicit Faults(Emitter& emitter) : e_(emitter) {}

  void emit(ir::Value fault);
  /// Routines come before this. A driver inlines them, and would repeat any check in one.
  void begin_entry_point() { checks_left_ = kLoopsCheckedApart; }
  /// After an outermost loop, on a host that may have ended it early.
  void after_loop(ir::Value loop);
  /// At the entry point's end, while every invocation is alive.
  void check_other_loops();
  /// Before an operation across the lanes of a whole wave.
  void check_subgroup(ir::Value operation);
  /// After the entry point's end.
  void finish();

 private:
  static constexpr u32 kLoopsCheckedApart = 4;

  Id buffer();
  void check_loop(ir::Value loop);
  void record(FaultKind kind, ir::Value cause, Id low, Id high);
  void record_if(Id condition, FaultKind kind, ir::Value cause, Id value);
  Id record_index(Id kind, Id low, Id high);

  Emitter& e_;
  Id buffer_ = 0;
  Id function_ = 0;
  u32 checks_left_ = 0;
  ir::Value first_unchecked_;
  /// The block in which the subgroup was last seen to be whole.
  Id checked_block_ = 0;
};

}  // namespace relane::spirv
