// Where a function's accesses to channels go, found by running its integer arithmetic for each
// thread of a workgroup.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ir/function.hpp"

namespace relane::routes {

struct ThreadAddress {
  u32 thread = 0;
  /// None if it depends on more than the thread.
  std::optional<u32> address;
};

/// `least + stride * n` for some n, and at most `most`.
struct AddressSpread {
  u32 least = 0;
  u32 stride = 1;
  u32 most = ~0U;

  bool may_be(u32 address) const {
    return address >= least && address <= most &&
           (stride == 0 ? address == least : (address - least) % stride == 0);
  }
};

class ChannelAddresses {
 public:
  /// A thread's number is its LocalIndex, or its ControlPointInGroup.
  ChannelAddresses(const ir::Function& function, u32 threads);

  const ir::Function& function() const { return function_; }
  /// By access, in order: the threads that may make it. One that none makes is left out.
  const std::map<u32, std::vector<ThreadAddress>>& accesses() const { return accesses_; }
  /// What holds in every thread.
  AddressSpread spread_of(ir::Value access) const { return spreads_[function_[access].args[1]]; }

 private:
  const ir::Function& function_;
  std::map<u32, std::vector<ThreadAddress>> accesses_;
  ir::ValueMap<AddressSpread> spreads_;
};

}  // namespace relane::routes
