#pragma once

#include "ir/liveness.hpp"
#include "spirv/emitter.hpp"

namespace relane::spirv {

/// Turns the IR's region markers into structured blocks, with their phis.
class Regions {
 public:
  Regions(Emitter& emitter, const ir::Liveness& live) : e_(emitter), live_(live) {}

  void emit(ir::Value value);

  /// Brackets one predicated instruction. Its result is zero where it did not run.
  void begin_guard(ir::Value predicate);
  void end_guard(ir::Value guarded);

 private:
  struct Open {
    Id merge = 0;
    /// The block with the branch, or the loop's header.
    Id head = 0;
    /// The last block of the then arm, or the loop's continue target.
    Id other = 0;
    u32 outer_scope = 0;
    /// Where in the code the branch names its else block, and where that block starts.
    size_t else_operand = 0;
    size_t else_start = 0;
    size_t first_phi = 0;
    /// The loop has a second exit, from its header.
    bool two_exits = false;
  };
  struct PendingPhi {
    ir::Value value;
    View view;
    /// A Phi's first operand, or where in the code a LoopPhi's second goes.
    u32 first;
    Id second = 0;
  };

  bool repeats(ir::Value loop) const;
  void copy(ir::Value value, ir::Value original);
  void begin_if(ir::Value condition);
  void begin_else(ir::Value end);
  void end_if();
  void begin_loop(ir::Value loop);
  Id is_out_of_trips(Id entry, Id continue_target);
  void end_loop(ir::Value end);
  void collect_phis(ir::Value after, ir::Op op);
  View view_for(const ir::Inst& phi) const;

  Emitter& e_;
  const ir::Liveness& live_;
  SmallVector<Open> open_;
  SmallVector<PendingPhi> phis_;
};

}  // namespace relane::spirv
