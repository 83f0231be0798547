#include "passes/ordering/settle_waits.hpp"

#include <algorithm>
#include <optional>

#include "analysis/uniformity.hpp"
#include "ir/access.hpp"
#include "isa/image_access.hpp"
#include "passes/ordering/waitless_loops.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

namespace {

/// What an instruction does to memory that other workgroups can reach.
struct DeviceTraffic {
  bool loads = false;
  bool stores = false;
  bool is_atomic = false;
  bool coherent = false;

  bool writes() const { return stores || is_atomic; }
};

DeviceTraffic traffic_of(const ir::Inst& inst) {
  switch (inst.op) {
    case Op::Load:
    case Op::Store:
    case Op::Atomic: {
      const auto access = ir::Access::unpack(inst.imm);
      if (access.space != ir::Space::Global) return {};
      return {inst.op == Op::Load, inst.op == Op::Store, inst.op == Op::Atomic, access.coherent};
    }
    case Op::ScalarBufferLoad:
    case Op::BufferLoad:
    case Op::BufferStore:
    case Op::BufferAtomic: {
      const bool coherent = ir::BufferAccess::unpack(inst.imm).coherent;
      const bool loads = inst.op == Op::BufferLoad || (inst.op == Op::ScalarBufferLoad && coherent);
      return {loads, inst.op == Op::BufferStore, inst.op == Op::BufferAtomic, coherent};
    }
    case Op::GuestImageRead:
    case Op::GuestImageQuadRead:
    case Op::GuestImageWaveRead:
    case Op::GuestImageWrite: {
      const auto access = isa::ImageAccess::from_bits(inst.imm);
      const bool writes = inst.op == Op::GuestImageWrite;
      const bool stores = access.verb == isa::ImageVerb::Store;
      return {!writes, stores, writes && !stores, access.coherent != 0};
    }
    default: return {};
  }
}

ir::ValueMap<u8> find_used(const ir::Function& function) {
  ir::ValueMap<u8> used(function);
  for (const ir::Inst& inst : function.code) {
    for (const Value arg : inst.args) used[arg] = 1;
  }
  return used;
}

class WaitSettler {
 public:
  explicit WaitSettler(ir::Function& function) : function_(function) {
    for (const Value event : function.events) {
      const DeviceTraffic traffic = traffic_of(function[event]);
      if (traffic.writes()) writes_.push_back(event.id);
      acquires_ |= (traffic.loads && traffic.coherent) || function[event].op == Op::Fence;
    }
  }

  void run() {
    size_t kept = 0;
    for (size_t i = 0; i < function_.events.size(); ++i) {
      const Value event = function_.events[i];
      ir::Inst& inst = function_.code[event.id];
      if (!writes_.empty()) follow_control_to(event);
      if (inst.op == Op::Wait) {
        inst = writes_.empty() ? ir::Inst{Op::Undef, 0, ir::kB32} : settled(i);
        function_.ops[static_cast<u8>(inst.op)] = true;
        some_stay_ |= inst.op == Op::Wait;
      } else if (!writes_.empty()) {
        note(event);
      }
      if (inst.op != Op::Undef) function_.events[kept++] = event;
    }
    function_.events.truncate(kept);
    function_.ops[static_cast<u8>(Op::Wait)] = some_stay_;
  }

 private:
  void follow_control_to(Value event) {
    if (!function_.uses(Op::If) && !function_.uses(Op::Loop)) return;
    const ir::Inst* const code = function_.code.data();
    for (const ir::Inst* inst = code + cursor_; inst != code + event.id; ++inst) {
      if (!has(inst->op, ir::kControl) || inst->op == Op::Phi) continue;
      // A load that one arm waits for is still outstanding after the other.
      if (inst->op == Op::If) {
        other_arms_.push_back(since_load_);
      } else if (inst->op == Op::Else) {
        std::swap(other_arms_.back(), since_load_);
      } else if (inst->op == Op::EndIf) {
        since_load_ = std::min(since_load_, other_arms_.back());
        other_arms_.pop_back();
      } else if (inst->op == Op::Loop && inst > code + loop_end_) {
        enter_outermost_loop(static_cast<u32>(inst - code));
      }
    }
    cursor_ = event.id;
  }

