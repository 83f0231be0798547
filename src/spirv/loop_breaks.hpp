// The IR's loops have one exit, at the bottom. An arm after which the loop is sure to end can leave
// it at once, and that gives drivers the `while` and the `break` that they know how to count and
// unroll:
//
//     do { if (c) { x = ... } } while (c)      is written as      loop { if (c) { x = ... } else
//     break }
#pragma once

#include <span>

#include "ir/liveness.hpp"

namespace relane::spirv {

/// One side of an If.
struct Arm {
  ir::Value branch;
  bool then = true;
};

/// What is known of the rest of a trip, from the end of an arm on.
class RestOfTrip {
 public:
  /// `arms` lead from the body of `loop` to that arm.
  RestOfTrip(const ir::Function& function, ir::Value loop, std::span<const Arm> arms)
      : function_(function), loop_(loop), arms_(arms) {}

  /// Whether the loop is sure to go round again, or sure not to.
  std::optional<bool> repeats() const;
  /// Whether it does nothing, and all the loop's results exist already.
  bool can_be_skipped(const ir::Liveness& live) const;
  /// What `value` turns out to be, once the phis on the way have chosen.
  ir::Value chosen(ir::Value value) const;

 private:
  std::optional<bool> truth_of(ir::Value condition, u32 depth) const;

  const ir::Function& function_;
  ir::Value loop_;
  std::span<const Arm> arms_;
};

/// Calls `visit` with each live `op` that follows `marker` at once: its Phis, LoopPhis or Exits.
template <typename Visit>
void for_each_after(const ir::Function& function, const ir::Liveness& live, ir::Value marker,
                    ir::Op op, Visit visit) {
  for (ir::Value value{marker.id + 1}; value.id < function.size(); ++value.id) {
    const ir::Op found = function[value].op;
    if (found != op && !ir::is_constant(found)) break;
    if (found == op && live[value] != 0) visit(value);
  }
}

}  // namespace relane::spirv
