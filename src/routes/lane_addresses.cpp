#include "routes/lane_addresses.hpp"

#include <numeric>

#include "ir/known_bits/upper_bounds.hpp"
#include "routes/rings.hpp"
#include "routes/thread_run.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using ir::Value;

/// The largest power of two that divides every value, or zero if they are all zero.
u32 alignment_of(AddressSpread x) { return (x.least | x.stride) & (0 - (x.least | x.stride)); }

AddressSpread either(AddressSpread x, AddressSpread y) {
  const auto [low, high] = std::minmax(x.least, y.least);
  return {low, std::gcd(std::gcd(x.stride, y.stride), high - low)};
}

/// As if nothing wrapped.
AddressSpread spread_from(const ir::ValueMap<AddressSpread>& spreads, const ir::Inst& inst) {
  const AddressSpread x = spreads[inst.args[0]];
  const AddressSpread y = spreads[inst.args[1]];
  const auto times = [&](u32 factor) { return AddressSpread{x.least * factor, x.stride * factor}; };
  const AddressSpread sum{x.least + y.least, std::gcd(x.stride, y.stride)};
  switch (inst.op) {
    case Op::Add: return sum;
    case Op::Mul: return y.stride == 0 ? times(y.least) : AddressSpread{};
    case Op::Shl: return y.stride == 0 ? times(1U << y.least % 32) : AddressSpread{};
    case Op::Or:
      if (y.most < alignment_of(x) || x.most < alignment_of(y)) return sum;
      return {0, alignment_of({alignment_of(x), alignment_of(y)})};
    case Op::And: {
      const u32 possible = low_mask(std::bit_width(x.most)) & (0 - alignment_of(x));
      if (y.stride == 0 && (possible & ~y.least) == 0) return x;
      return {0, std::max({alignment_of(x), alignment_of(y), 1U})};
    }
    case Op::Select: return either(y, spreads[inst.args[2]]);
    case Op::MinU:
    case Op::MaxU:
    case Op::Phi: return either(x, y);
    default: return {};
  }
}

ir::ValueMap<AddressSpread> find_spreads(const ir::Function& function) {
  const ir::ValueMap<u32> bounds = ir::find_upper_bounds(function);
  ir::ValueMap<AddressSpread> spreads(function);
  for (Value value{1}; value.id < function.size(); ++value.id) {
    if (function[value].op == Op::Const)
      spreads[value] = {function[value].imm, 0, function[value].imm};
  }
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const ir::Inst& inst = function[value];
    if (inst.type != ir::kB32 || ir::is_constant(inst.op)) continue;
    AddressSpread spread = spread_from(spreads, inst);
    spread.most = bounds[value];
    // Where it may have wrapped, only its low bits are still known.
    if (spread.most == ~0U && spread.stride != 0) {
      spread.stride &= 0 - spread.stride;
      spread.least %= spread.stride;
    }
    spreads[value] = spread;
  }
  return spreads;
}

}  // namespace

ChannelAddresses::ChannelAddresses(const ir::Function& function, u32 threads)
    : function_(function), spreads_(find_spreads(function)) {
  const ir::Liveness live = ir::find_live(function);
  for (u32 thread = 0; thread < threads; ++thread) {
    run_thread(function, live, thread, [&](Value value, const ir::ValueMap<Known>& known) {
      const ir::Inst& inst = function[value];
      if (!channel_of(inst) || known[inst.args[0]] == 0U) return;
      const Known address = known[inst.args[1]];
      accesses_[value.id].push_back(
          {thread, address ? std::optional(low_half(*address)) : std::nullopt});
    });
  }
}

}  // namespace relane::routes
