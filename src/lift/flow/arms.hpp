// SSA construction for ifs: a phi for each live register that either arm wrote.
//
// A scalar register may be seen as a number or as a lane mask, and gets a phi for each view that
// both arms have. A VGPR is merged only in the lanes that the arms may have written.
#pragma once

#include "lift/context.hpp"
#include "lift/flow/flow_facts.hpp"

namespace relane::lift {

/// Whether a change to `reg` matters to code that reads only the scalars in `live`.
inline bool matters(u32 reg, const ScalarSet& live) {
  return reg < isa::kScalarRegisters ? live.has(reg) : reg >= kFirstFlag || live.any();
}

/// Lifts the markers of ifs, and merges what their arms wrote.
class Arms {
 public:
  /// `outer_lanes` holds EXEC as each enclosing region began, the innermost last.
  Arms(Context& context, SmallVector<ir::Value>& outer_lanes)
      : context_(context),
        b_(context.b),
        registers_(context.registers),
        outer_lanes_(outer_lanes) {}

  void begin_if(ir::Value condition, const ScalarSet& live_if_skipped);
  /// Each takes the scalars that are live after the arm that it ends.
  void begin_else(const ScalarSet& live);
  void end_if(const ScalarSet& live);

 private:
  /// A register that one arm or both wrote. A phi's operand has to be computed while its arm is
  /// still open. If only the else arm shows that one is needed, it is too late for the then arm:
  /// `then_is_missing` is set, and a select after the if supplies that side.
  struct Merge {
    u32 reg = 0;
    RegisterState from_then;
    RegisterState from_else;
    /// For a VGPR: other lanes are as they were before the if.
    ir::Value lanes;
    bool then_is_missing = false;
    RegisterState result;
    /// Each arm's number, where the result is to have a spare one.
    std::array<ir::Value, 2> numbers;
  };
  struct Open {
    ir::Value condition;
    size_t first_merge;
    const ScalarSet* live_if_skipped;
  };

  static const Merge* find_merge(std::span<const Merge> merges, u32 reg);
  ir::Value lanes_written(const Assignment& change);
  RegisterState ready_side(u32 reg, const RegisterState& state, ir::Value lanes);
  void add_else_change(const Assignment& change, std::span<const Merge> from_then);
  void make_phis(Merge& merge);
  void bring_out_numbers(Merge& merge);
  void join_mixed_views(Merge& merge, ir::Value condition);
  void assign(const Merge& merge, ir::Value condition);

  Context& context_;
  ir::Builder& b_;
  Registers& registers_;
  SmallVector<ir::Value>& outer_lanes_;
  SmallVector<Open> open_;
  SmallVector<Merge, 16> merges_;
  Assignments changes_;
  SmallVector<Merge> else_merges_;
};

}  // namespace relane::lift
