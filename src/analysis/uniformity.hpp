// Uniformity analysis: which values are the same in all lanes of a wave, or of a workgroup.
#pragma once

#include <optional>

#include "ir/function.hpp"

namespace relane::analysis {

/// The widest set of lanes in which a value is sure to be the same.
/// They are numbered so that the bitwise Or of two is the narrower.
enum class Uniform : u8 { InWorkgroup = 0, InWave = 1, No = 3 };

/// Which lanes have to get the same for a value to count as uniform. The first two differ only for
/// a predicated load.
enum class Among : u8 { LanesThatLoad, AllLanes, LanesOfQuad };

ir::ValueMap<Uniform> find_uniformity(const ir::Function& function,
                                      Among among = Among::LanesThatLoad);

/// The same as `find_uniformity`, which it puts off for as long as a short search shows each value
/// that it is asked about to vary. Most conditions do.
class LazyUniformity {
 public:
  explicit LazyUniformity(const ir::Function& function, Among among = Among::LanesThatLoad)
      : function_(function), among_(among), varies_(function) {}

  Uniform operator[](ir::Value value);

 private:
  bool leads_to_varying(ir::Value value, u32& fuel);

  const ir::Function& function_;
  Among among_;
  ir::ValueMap<u8> varies_;
  std::optional<ir::ValueMap<Uniform>> all_;
};

/// The condition of a region, given its If or Loop.
inline ir::Value condition_of(const ir::Function& function, ir::Value region) {
  const ir::Inst& head = function[region];
  return head.op == ir::Op::If ? head.args[0] : function[ir::Value{head.imm}].args[0];
}

/// A barrier that not all of a workgroup is sure to reach together, if there is one.
ir::Value find_divergent_barrier(const ir::Function& function);

}  // namespace relane::analysis