  /// A loop's later trips come after all of its writes.
  void enter_outermost_loop(u32 loop) {
    loop_start_ = loop;
    loop_end_ = function_.code[loop].imm;
    const auto* const write = std::ranges::lower_bound(writes_, loop_start_);
    if (write != writes_.end() && *write < loop_end_) storing_ = unreleased_ = true;
  }

  void note(Value event) {
    const DeviceTraffic traffic = traffic_of(function_[event]);
    if (traffic.is_atomic && !used_) used_ = find_used(function_);
    const bool returns = traffic.loads || (traffic.is_atomic && (*used_)[event] != 0);
    if (returns) since_load_ = 0;
    if (!returns && traffic.writes() && since_load_ != kNoLoad) ++since_load_;
    storing_ |= traffic.writes();
    unreleased_ |= traffic.writes() && !returns;
  }

  /// Whether it could be a flag: all the wave's lanes write it, or it goes past the caches.
  bool could_signal(u32 write) {
    const ir::Inst& inst = function_.code[write];
    const DeviceTraffic traffic = traffic_of(inst);
    if (traffic.is_atomic || traffic.coherent || acquires_) return true;
    if (!uniformity_) uniformity_ = analysis::find_uniformity(function_);
    return (*uniformity_)[inst.args[inst.op == Op::Store ? 1 : 2]] != analysis::Uniform::No;
  }

  bool flag_follows(Value wait, bool only_atomics) {
    if (!last_flag_) {
      last_flag_ = 0;
      for (const u32 write : writes_) {
        if (could_signal(write)) last_flag_ = write;
        if (traffic_of(function_.code[write]).is_atomic) last_atomic_ = write;
      }
    }
    const u32 first = wait.id < loop_end_ ? loop_start_ : wait.id;
    return (only_atomics ? last_atomic_ : *last_flag_) > first;
  }

  ir::Inst settled(size_t index) {
    const Value wait = function_.events[index];
    const u32 kind = function_[wait].imm;
    const ir::Inst nothing{Op::Undef, 0, ir::kB32};
    if (kind == ir::kEmptiesGroupCache) return {Op::Wait};
    // Without `counts_stores_apart`, loads and stores share a counter. While a load is outstanding,
    // the wait is taken to be for that load.
    const bool for_stores = kind == ir::kWaitsForStores || (storing_ && since_load_ == kNoLoad);
    if (since_load_ >= kind) since_load_ = kNoLoad;
    if (kind != 0 && kind != ir::kWaitsForStores) return nothing;
    storing_ = false;
    // Before a barrier it releases to the workgroup, which the barrier does by itself.
    const bool before_barrier = index + 1 < function_.events.size() &&
                                function_[function_.events[index + 1]].op == Op::Barrier;
    if (unreleased_ && (for_stores || acquires_) &&
        flag_follows(wait, before_barrier && !acquires_)) {
      unreleased_ = wait.id < loop_end_ || function_.uses(Op::If);
      return {Op::Fence};
    }
    return for_stores && !before_barrier ? ir::Inst{Op::Wait} : nothing;
  }

  ir::Function& function_;
  SmallVector<u32> writes_;
  /// Whether the shader reads what other workgroups may be writing.
  bool acquires_ = false;
  std::optional<ir::ValueMap<u8>> used_;
  std::optional<ir::ValueMap<analysis::Uniform>> uniformity_;
  std::optional<u32> last_flag_;
  u32 last_atomic_ = 0;

