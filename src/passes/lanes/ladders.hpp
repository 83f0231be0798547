// Finds the ladders of DPP, swizzles and lane reads by which guest code sums or scans integers
// across a wave. It matches no idiom: for each lane it works out which lanes' values a result has
// combined.
#pragma once

#include <optional>
#include <vector>

#include "ir/liveness.hpp"

namespace relane::passes {

/// None for an operation that is not associative and commutative on integers.
std::optional<u32> identity_of(ir::Op op);

/// A value that, in each lane, is `op` over the values that `source` has in some lanes.
struct Ladder {
  enum class Lanes : u8 { All, UpToOwn, BelowOwn };

  ir::Value value;
  ir::Value source;
  ir::Op op = ir::Op::None;
  Lanes lanes = Lanes::All;
};

/// In the order of their values.
std::vector<Ladder> find_ladders(const ir::Function& wave, const ir::Liveness& live);

}  // namespace relane::passes
