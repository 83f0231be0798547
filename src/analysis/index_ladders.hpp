// A guest cannot index its registers by lane. So compilers turn `a[i]`, for a short private array,
// into a ladder of branches and selects on `i < 1`, `i < 2` and so on. This finds such ladders.
#pragma once

#include <vector>

#include "ir/function.hpp"

namespace relane::analysis {

/// One access to an array whose elements are SSA values. The signed index is clamped to the array.
struct IndexLadder {
  /// The value read, or the last of `written`. All that the access names is visible there.
  ir::Value place;
  ir::Value index;
  /// The array before the access. A write may lack some, which nothing uses afterwards.
  std::vector<ir::Value> elements;
  /// For a write: what it stores, and what each of `elements` becomes.
  ir::Value data;
  std::vector<ir::Value> written;
};

/// A quick test that most functions fail.
bool may_have_index_ladders(const ir::Function& function);

/// In the order of their places, for arrays of 8 to 64 dwords.
std::vector<IndexLadder> find_index_ladders(const ir::Function& function);

}  // namespace relane::analysis
