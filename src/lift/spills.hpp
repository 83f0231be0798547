#pragma once

#include <map>
#include <vector>

#include "ir/function.hpp"

namespace relane::lift {

/// Follows a scalar that was written to a VGPR's lane, through private memory too, as unoptimised
/// code keeps its call targets. It takes a spill slot to be written only by stores that name its
/// address.
class SpillTracer {
 public:
  explicit SpillTracer(const ir::Function& function) : function_(function) {}

  /// The scalars that a ReadLane may give. Empty if they are not known.
  const std::vector<ir::Value>& sources_of(ir::Value read_lane);

 private:
  /// A value plus a constant.
  using Sum = std::pair<u32, u32>;

  Sum as_sum(ir::Value value);
  bool is_same_slot(const ir::Inst& load, const ir::Inst& store);
  bool add_stored_values(ir::Value load, std::vector<ir::Value>& pending);
  std::vector<ir::Value> trace(const ir::Inst& read_lane);

  const ir::Function& function_;
  std::map<u32, std::vector<ir::Value>> sources_;
  ir::Value next_{1};
  u32 steps_left_ = 1U << 24;
};

}  // namespace relane::lift
