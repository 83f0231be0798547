#include "analysis/share_trial.hpp"

#include <algorithm>
#include <bit>

#include "support/work.hpp"

namespace relane::analysis {

using ir::Op;
using ir::Value;

namespace {

constexpr u32 kFewestCells = 256;
constexpr u32 kMostCells = 16384;
/// An owner is a stamp plus one of these, or plus a lane's number.
constexpr u32 kManyLanes = 64;
constexpr u32 kStampStep = 128;

void add_multiple(ThreadValues::Block& sum, const ThreadValues::Block& row, u32 factor) {
  ThreadValues::Block made;
  for (u32 i = 0; i < made.size(); ++i) made[i] = sum[i] + row[i] * factor;
  sum = made;
}

}  // namespace

ShareTrial::ShareTrial(const ir::Function& function, const LaneAddresses& addresses)
    : function_(function),
      addresses_(addresses),
      values_(function, ThreadValues::Scope::Workgroup),
      owners_(
          std::bit_ceil(std::clamp(function.header.shared_bytes / 4, kFewestCells, kMostCells))) {
  const ir::Header& header = function.header;
  std::array<u32, 3> id{};
  for (auto& block : std::span(ids_.extend(values_.block_count()), values_.block_count())) {
    for (u32 i = 0; i < ThreadValues::kBlockSize; ++i) {
      for (u32 axis = 0; axis < id.size(); ++axis) block[axis][i] = id[axis];
      block[LaneAddress::kLaneAxis][i] = i & (header.wave_size - 1);
      for (u32 axis = 0; ++id[axis] == header.workgroup_size[axis] && axis < 2; ++axis)
        id[axis] = 0;
    }
  }
}

bool ShareTrial::cancels(const LaneAddress::Term& term, const Access& other, bool same_trip) const {
  return std::ranges::count(other.address.terms, term) != 0 &&
         addresses_.is_fixed(term.value, same_trip);
}

/// Two are enough for a step, and the half of a double buffer that is being read.
void ShareTrial::add_counters(const Access& own, const Access& other,
                              SmallVector<Counter, 2>& counters) const {
  for (const LaneAddress::Term& term : own.address.terms) {
    if (!term.value || counters.size() == 2) return;
    if (!term.is_plain(function_) || cancels(term, other, true)) continue;
    const Value phi = find_counter(function_, term.value);
    if (!phi || !addresses_.is_fixed(phi, true) ||
        std::ranges::count(counters, phi, &Counter::phi) != 0)
      continue;
    const SmallVector<u32> values = values_of_counter(function_, phi);
    if (values.empty()) continue;
    Counter& counter = counters.push_back({phi, {}, static_cast<u32>(values.size())});
    std::ranges::copy(values, counter.values.begin());
  }
}

void ShareTrial::add_conditions(Side& side, Value condition, u32 depth) {
  const ir::Inst& inst = function_[condition];
  if (inst.op == Op::And && depth > 0) {
    add_conditions(side, inst.args[0], depth - 1);
    add_conditions(side, inst.args[1], depth - 1);
  } else if (const Block* row = inst.op == Op::Const ? nullptr : values_.of(condition)) {
    side.conditions.push_back({row});
  }
}

ShareTrial::Side ShareTrial::side_of(const Access& own, const Access& other, bool same_trip,
                                     Frame& frame) {
  Side side{.constant = own.address.constant, .bytes = own.bytes};
  for (const LaneAddress::Term& term : own.address.terms) {
    if (!term.value) break;
    if (const Block* row = term.is_plain(function_) ? values_.of(term.value) : nullptr) {
      side.parts.push_back({row, term.factor});
      continue;
    }
    frame.limit = ~0U;
    if (cancels(term, other, same_trip)) continue;
    frame.period = std::min(frame.period, u64{1} << std::countr_zero(term.factor));
  }
  for (const Value condition : own.conditions) add_conditions(side, condition, 3);
  return side;
}

/// Fills in each thread's address, and returns the threads that may make the access.
u64 ShareTrial::place_block(const Side& side, const LaneAddress& address, u32 block, u32 limit,
                            Block& places) {
  const ir::Header& header = function_.header;
  places.fill(side.constant);
  for (u32 axis = 0; axis < address.strides.size(); ++axis) {
    if (address.strides[axis] != 0) add_multiple(places, ids_[block][axis], address.strides[axis]);
  }
  for (const Side::Part& part : side.parts) add_multiple(places, part.row[block], part.factor);
  Block makes;
  for (u32 i = 0; i < makes.size(); ++i) {
    // One that starts just below zero ends in range.
    makes[i] = places[i] + side.bytes - 1 <= limit + std::min(side.bytes, ~limit) ? 1 : 0;
  }
  for (const auto [row] : side.conditions) {
    const Block holds = row[block];
    for (u32 i = 0; i < makes.size(); ++i) makes[i] &= holds[i];
  }
  // A wave may turn on lanes that were not launched.
  const u32 threads = header.form == ir::Form::Wave
                          ? align_up(header.thread_count(), header.wave_size)
                          : header.thread_count();
  u64 lanes = 0;
  for (u32 i = std::min(threads - block * ThreadValues::kBlockSize, ThreadValues::kBlockSize);
       i-- > 0;) {
    lanes = 2 * lanes + makes[i];
  }
  return lanes;
}

/// Addresses are taken modulo a power of two, which can only make more of them meet.
bool ShareTrial::meet_in_wave(const std::array<Block, 2>& places, const std::array<u64, 2>& lanes,
                              const std::array<u32, 2>& bytes, u64 period) {
  if (lanes[0] == 0 || lanes[1] == 0) return false;
  u32 bits = bytes[0] | bytes[1] | low_half(period);
  for (u32 i = 0; i < ThreadValues::kBlockSize; ++i) bits |= places[0][i] | places[1][i];
  // A cell is as large as the addresses and sizes allow.
  const auto shift = static_cast<u32>(std::countr_zero(bits));
  const u32 last_cell = static_cast<u32>(std::min<u64>(period >> shift, owners_.size())) - 1;
  u32* const owners = owners_.data();
  const u32 stamp = stamp_ += kStampStep;
  for (u32 side = 0; side < 2; ++side) {
    for (u64 rest = lanes[side]; rest != 0; rest &= rest - 1) {
      const auto lane = static_cast<u32>(std::countr_zero(rest));
      const u32 first = places[side][lane] >> shift;
      for (u32 i = 0; i < bytes[side] >> shift; ++i) {
        u32& owner = owners[(first + i) & last_cell];
        const bool is_anothers = owner >= stamp && owner != stamp + lane;
        if (side == 0) owner = stamp + (is_anothers ? kManyLanes : lane);
        if (side == 1 && is_anothers) return true;
      }
    }
  }
  return false;
}

bool ShareTrial::meet_now(const Access& a, const Access& b, bool same_trip, u32 limit) {
  constexpr u32 kSpareBlocks = 4096;
  constexpr size_t kWorkPerBlock = 256;
  if (blocks_compared_ + values_.blocks_made() / 4 > kSpareBlocks + function_.size() / 4)
    return true;
  Frame frame{.limit = limit};
  const Side first = side_of(a, b, same_trip, frame);
  const Side second = side_of(b, a, same_trip, frame);
  const u32 wave_size = function_.header.wave_size;
  for (u32 block = 0; block < values_.block_count(); ++block) {
    ++blocks_compared_;
    WorkBudget::spend(kWorkPerBlock);
    std::array<Block, 2> places;
    const u64 of_first = place_block(first, a.address, block, frame.limit, places[0]);
    if (of_first == 0) continue;
    const u64 of_second = place_block(second, b.address, block, frame.limit, places[1]);
    for (u32 start = 0; start < ThreadValues::kBlockSize; start += wave_size) {
      const u64 wave = ~u64{0} >> (64 - wave_size) << start;
      if (meet_in_wave(places, {of_first & wave, of_second & wave}, {a.bytes, b.bytes},
                       frame.period)) {
        return true;
      }
    }
  }
  return false;
}

bool ShareTrial::lanes_may_meet(const Access& a, const Access& b, bool same_trip, u32 limit) {
  SmallVector<Counter, 2> counters;
  if (same_trip) {
    add_counters(a, b, counters);
    add_counters(b, a, counters);
  }
  u32 cases = 1;
  for (const Counter& counter : counters) cases *= counter.count;
  for (u32 which = 0; which < cases; ++which) {
    SmallVector<ThreadValues::Assumption, 2> assumptions;
    for (u32 rest = which; const Counter& counter : counters) {
      assumptions.push_back({counter.phi, counter.values[rest % counter.count]});
      rest /= counter.count;
    }
    values_.assume(assumptions);
    if (meet_now(a, b, same_trip, limit)) return true;
  }
  return false;
}

}  // namespace relane::analysis