  u32 cursor_ = 1;
  /// The latest outermost loop.
  u32 loop_start_ = 0;
  u32 loop_end_ = 0;
  /// How many stores have followed the latest load that has not been waited for.
  static constexpr u32 kNoLoad = ~0U;
  u32 since_load_ = kNoLoad;
  SmallVector<u32> other_arms_;
  /// Whether there has been a store since the last wait.
  bool storing_ = false;
  /// Whether a write may have had no fence since.
  bool unreleased_ = false;
  bool some_stay_ = false;
};

template <typename CouldPoll>
Value find_poll(const ir::Function& function, CouldPoll could_poll) {
  // For each value, the latest read that it depends on and that could be a poll. A loop with a
  // barrier holds all the waves together, so none can be waiting there for another.
  ir::ValueMap<Value> polled(function);
  SmallVector<Value> reads;
  std::optional<analysis::Truth> truth;
  u32 last_barrier = 0;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const ir::Inst& inst = function[value];
    if (has(inst.op, ir::kPredicated) && could_poll(value)) polled[value] = reads.push_back(value);
    if (inst.op == Op::Barrier || inst.op == Op::WaveBarrier) last_barrier = value.id;
    const auto inherit = [&](Value from) {
      if (polled[from].id > polled[value].id) polled[value] = polled[from];
    };
    for (const Value arg : inst.args) inherit(arg);
    if (inst.op == Op::Phi || inst.op == Op::Exit) inherit(Value{inst.imm});
    if (inst.op != Op::EndLoop || last_barrier > inst.imm) continue;
    for (Value phi{inst.imm + 1};
         function[phi].op == Op::LoopPhi || ir::is_constant(function[phi].op); ++phi.id) {
      if (function[phi].type == ir::kBool) inherit(function[phi].args[1]);
    }
    if (polled[value].id <= inst.imm) continue;
    if (!truth) truth.emplace(function);
    const Value loop{inst.imm};
    if (is_retried_swap(function, *truth, loop, polled[value])) continue;
    const auto searches = [&](Value read) { return moves_on(function, *truth, loop, read); };
    if (!std::all_of(std::ranges::upper_bound(reads, loop.id, {}, &Value::id), reads.end(),
                     searches))
      return polled[value];
  }
  return {};
}

}  // namespace

void settle_waits(ir::Function& function) {
  if (function.uses(Op::Wait)) WaitSettler(function).run();
}

Value find_poll_among_stores(const ir::Function& function) {
  const ir::Header& header = function.header;
  if (!function.uses(Op::Loop) || header.thread_count() <= header.wave_size) return {};
  bool fenced = false;
  bool may_poll = false;
  bool stores = false;
  for (const Value event : function.events) {
    const DeviceTraffic traffic = traffic_of(function[event]);
    fenced |= function[event].op == Op::Fence || function[event].op == Op::Wait;
    may_poll |= traffic.is_atomic || (traffic.loads && traffic.coherent);
    stores |= traffic.writes();
  }
  if (!stores || !(may_poll || fenced)) return {};

  return find_poll(function, [&](Value access) {
    const DeviceTraffic traffic = traffic_of(function[access]);
    return traffic.is_atomic || (traffic.loads && (traffic.coherent || fenced));
  });
}

Value find_poll_of_share(const ir::Function& function, const ir::ValueMap<u8>& added) {
  const ir::Header& header = function.header;
  if (!function.uses(Op::Loop) || header.thread_count() <= header.wave_size) return {};
  // No wave can wait for what another does beyond a barrier that both have to pass.
  ir::ValueMap<u8> is_near_added(function);
  u32 start = 1;
  u32 depth = 0;
  bool has_added = false;
  for (u32 id = 1; id <= function.size(); ++id) {
    const Op op = id < function.size() ? function[Value{id}].op : Op::Barrier;
    if (op == Op::If || op == Op::Loop) ++depth;
    if (op == Op::EndIf || op == Op::EndLoop) --depth;
    if (op != Op::Barrier || depth != 0) {
      has_added |= op == Op::WaveBarrier || added[Value{id}] != 0;
      continue;
    }
    for (u32 each = start; has_added && each < id; ++each) is_near_added[Value{each}] = 1;
    start = id;
    has_added = false;
  }
  return find_poll(function, [&](Value access) {
    const ir::Inst& inst = function[access];
    const ir::Space space = ir::Access::unpack(inst.imm).space;
    return is_near_added[access] != 0 && (inst.op == Op::Load || inst.op == Op::Atomic) &&
           (space == ir::Space::Shared || space == ir::Space::Gds);
  });
}

}  // namespace relane::passes
