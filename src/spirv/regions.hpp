#pragma once

#include "ir/liveness.hpp"
#include "spirv/emitter.hpp"
#include "spirv/faults.hpp"
#include "spirv/loop_breaks.hpp"

namespace relane::spirv {

/// Turns the IR's region markers into structured blocks, with their phis.
class Regions {
 public:
  Regions(Emitter& emitter, const ir::Liveness& live, Faults& faults)
      : e_(emitter), live_(live), faults_(faults) {}

  void emit(ir::Value value);

  /// Brackets one predicated instruction. Its result is zero where it did not run.
  void begin_guard(ir::Value predicate);
  void end_guard(ir::Value guarded);

 private:
  struct Open {
    /// The If or the Loop; none for a guard.
    ir::Value marker;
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
    /// The then arm has left the loop.
    bool then_breaks = false;
    /// For a loop: where its ways out start in `ways_out_`.
    size_t first_way_out = 0;
    /// Every trip that gets to the bottom goes round again.
    bool always_repeats = false;
  };
  /// Each way out of a loop is one of these with no `id`, followed by one for each result.
  struct WayOut {
    Id block = 0;
    Id id = 0;
    View view = View::Uint;
  };
  struct PendingPhi {
    ir::Value value;
    View view;
    /// A Phi's first operand, or where in the code a LoopPhi's second goes.
    u32 first;
    Id second = 0;
    /// For a Bool LoopPhi that goes round as a number: that number.
    Id number = 0;
  };

  bool repeats(ir::Value loop) const;
  void copy(ir::Value value, ir::Value original);
  void begin_if(ir::Value marker, ir::Value condition);
  void begin_else(ir::Value end);
  void end_if();
  void begin_loop(ir::Value loop);
  bool is_worth_unrolling(ir::Value loop) const;
  Id as_number(Id condition);
  Id is_out_of_trips(Id entry, Id continue_target);
  void end_loop(ir::Value end);
  bool break_if_loop_ends(bool then);
  void note_way_out(const Open& loop, const RestOfTrip& rest);
  void merge_results(const Open& loop);
  void collect_phis(ir::Value after, ir::Op op);
  View view_for(const ir::Inst& phi) const;

  Emitter& e_;
  const ir::Liveness& live_;
  Faults& faults_;
  u32 open_loops_ = 0;
  SmallVector<Open, 8> open_;
  SmallVector<PendingPhi> phis_;
  SmallVector<WayOut> ways_out_;
};

}  // namespace relane::spirv
