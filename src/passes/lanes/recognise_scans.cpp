#include "passes/lanes/recognise_scans.hpp"

#include <map>

#include "ir/fold/fold.hpp"
#include "ir/rewriter.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Value;

std::optional<u32> identity_of(Op op) {
  switch (op) {
    case Op::Add:
    case Op::Or:
    case Op::Xor:
    case Op::MaxU: return 0;
    case Op::And:
    case Op::MinU: return ~0U;
    case Op::MinS: return 0x7fffffff;
    case Op::MaxS: return 0x80000000;
    default: return std::nullopt;
  }
}

/// A value that, in each lane, is `op` over the values that `source` has in some set of lanes.
struct Combination {
  Value source;
  Op op = Op::None;
  std::array<u64, 64> lanes{};
  /// What a lane with an empty set holds.
  u32 filler = 0;
  /// The lanes that hold something else.
  u64 unknown = 0;
};

class ScanFinder {
 public:
  explicit ScanFinder(const ir::Function& wave) : wave_(wave), size_(wave.header.wave_size) {}

  /// The Reduce or Scan that each value is, for those that are one.
  std::map<u32, ir::Inst> run(const ir::Liveness& live) {
    std::map<u32, ir::Inst> found;
    for (Value value{1}; value.id < wave_.size(); ++value.id) {
      if (live[value] == 0 || wave_[value].type != ir::kB32) continue;
      const auto made = combination_of(wave_[value]);
      if (!made) continue;
      if (const Op kind = kind_of(*made); kind != Op::None) {
        found[value.id] = {.op = kind, .imm = static_cast<u32>(made->op), .args = {made->source}};
      }
      combinations_[value.id] = *made;
    }
    return found;
  }

 private:
  using PerLane = std::array<u32, 64>;

  Op kind_of(const Combination& made) const {
    bool reduces = made.op != Op::None && made.unknown == 0;
    bool scans = reduces;
    for (u32 lane = 0; lane < size_; ++lane) {
      reduces &= made.lanes[lane] == ~u64{0} >> (64 - size_);
      scans &= made.lanes[lane] == ~u64{0} >> (63 - lane);
    }
    return reduces ? Op::Reduce : scans ? Op::Scan : Op::None;
  }

  /// A value that depends on nothing but the lane's number.
  const std::optional<PerLane>& by_lane(Value value, u32 depth = 12) {
    const auto [entry, is_new] = by_lane_.try_emplace(value.id);
    const ir::Inst& inst = wave_[value];
    if (!is_new || depth == 0 || !has(inst.op, ir::kPure) || inst.type == ir::kB64)
      return entry->second;
    std::array<const PerLane*, 4> args{};
    for (u32 i = 0; i < args.size() && inst.args[i]; ++i) {
      const auto& known = by_lane(inst.args[i], depth - 1);
      if (!known) return entry->second;
      args[i] = &*known;
    }
    PerLane result{};
    for (u32 lane = 0; lane < size_; ++lane) {
      std::array<u32, 4> x{};
      for (u32 i = 0; i < args.size() && args[i] != nullptr; ++i) x[i] = (*args[i])[lane];
      std::optional<u32> bits;
      switch (inst.op) {
        case Op::Const: bits = inst.imm; break;
        case Op::LaneId: bits = lane; break;
        case Op::LaneBit: bits = x[lane / 32] >> (lane % 32); break;
        case Op::Select: bits = x[0] != 0 ? x[1] : x[2]; break;
        case Op::Shuffle: bits = (*args[0])[x[1] % size_]; break;
        default: bits = ir::evaluate(inst.op, x);
      }
      if (!bits) return entry->second;
      result[lane] = inst.type == ir::kBool ? *bits & 1 : *bits;
    }
    return entry->second = result;
  }

  const Combination* known(Value value) const {
    const auto found = combinations_.find(value.id);
    return found == combinations_.end() ? nullptr : &found->second;
  }

