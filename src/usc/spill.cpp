#include "usc/spill.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "support/error.hpp"
#include "support/work.hpp"
#include "usc/accesses.hpp"
#include "usc/shapes.hpp"

namespace relane::usc {
namespace {

constexpr u32 kAddressWords = 2;

/// The statements over which a range may hold a value, and what it would cost to spill.
struct Interval {
  u32 first = ~0U;
  u32 last = 0;
  float accesses = 0;
  u32 writes = 0;
  /// Its one writer, if that can run again anywhere.
  const Group* remade_by = nullptr;
  bool is_spilled = false;
  u32 offset = 0;

  bool exists() const { return first != ~0U; }
  float cost() const {
    return accesses * (remade_by != nullptr ? 0.125F : 1) / static_cast<float>(last - first + 1);
  }
};

bool gives_constant(const Group& group) {
  if (group.is(Opcode::BitImmediate)) return true;
  if (!is_copy(group)) return false;
  const Register source = *group.sources[0];
  return source.bank == Bank::Shared || source.bank == Bank::VertexInput || constant_value(source);
}

/// By statement, for each Loop, where its EndLoop is.
std::vector<u32> find_loop_ends(const Code& code) {
  std::vector<u32> ends(code.statements.size());
  std::vector<u32> open;
  for (u32 at = 0; at < ends.size(); ++at) {
    if (code.statements[at].marker == Marker::Loop) open.push_back(at);
    if (code.statements[at].marker != Marker::EndLoop) continue;
    ends[open.back()] = at;
    open.pop_back();
  }
  return ends;
}

/// By range. One that enters a loop lasts to the loop's end.
std::vector<Interval> find_intervals(const Code& code) {
  constexpr u32 kMostWeighedDepth = 6;
  const std::vector<u32> ends = find_loop_ends(code);
  std::vector<Interval> intervals(code.ranges.size());
  std::vector<u32> loops;
  for (u32 at = 0; at < code.statements.size(); ++at) {
    const Statement& statement = code.statements[at];
    if (statement.marker == Marker::Loop) loops.push_back(at);
    if (statement.marker == Marker::EndLoop) loops.pop_back();
    const auto weight = float(1U << 3 * std::min<size_t>(loops.size(), kMostWeighedDepth));
    for_each_access(statement.group, [&](Register reg, u32, bool written) {
      if (reg.bank != Bank::Virtual) return;
      Interval& interval = intervals[code.range_of[reg.index]];
      interval.first = std::min(interval.first, at);
      const auto entered = std::ranges::upper_bound(loops, interval.first);
      interval.last = std::max(interval.last, entered == loops.end() ? at : ends[*entered]);
      interval.accesses += weight;
      if (!written) return;
      const bool is_alone =
          ++interval.writes == 1 && code.ranges[code.range_of[reg.index]].width == 1;
      interval.remade_by = is_alone && gives_constant(statement.group) ? &statement.group : nullptr;
    });
  }
  return intervals;
}

/// The ranges that start at each statement, or that end there.
std::vector<std::vector<u32>> ranges_by(u32 Interval::* end, const std::vector<Interval>& intervals,
                                        size_t statements) {
  std::vector<std::vector<u32>> ranges(statements);
  for (u32 range = 0; range < intervals.size(); ++range) {
    if (intervals[range].exists()) ranges[intervals[range].*end].push_back(range);
  }
  return ranges;
}

class Spiller {
 public:
  Spiller(const Code& code, u32 room, u32 state)
      : code_(code),
        room_(room),
        state_{Bank::Shared, state},
        intervals_(find_intervals(code)),
        starting_(ranges_by(&Interval::first, intervals_, code.statements.size())),
        ending_(ranges_by(&Interval::last, intervals_, code.statements.size())),
        out_{{.ranges = code.ranges, .range_of = code.range_of}} {}

  Result<Spilled> run() {
    constexpr u32 kRoomForBase = 24;
    const bool keeps_base = room_ >= kRoomForBase || state_.index + 3 > kDirectRegisterCount;
    choose(kAddressWords * (keeps_base ? 2 : 1));
    if (assign_slots() && keeps_base) compute_base();
    for (const Statement& statement : code_.statements) {
      rewrite(statement);
      if (out_.code.statements.size() > 4 * kMaxStatements) {
        return fail(ErrorKind::LimitExceeded, "with its spills, the shader has over {} groups",
                    4 * kMaxStatements);
      }
    }
    WorkBudget::spend(out_.code.statements.size() * sizeof(Statement) / WorkBudget::kBytesPerStep);
    return std::move(out_);
  }

 private:
  u32 width_of(u32 range) const { return code_.ranges[range].width; }
  Interval& interval_of(Register reg) { return intervals_[code_.range_of[reg.index]]; }
  bool is_spilled(Register reg) { return reg.bank == Bank::Virtual && interval_of(reg).is_spilled; }

  /// Wherever too much is live, gives up the range with the fewest accesses for its length.
  void choose(u32 reserved) {
    std::set<std::pair<float, u32>> held;
    u32 live = 0;
    for (u32 at = 0; at < code_.statements.size(); ++at) {
      for (const u32 range : starting_[at]) {
        held.emplace(intervals_[range].cost(), range);
        live += width_of(range);
      }
      while (!held.empty() && live + in_transit(code_.statements[at].group) + reserved > room_) {
        const u32 range = held.begin()->second;
        held.erase(held.begin());
        intervals_[range].is_spilled = true;
        live -= width_of(range);
      }
      for (const u32 range : ending_[at]) {
        if (held.erase({intervals_[range].cost(), range}) != 0) live -= width_of(range);
      }
    }
  }

