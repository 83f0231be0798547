#include "analysis/thread_values.hpp"

#include <functional>
#include <utility>

#include "ir/fold/fold.hpp"
#include "support/work.hpp"

namespace relane::analysis {

using ir::Op;
using ir::Value;

namespace {

/// Through a local block, so that the compiler sees no overlap and uses vectors.
template <typename Operation>
bool apply_to_blocks(const ThreadValues::Block& x, const ThreadValues::Block& y,
                     ThreadValues::Block& result, Operation operation) {
  ThreadValues::Block made;
  for (u32 i = 0; i < made.size(); ++i) made[i] = operation(x[i], y[i]);
  result = made;
  return true;
}

}  // namespace

ThreadValues::ThreadValues(const ir::Function& function, Scope scope)
    : function_(function),
      scope_(scope),
      block_count_(scope == Scope::Wave ? 1
                                        : divide_up(function.header.thread_count(), kBlockSize)),
      entries_(function, Entry{}) {}

void ThreadValues::assume(std::span<const Assumption> assumptions) {
  if (assumptions.empty() && assumptions_.empty()) return;
  for (const Value each : resting_on_phis_) {
    if (entries_[each].state == State::Made) free_rows_.push_back(entries_[each].row);
    entries_[each] = {};
  }
  resting_on_phis_.clear();
  assumptions_.clear();
  assumptions_.append(assumptions);
}

bool ThreadValues::can_work_out(const ir::Inst& inst) const {
  if (inst.type != ir::kB32 && inst.type != ir::kBool) return false;
  switch (inst.op) {
    case Op::Const:
    case Op::Select:
    case Op::LaneId:
    case Op::LaneBit:
    case Op::Shuffle: return true;
    case Op::LocalId:
    case Op::LocalIndex:
    case Op::WaveId:
    case Op::Launched: return scope_ == Scope::Workgroup;
    default: return has(inst.op, ir::kInteger);
  }
}

ir::Inst ThreadValues::assumed(Value value) const {
  for (const Assumption& each : assumptions_) {
    if (each.value == value) return {Op::Const, 0, ir::kB32, each.bits};
  }
  return function_[value];
}

/// Asked first, so that no operand is worked out in vain.
bool ThreadValues::is_known(Value value, u32 depth) {
  Entry& entry = entries_[value];
  if (entry.state != State::Untried) return entry.state != State::Unknown;
  const ir::Inst inst = assumed(value);
  entry.rests_on_phi = function_[value].op == Op::LoopPhi;
  bool known = depth > 0 && can_work_out(inst);
  for (u32 i = 0; known && i < inst.args.size() && inst.args[i]; ++i) {
    known = is_known(inst.args[i], depth - 1);
    entry.rests_on_phi |= entries_[inst.args[i]].rests_on_phi;
  }
  entry.state = known ? State::Known : State::Unknown;
  if (entry.rests_on_phi) resting_on_phis_.push_back(value);
  return known;
}

const ThreadValues::Block* ThreadValues::make(Value value, u32 depth) {
  constexpr size_t kSpareBlocks = 4096;
  Entry& entry = entries_[value];
  if (entry.state == State::Made) return rows_[entry.row].data();
  if (std::exchange(entry.state, State::Unknown) == State::Unknown || depth == 0) return nullptr;
  const ir::Inst inst = assumed(value);
  std::array<const Block*, 4> args{};
  for (u32 i = 0; i < args.size() && inst.args[i]; ++i) {
    args[i] = make(inst.args[i], depth - 1);
    if (args[i] == nullptr) return nullptr;
  }
  if (free_rows_.empty()) {
    if (rows_.size() * block_count_ > kSpareBlocks + function_.size() / 4 ||
        !std::in_range<u16>(rows_.size())) {
      return nullptr;
    }
    free_rows_.push_back(static_cast<u16>(rows_.size()));
    rows_.emplace_back(block_count_);
  }
  Block* const row = rows_[free_rows_.back()].data();
  blocks_made_ += block_count_;
  WorkBudget::spend(size_t{block_count_} * sizeof(Block) / WorkBudget::kBytesPerStep);
  for (u32 block = 0; block < block_count_; ++block) {
    if (!work_out(inst, args, block * kBlockSize, row[block])) return nullptr;
    for (const Block*& arg : args) arg += arg != nullptr ? 1 : 0;
  }
  entry.state = State::Made;
  entry.row = free_rows_.back();
  free_rows_.pop_back();
  return row;
}

u32 ThreadValues::id_of(const ir::Inst& inst, u32 thread) const {
  const ir::Header& header = function_.header;
  const auto [width, height, depth] = header.workgroup_size;
  switch (inst.op) {
    case Op::WaveId: return thread / header.wave_size;
    case Op::Launched: return thread < header.thread_count() ? 1 : 0;
    default:
      if (inst.imm == 0) return thread % width;
      return inst.imm == 1 ? thread / width % height : thread / (width * height);
  }
}

/// `first` is the block's first thread.
bool ThreadValues::work_out(const ir::Inst& inst, const std::array<const Block*, 4>& args,
                            u32 first, Block& result) const {
  const auto each = [&](auto operation) {
    return apply_to_blocks(*args[0], *args[1], result, operation);
  };
  const auto by_place = [&](auto operation) {
    Block made;
    for (u32 i = 0; i < kBlockSize; ++i) made[i] = operation(i);
    result = made;
    return true;
  };
  const auto signed_order = [&](auto compare) {
    return each([&](u32 x, u32 y) { return compare(static_cast<i32>(x), static_cast<i32>(y)); });
  };
  // A shift by one amount in all threads takes a vector instruction on any host.
  const auto shift = [&](auto operation) {
    const std::optional<u32> amount = function_.constant(inst.args[1]);
    return amount ? by_place([&](u32 i) { return operation((*args[0])[i], *amount); })
                  : each(operation);
  };
  const u32 last_lane = function_.header.wave_size - 1;
  switch (inst.op) {
    case Op::Const: result.fill(inst.imm); return true;
    case Op::And: return each(std::bit_and<u32>());
    case Op::Or: return each(std::bit_or<u32>());
    case Op::Xor: return each(std::bit_xor<u32>());
    case Op::Add: return each(std::plus<u32>());
    case Op::Sub: return each(std::minus<u32>());
    case Op::Mul: return each(std::multiplies<u32>());
    case Op::Eq: return each(std::equal_to<u32>());
    case Op::Ne: return each(std::not_equal_to<u32>());
    case Op::LtU: return each(std::less<u32>());
    case Op::LeU: return each(std::less_equal<u32>());
    case Op::LtS: return signed_order(std::less<i32>());
    case Op::LeS: return signed_order(std::less_equal<i32>());
    case Op::Shl: return shift([](u32 x, u32 y) { return x << y % 32; });
    case Op::ShrU: return shift([](u32 x, u32 y) { return x >> y % 32; });
    case Op::ShrS:
      return shift([](u32 x, u32 y) { return static_cast<u32>(static_cast<i32>(x) >> y % 32); });
    case Op::ExtractU: {
      const std::optional<u32> start = function_.constant(inst.args[1]);
      const std::optional<u32> count = function_.constant(inst.args[2]);
      const auto mask =
          start && count ? ir::evaluate(inst.op, {~0U, *start, *count}) : std::nullopt;
      if (mask) return by_place([&](u32 i) { return (*args[0])[i] >> *start % 32 & *mask; });
      break;
    }
    case Op::LocalIndex: return by_place([&](u32 i) { return first + i; });
    case Op::LaneId: return by_place([&](u32 i) { return i & last_lane; });
    case Op::Not: {
      const u32 all = inst.type == ir::kBool ? 1 : ~0U;
      return by_place([&](u32 i) { return (*args[0])[i] ^ all; });
    }
    case Op::Select: return by_place([&](u32 i) { return (*args[(*args[0])[i] != 0 ? 1 : 2])[i]; });
    case Op::LaneBit:
      return by_place([&](u32 i) { return (*args[(i & last_lane) / 32])[i] >> i % 32 & 1; });
    case Op::Shuffle:
      return by_place(
          [&](u32 i) { return (*args[0])[(i & ~last_lane) | ((*args[1])[i] & last_lane)]; });
    default: break;
  }
  if (args[0] == nullptr) return by_place([&](u32 i) { return id_of(inst, first + i); });
  for (u32 i = 0; i < kBlockSize; ++i) {
    std::array<u32, 4> operands{};
    for (u32 k = 0; k < args.size() && args[k] != nullptr; ++k) operands[k] = (*args[k])[i];
    const std::optional<u32> bits = ir::evaluate(inst.op, operands);
    if (!bits) return false;
    result[i] = *bits;
  }
  return true;
}

}  // namespace relane::analysis
