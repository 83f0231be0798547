// Operations between lanes, for hardware that has none but derivatives.
//
// In compute a subgroup is a task, whose lanes run in lock-step and pass values through shared
// memory. In a fragment shader it is a quad, whose lanes read each other exactly through
// derivatives, but each votes alone. A vertex is a subgroup by itself.
#pragma once

#include <functional>

#include "ir/builder.hpp"

namespace relane::usc {

/// Values may be Bool, B32 or B64.
class LaneExchange {
 public:
  using Combine = std::function<ir::Value(ir::Value, ir::Value)>;

  explicit LaneExchange(ir::Builder& builder) : b_(builder) {}

  u32 size() const;
  ir::Value lane();
  /// The subgroup's place in its workgroup, and how many that has.
  ir::Value subgroup();
  u32 subgroups() const;

  ir::Value ballot(ir::Value condition);
  ir::Value shuffle(ir::Value value, ir::Value source);
  /// From the lowest lane that is running.
  ir::Value first(ir::Value value);
  /// `source` counts within the quad.
  ir::Value quad_read(ir::Value value, ir::Value source);
  /// From the lane whose number differs in the bits of `flipped`.
  ir::Value quad_swap(ir::Value value, u32 flipped);
  /// Combines the values of the running lanes among `lanes`, from the lowest up.
  ir::Value fold(ir::Value value, ir::Value lanes, ir::Value identity, const Combine& combine);
  /// It is a barrier too.
  ir::Value any_in_workgroup(ir::Value condition);

 private:
  bool is(ir::HostStage stage) const { return b_.function().header.stage == stage; }
  ir::Value slot(u32 word, ir::Value invocation);
  ir::Value first_of_task();
  void publish(ir::Value value);
  ir::Value published(ir::Type type, ir::Value source);
  ir::Value is_second(u32 axis);
  ir::Value neighbour(ir::Value value, u32 axis);

  ir::Builder& b_;
  /// Where each invocation's low word goes in shared memory, and where its high word does.
  std::array<std::optional<u32>, 2> areas_;
};

}  // namespace relane::usc