  u32 in_transit(const Group& group) {
    u32 words = 0;
    for_each_access(group,
                    [&](Register reg, u32 count, bool) { words += is_spilled(reg) ? count : 0; });
    return words;
  }

  /// A slot is used again by a later range of its width. False if none is needed.
  bool assign_slots() {
    std::map<u32, std::vector<u32>> vacant;
    const auto needs_slot = [&](u32 range) {
      return intervals_[range].is_spilled && intervals_[range].remade_by == nullptr;
    };
    for (u32 at = 0; at < code_.statements.size(); ++at) {
      for (const u32 range : starting_[at]) {
        if (!needs_slot(range)) continue;
        std::vector<u32>& slots = vacant[width_of(range)];
        if (slots.empty()) {
          slots.push_back(out_.bytes);
          out_.bytes += 4 * width_of(range);
        }
        intervals_[range].offset = slots.back();
        slots.pop_back();
      }
      for (const u32 range : ending_[at]) {
        if (needs_slot(range)) vacant[width_of(range)].push_back(intervals_[range].offset);
      }
    }
    return out_.bytes != 0;
  }

  void emit(const Group& group) { out_.code.statements.push_back({.group = group}); }

  /// A constant register that holds `number`, or else `spare`.
  Register holding(u32 number, Register spare) {
    if (const std::optional<Register> constant = find_constant(number)) return *constant;
    emit(make_group(Shape::Immediate, {{}, {{Field::Immediate, number}}}, {}, spare));
    return spare;
  }

  void compute_base() {
    base_ = out_.code.new_range(kAddressWords);
    Register state = state_;
    if (state.index + 3 > kDirectRegisterCount) {
      state = out_.code.new_range(3);
      emit(copy_group(kIndex0, holding(state_.index, state)));
      for (u32 i = 0; i < 3; ++i) emit(copy_group(state + i, indexed(IndexedBank::Shared, i)));
    }
    emit(make_group(Shape::MultiplyWide, {}, {state + 2, kLocalInstance, state, state + 1}, base_,
                    *base_ + 1));
  }

  void compute_address(Register address, Register spilled) {
    const Range& range = code_.ranges[code_.range_of[spilled.index]];
    Register offset =
        holding(interval_of(spilled).offset + 4 * (spilled.index - range.first), address);
    if (!base_) {
      emit(make_group(Shape::Arithmetic, Opcode::IMad32, {state_ + 2, kLocalInstance, offset},
                      address));
      offset = address;
    }
    const Register base = base_.value_or(state_);
    emit(make_group(Shape::MultiplyWide, {}, {offset, kOne, base, base + 1}, address, address + 1));
  }

  Register reload(Register spilled, u32 count) {
    const Register fresh = out_.code.new_range(count);
    if (const Group* writer = interval_of(spilled).remade_by) {
      emit(*writer);
      out_.code.statements.back().group.results[0] = fresh;
      return fresh;
    }
    for (u32 done = 0; done < count; done += kMaxBurst) {
      const Register address = out_.code.new_range(kAddressWords);
      compute_address(address, spilled + done);
      const u32 burst = std::min(count - done, kMaxBurst) % kMaxBurst;
      emit(make_group(Shape::BackEnd, {Opcode::Load, {{Field::Count, burst}}},
                      {.s0 = address, .s3 = fresh + done}));
      ++out_.loads;
    }
    return fresh;
  }

  /// Operands in one range stay in one, since a store's data has to follow its address.
  void reload_sources(Group& group) {
    struct Span {
      u32 first = ~0U;
      u32 end = 0;
      Register fresh;
    };
    std::map<u32, Span> spans;
    for_each_access(group, [&](Register reg, u32 count, bool written) {
      if (written || !is_spilled(reg)) return;
      Span& span = spans[code_.range_of[reg.index]];
      span.first = std::min(span.first, reg.index);
      span.end = std::max(span.end, reg.index + count);
    });
    for (auto& [range, span] : spans) {
      span.fresh = reload({Bank::Virtual, span.first}, span.end - span.first);
    }
    for_each_access(group, [&](Register& reg, u32, bool written) {
      if (written || !is_spilled(reg)) return;
      const Span& span = spans[code_.range_of[reg.index]];
      reg = span.fresh + (reg.index - span.first);
    });
  }

  void rewrite(Statement statement) {
    struct Pending {
      Register spilled;
      u32 count;
      Register address;
    };
    Group& group = statement.group;
    if (group.results[0] && is_spilled(*group.results[0]) &&
        interval_of(*group.results[0]).remade_by != nullptr) {
      return;
    }
    reload_sources(group);
    std::vector<Pending> pending;
    for_each_access(group, [&](Register& reg, u32 count, bool written) {
      if (!written || !is_spilled(reg)) return;
      pending.push_back({reg, count, out_.code.new_range(kAddressWords + count)});
      reg = pending.back().address + kAddressWords;
    });
    out_.code.statements.push_back(statement);
    for (const auto& [spilled, count, address] : pending) {
      compute_address(address, spilled);
      emit(store_group(address, count));
      ++out_.stores;
    }
  }

  const Code& code_;
  u32 room_;
  Register state_;
  std::vector<Interval> intervals_;
  std::vector<std::vector<u32>> starting_;
  std::vector<std::vector<u32>> ending_;
  Spilled out_;
  /// The address of this instance's slots, where there is room to keep it.
  std::optional<Register> base_;
};

}  // namespace

Result<Spilled> spill(const Code& code, u32 room, u32 state) {
  return Spiller(code, room, state).run();
}

}  // namespace relane::usc
