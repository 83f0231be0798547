// Which registers a group reads and writes.
#pragma once

#include "usc/isa.hpp"

namespace relane::usc {

struct Accesses {
  struct Source {
    /// Consecutive registers; 0 if nothing in the group looks at this source.
    u8 count = 0;
    /// The back end names its destinations in source positions.
    bool written = false;
  };
  std::array<Source, 6> sources{};
  u8 result_count = 1;
  /// Bit n is set if the selector is<n> matters.
  u8 selectors = 0;
};

Accesses accesses_of(const Group& group);

/// The operation that runs on after its group, until a wait on its counter.
const Operation* asynchronous_operation(const Group& group);
bool writes_predicate(const Group& group);

/// Calls `visit(first register, count, written)` for each of the group's operands.
template <typename GroupType, typename Visit>
void for_each_access(GroupType& group, const Visit& visit) {
  const Accesses accesses = accesses_of(group);
  for (u32 i = 0; i < group.sources.size(); ++i) {
    const Accesses::Source& source = accesses.sources[i];
    if (group.sources[i] && source.count != 0) {
      visit(*group.sources[i], u32{source.count}, source.written);
    }
  }
  for (auto& result : group.results) {
    if (result) visit(*result, u32{accesses.result_count}, true);
  }
}

}  // namespace relane::usc
