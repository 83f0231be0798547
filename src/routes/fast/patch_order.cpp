#include "routes/fast/patch_order.hpp"

#include <algorithm>

#include "routes/rings.hpp"
#include "support/work.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using ir::Value;

/// Which threads have used each dword that is stored to.
class DwordUses {
 public:
  struct Use {
    u32 loaders = 0;
    u32 storers = 0;
  };

  void add(u32 address, Use use) {
    uses_[address].loaders |= use.loaders;
    uses_[address].storers |= use.storers;
  }
  void add(const DwordUses& other) {
    for (const auto& [address, use] : other.uses_) add(address, use);
  }
  void clear() { uses_.clear(); }

  bool conflicts_with(const DwordUses& other) const {
    const auto differ = [](u32 some, u32 others) {
      return some != 0 && others != 0 && !std::has_single_bit(some | others);
    };
    return std::ranges::any_of(other.uses_, [&](const auto& entry) {
      const auto found = uses_.find(entry.first);
      if (found == uses_.end()) return false;
      const Use own = found->second;
      return differ(own.storers, entry.second.loaders | entry.second.storers) ||
             differ(own.loaders, entry.second.storers);
    });
  }

 private:
  std::map<u32, Use> uses_;
};

DwordUses uses_of(const ChannelAddresses& hull, Value access, const std::set<u32>& stored) {
  const bool stores = hull.function()[access].op != Op::Load;
  const AddressSpread spread = hull.spread_of(access);
  DwordUses uses;
  for (const auto& [thread, address] : hull.accesses().at(access.id)) {
    const DwordUses::Use use{stores ? 0 : 1U << thread, stores ? 1U << thread : 0};
    if (address) {
      uses.add(*address, use);
      continue;
    }
    WorkBudget::spend(stored.size() / 4);
    for (const u32 each : stored) {
      if (spread.may_be(each)) uses.add(each, use);
    }
  }
  return uses;
}

std::set<u32> stored_dwords(const ChannelAddresses& hull) {
  std::set<u32> stored;
  for (const auto& [id, threads] : hull.accesses()) {
    const ir::Inst& inst = hull.function()[Value{id}];
    for (const ThreadAddress& each : threads) {
      if (channel_of(inst) == Channel::Lds && inst.op == Op::Store && each.address)
        stored.insert(*each.address);
    }
  }
  return stored;
}

}  // namespace

Result<std::set<u32>> find_needed_barriers(const ChannelAddresses& hull) {
  const ir::Function& function = hull.function();
  const std::set<u32> stored = stored_dwords(hull);
  std::set<u32> barriers;
  // Since the last barrier, and in the outermost region or lone instruction that is open.
  DwordUses earlier;
  DwordUses open;
  u32 first = 0;
  u32 depth = 0;
  bool repeats = false;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const ir::Inst& inst = function[value];
    if (depth == 0) {
      earlier.add(open);
      open.clear();
      first = value.id;
      repeats = false;
      if (inst.op == Op::Barrier) earlier.clear();
    }
    repeats |= inst.op == Op::Loop;
    if (inst.op == Op::If || inst.op == Op::Loop) ++depth;
    if (inst.op == Op::EndIf || inst.op == Op::EndLoop) --depth;
    if (channel_of(inst) != Channel::Lds || !hull.accesses().contains(value.id)) continue;

    const DwordUses uses = uses_of(hull, value, stored);
    if (open.conflicts_with(uses) || (repeats && uses.conflicts_with(uses))) {
      return tl::unexpected(Error{ErrorKind::Unsupported,
                                  "a patch's threads may exchange data inside a branch or a loop",
                                  function.offsets[value.id]});
    }
    if (earlier.conflicts_with(uses)) {
      barriers.insert(first);
      earlier.clear();
    }
    open.add(uses);
  }
  return barriers;
}

}  // namespace relane::routes