  Combination in_terms_of(Value source, Value value) const {
    if (const Combination* made = known(value); made != nullptr && made->source == source)
      return *made;
    Combination made{source};
    if (value == source) {
      for (u32 lane = 0; lane < size_; ++lane) made.lanes[lane] = u64{1} << lane;
    } else if (const auto bits = wave_.constant(value)) {
      made.filler = *bits;
    } else {
      made.unknown = ~u64{0};
    }
    return made;
  }

  std::optional<Combination> moved(const ir::Inst& inst) {
    const Value operand = inst.args[0];
    const Combination from =
        in_terms_of(known(operand) != nullptr ? known(operand)->source : operand, operand);
    if (inst.args[1] && !by_lane(inst.args[1])) return std::nullopt;
    Combination made{from.source, from.op, {}, from.filler};
    for (u32 lane = 0; lane < size_; ++lane) {
      u32 read = inst.op == Op::QuadSwap ? lane ^ inst.imm : (lane & ~3U) | inst.imm;
      if (inst.args[1]) read = (*by_lane(inst.args[1]))[lane] % size_;
      made.lanes[lane] = from.lanes[read];
      made.unknown |= u64{test_bit(from.unknown, read)} << lane;
    }
    return made;
  }

  /// Lanes with an empty set are unknown unless they hold `filler`.
  void expect_filler(Combination& made, u32 filler) const {
    for (u32 lane = 0; lane < size_ && made.filler != filler; ++lane) {
      if (made.lanes[lane] == 0) made.unknown |= u64{1} << lane;
    }
    made.filler = filler;
  }

  std::optional<Combination> joined(const ir::Inst& inst) {
    const bool selects = inst.op == Op::Select;
    const Value x = inst.args[selects ? 1 : 0];
    const Value y = inst.args[selects ? 2 : 1];
    const Combination* either = known(x) != nullptr ? known(x) : known(y);
    if (either == nullptr || (selects && !by_lane(inst.args[0]))) return std::nullopt;
    Combination made = in_terms_of(either->source, x);
    Combination other = in_terms_of(either->source, y);
    const Op op = !selects ? inst.op : made.op != Op::None ? made.op : other.op;
    if ((made.op != Op::None && made.op != op) || (other.op != Op::None && other.op != op))
      return std::nullopt;
    const u32 filler = selects ? (wave_.constant(x) ? made : other).filler : *identity_of(op);
    expect_filler(made, filler);
    expect_filler(other, filler);
    made.op = op;
    for (u32 lane = 0; lane < size_; ++lane) {
      const u64 bit = u64{1} << lane;
      if (selects && (*by_lane(inst.args[0]))[lane] != 0) continue;
      if (selects) {
        made.lanes[lane] = 0;
        made.unknown &= ~bit;
      }
      const bool counts_twice =
          (op == Op::Add || op == Op::Xor) && (made.lanes[lane] & other.lanes[lane]) != 0;
      made.lanes[lane] |= other.lanes[lane];
      made.unknown |= counts_twice ? bit : other.unknown & bit;
    }
    return made;
  }

  std::optional<Combination> combination_of(const ir::Inst& inst) {
    if (inst.op == Op::Shuffle || inst.op == Op::ReadLane || inst.op == Op::QuadRead ||
        inst.op == Op::QuadSwap) {
      return moved(inst);
    }
    return inst.op == Op::Select || identity_of(inst.op) ? joined(inst) : std::nullopt;
  }

  const ir::Function& wave_;
  u32 size_;
  std::map<u32, std::optional<PerLane>> by_lane_;
  std::map<u32, Combination> combinations_;
};

}  // namespace

ir::Function recognise_scans(ir::Function wave) {
  if (!wave.uses(Op::Shuffle)) return wave;
  ir::Liveness live = ir::find_live(wave);
  const auto found = ScanFinder(wave).run(live);
  if (found.empty()) return wave;
  ir::Rewriter rewriter(wave, std::move(live));
  return rewriter.run([&](Value old, ir::Inst inst) {
    if (const auto scan = found.find(old.id); scan != found.end()) {
      inst = scan->second;
      inst.args[0] = rewriter.mapped(inst.args[0]);
    }
    return rewriter.builder().make(inst);
  });
}

}  // namespace relane::passes
