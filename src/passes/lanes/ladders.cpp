#include "passes/lanes/ladders.hpp"

#include "analysis/thread_values.hpp"

namespace relane::passes {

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

namespace {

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

class LadderFinder {
 public:
  explicit LadderFinder(const ir::Function& wave)
      : wave_(wave),
        size_(wave.header.wave_size),
        by_lane_(wave, analysis::ThreadValues::Scope::Wave),
        places_(wave) {}

  std::vector<Ladder> run(const ir::Liveness& live) {
    std::vector<Ladder> found;
    const ir::ValueMap<u8> is_combined = find_combined(live);
    const u64 all = ~u64{0} >> (64 - size_);
    for (Value value{1}; value.id < wave_.size(); ++value.id) {
      if (is_combined[value] == 0) continue;
      const auto made = combination_of(wave_[value]);
      if (!made || (made->unknown & all) == all) continue;
      if (const auto lanes = lanes_of(*made))
        found.push_back({value, made->source, made->op, *lanes});
      combinations_.push_back(*made);
      places_[value] = static_cast<u32>(combinations_.size());
    }
    return found;
  }

 private:
  using Block = analysis::ThreadValues::Block;

  static bool moves(Op op) {
    return op == Op::Shuffle || op == Op::ReadLane || op == Op::QuadRead || op == Op::QuadSwap;
  }

  /// The live integer operations, and the moves and selects that lead to one or follow one. That
  /// passes by the ladders of floats, which are the commonest.
  ir::ValueMap<u8> find_combined(const ir::Liveness& live) const {
    ir::ValueMap<u8> combined(wave_);
    const auto passes_on = [&](const ir::Inst& inst) {
      return inst.type == ir::kB32 && (moves(inst.op) || inst.op == Op::Select);
    };
    for (Value value{wave_.size() - 1}; value; --value.id) {
      const ir::Inst& inst = wave_[value];
      if (live[value] == 0) continue;
      if (inst.type == ir::kB32 && identity_of(inst.op)) combined[value] = 1;
      if (combined[value] == 0) continue;
      for (const Value arg : inst.args) combined[arg] |= passes_on(wave_[arg]) ? 1 : 0;
    }
    for (Value value{1}; value.id < wave_.size(); ++value.id) {
      const auto [x, y, z, w] = wave_[value].args;
      if (live[value] == 0 || !passes_on(wave_[value])) continue;
      combined[value] |= moves(wave_[value].op) ? combined[x] : combined[y] | combined[z];
    }
    return combined;
  }

  std::optional<Ladder::Lanes> lanes_of(const Combination& made) const {
    if (made.op == Op::None || made.unknown != 0) return std::nullopt;
    const auto holds = [&](auto expected) {
      for (u32 lane = 0; lane < size_; ++lane) {
        if (made.lanes[lane] != expected(lane)) return false;
      }
      return true;
    };
    if (holds([&](u32) { return ~u64{0} >> (64 - size_); })) return Ladder::Lanes::All;
    if (holds([](u32 lane) { return ~u64{0} >> (63 - lane); })) return Ladder::Lanes::UpToOwn;
    if (made.filler == identity_of(made.op) && holds([](u32 lane) { return (u64{1} << lane) - 1; }))
      return Ladder::Lanes::BelowOwn;
    return std::nullopt;
  }

  const Combination* known(Value value) const {
    return places_[value] == 0 ? nullptr : &combinations_[places_[value] - 1];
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
    const Block* const sources = inst.args[1] ? by_lane_.of(inst.args[1]) : nullptr;
    if (inst.args[1] && sources == nullptr) return std::nullopt;
    const Value operand = inst.args[0];
    const Combination from =
        in_terms_of(known(operand) != nullptr ? known(operand)->source : operand, operand);
    Combination made{from.source, from.op, {}, from.filler};
    for (u32 lane = 0; lane < size_; ++lane) {
      u32 read = inst.op == Op::QuadSwap ? lane ^ inst.imm : (lane & ~3U) | inst.imm;
      if (sources != nullptr) read = (*sources)[lane] & (size_ - 1);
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
    if (either == nullptr) return std::nullopt;
    const Block* const keeps = selects ? by_lane_.of(inst.args[0]) : nullptr;
    if (selects && keeps == nullptr) return std::nullopt;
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
      if (selects && (*keeps)[lane] != 0) continue;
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
    if (moves(inst.op)) return moved(inst);
    return inst.op == Op::Select || identity_of(inst.op) ? joined(inst) : std::nullopt;
  }

  const ir::Function& wave_;
  u32 size_;
  analysis::ThreadValues by_lane_;
  /// One more than a value's place in `combinations_`, or zero.
  ir::ValueMap<u32> places_;
  SmallVector<Combination, 1> combinations_;
};

}  // namespace

std::vector<Ladder> find_ladders(const ir::Function& wave, const ir::Liveness& live) {
  return wave.uses(Op::Shuffle) ? LadderFinder(wave).run(live) : std::vector<Ladder>{};
}

}  // namespace relane::passes
