#include "routes/lane_addresses.hpp"

#include <numeric>

#include "ir/fold/fold.hpp"
#include "ir/known_bits/upper_bounds.hpp"
#include "ir/liveness.hpp"
#include "routes/rings.hpp"
#include "support/work.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using ir::Value;
using Known = std::optional<u64>;

class ThreadRun {
 public:
  ThreadRun(const ir::Function& function, u32 thread)
      : function_(function), thread_(thread), known_(function) {}

  /// Calls `visit(access, address)` for each access to a channel that the thread may make.
  template <typename Visit>
  void run(const ir::Liveness& live, Visit visit) {
    WorkBudget::spend(function_.size() / 4);
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      if (function_[value].op == Op::Const) known_[value] = function_[value].imm;
    }
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      const ir::Inst& inst = function_[value];
      if (live[value] == 0 || ir::is_constant(inst.op)) continue;
      if (inst.op == Op::If) {
        known_[value] = known_[Value{inst.imm}] = known_[inst.args[0]];
        if (known_[value] == 0U) value.id = inst.imm;
      } else if (inst.op == Op::Else) {
        if (known_[value] == 1U) value.id = inst.imm;
      } else if (channel_of(inst)) {
        if (known_[inst.args[0]] != 0U) visit(value, known_[inst.args[1]]);
      } else {
        known_[value] = evaluate(inst);
      }
    }
  }

 private:
  Known choose(Known condition, Value first, Value second) const {
    if (condition) return known_[*condition != 0 ? first : second];
    if (function_[first].op == Op::Undef) return known_[second];
    return function_[second].op == Op::Undef || known_[first] == known_[second] ? known_[first]
                                                                                : Known{};
  }

  Known evaluate(const ir::Inst& inst) const {
    const auto [x, y, z, w] = inst.args;
    const u32 wave_size = function_.header.wave_size;
    switch (inst.op) {
      case Op::LocalIndex: return thread_;
      case Op::LaneId: return thread_ % wave_size;
      case Op::WaveId: return thread_ / wave_size;
      case Op::System:
        return inst.imm == static_cast<u32>(ir::SystemValue::ControlPointInGroup) ? Known(thread_)
                                                                                  : Known{};
      case Op::Select: return choose(known_[x], y, z);
      case Op::Phi: return choose(known_[Value{inst.imm}], x, y);
      case Op::And:
        if (known_[x] == 0U || known_[y] == 0U) return 0;
        break;
      case Op::Or:
        if (inst.type == ir::kBool && (known_[x] == 1U || known_[y] == 1U)) return 1;
        break;
      default: break;
    }
    if (!x || !has(inst.op, ir::kPure) || has(inst.op, ir::kVarying | ir::kCrossLane | ir::kFloat))
      return std::nullopt;
    std::array<u64, 4> in{};
    for (u32 i = 0; i < in.size() && inst.args[i]; ++i) {
      if (!known_[inst.args[i]]) return std::nullopt;
      in[i] = *known_[inst.args[i]];
    }
    if (inst.op == Op::Pack) return join_halves(low_half(in[0]), low_half(in[1]));
    if (inst.op == Op::Low || inst.op == Op::High)
      return inst.op == Op::Low ? low_half(in[0]) : high_half(in[0]);
    if (!has(inst.op, ir::kInteger)) return std::nullopt;
    if (function_[x].type == ir::kB64) return ir::evaluate64(inst.op, in[0], in[1]);
    const auto result =
        ir::evaluate(inst.op, {low_half(in[0]), low_half(in[1]), low_half(in[2]), low_half(in[3])});
    return result ? Known(inst.type == ir::kBool ? *result & 1 : *result) : Known{};
  }

  const ir::Function& function_;
  u32 thread_;
  ir::ValueMap<Known> known_;
};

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
    ThreadRun(function, thread).run(live, [&](Value access, Known address) {
      accesses_[access.id].push_back(
          {thread, address ? std::optional(low_half(*address)) : std::nullopt});
    });
  }
}

}  // namespace relane::routes
