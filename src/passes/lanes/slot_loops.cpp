#include "passes/lanes/slot_loops.hpp"

#include <algorithm>
#include <queue>
#include <utility>

#include "ir/access.hpp"
#include "ir/dwords.hpp"
#include "ir/private_array.hpp"
#include "ir/routine.hpp"

namespace relane::passes {
namespace {

using analysis::Uniform;
using ir::Op;
using ir::Value;

bool needs_whole_wave(const ir::Inst& inst) {
  return has(inst.op, ir::kCrossLane | ir::kSynchronises) ||
         ir::is_array_access(inst, ir::PrivateArray::Kind::Sgprs);
}

class SlotLoopPlanner {
 public:
  SlotLoopPlanner(const ir::Function& wave, const ir::Liveness& live,
                  const ir::ValueMap<Uniform>& uniformity, const WaveShape& shape)
      : wave_(wave), live_(live), uniformity_(uniformity), shape_(shape), last_use_(wave) {}

  SlotLoops run() && {
    if (unrolled_size() <= shape_.most_unrolled) return {};
    find_stretches();
    if (plan_.stretches.empty()) return {};
    find_uses();
    assign_spill_indices();
    constexpr u64 kMostDwords = 65536;
    return u64{plan_.spill_dwords} * shape_.slots() <= kMostDwords ? std::move(plan_) : SlotLoops{};
  }

 private:
  struct Candidate {
    u32 first = 0;
    u32 size = 0;
    bool has_effect = false;
    std::vector<Value> members;
  };

  bool is_live(Value value) const { return live_[value] != 0 && !ir::is_constant(wave_[value].op); }
  u32& loop_of(Value value) { return plan_.placements[value.id].loop; }
  u32 open_number() const { return static_cast<u32>(plan_.stretches.size()) + 1; }
  bool is_in_open_stretch(Value value) { return loop_of(value) == open_number(); }

  /// Whether lane numbers and constants alone make `value`. Unrolled, a shuffle by such a pattern
  /// reads few slots.
  bool is_lane_pattern(Value value, u32& fuel) const {
    const ir::Inst& inst = wave_[value];
    if (ir::is_constant(inst.op) || inst.op == Op::LaneId) return true;
    if (fuel == 0 || !has(inst.op, ir::kPure) || !inst.args[0]) return false;
    --fuel;
    return std::ranges::all_of(inst.args, [&](Value arg) { return is_lane_pattern(arg, fuel); });
  }

  bool shuffles_by_data(const ir::Inst& inst) const {
    u32 fuel = 16;
    return inst.op == Op::Shuffle && !is_lane_pattern(inst.args[1], fuel);
  }

  /// A shuffle by data reads every slot for each.
  u32 size_in_one_slot(const ir::Inst& inst) const {
    return shuffles_by_data(inst) ? 3 * shape_.slots() : has(inst.op, ir::kPure) ? 1 : 4;
  }

  u64 unrolled_size() const {
    u64 size = 0;
    for (Value value{1}; value.id < wave_.size(); ++value.id) {
      if (is_live(value) && (uniformity_[value] == Uniform::No || wave_[value].type == ir::kVoid)) {
        size += size_in_one_slot(wave_[value]);
      }
    }
    return size * shape_.slots();
  }

  bool reads_only_constants(const ir::Inst& inst) const {
    if (inst.op != Op::Load) return false;
    const ir::Space space = ir::Access::unpack(inst.imm).space;
    return space == ir::Space::Uniform || space == ir::Space::PushConstant;
  }

  void add_member(Value value) {
    const ir::Inst& inst = wave_[value];
    loop_of(value) = open_number();
    open_.members.push_back(value);
    open_.has_effect |= has(inst.op, ir::kEffect);
    open_.size += size_in_one_slot(inst);
  }

  void close_stretch(u32 end) {
    // A shorter one would spend more on spills than it saves.
    constexpr u32 kShortestBody = 8;
    // Checking whether the host has cut a loop short costs two trips more.
    const u32 trips = shape_.slots() + 2;
    const bool trips_are_known = guest_loops_ == 0 && trips <= trips_left_;
    if (open_.size >= kShortestBody && (shape_.has_unbounded_loops || trips_are_known)) {
      plan_.stretches.push_back({open_.first, end});
      trips_left_ -= std::min(trips, trips_left_);
    } else {
      for (const Value member : open_.members) loop_of(member) = 0;
    }
    open_ = {.first = end};
  }

  /// For what stays outside the loop, and so comes before it.
  void place_before_loop(Value value, const ir::Inst& inst) {
    const bool uses_member =
        std::ranges::any_of(inst.args, [&](Value arg) { return is_in_open_stretch(arg); });
    const bool keeps_order = has(inst.op, ir::kPure) || reads_only_constants(inst) ||
                             ir::group_of(inst.op) == ir::Group::Private ||
                             (!open_.has_effect && !has(inst.op, ir::kEffect));
    if (uses_member || !keeps_order) close_stretch(value.id);
  }

  void find_stretches() {
    plan_.placements.resize(wave_.size());
    open_.first = 1;
    for (Value value{1}; value.id < wave_.size(); ++value.id) {
      if (!is_live(value)) continue;
      const ir::Inst& inst = wave_[value];
      if (ir::is_routine(wave_, value)) {
        close_stretch(value.id);
        value.id = wave_[Value{inst.imm}].imm;
        open_.first = value.id + 1;
      } else if (const u32 end = end_of_divergent_region(wave_, live_, uniformity_, value)) {
        for (; value.id < end; ++value.id) {
          if (is_live(value)) add_member(value);
        }
        --value.id;
      } else if (has(inst.op, ir::kControl)) {
        close_stretch(value.id);
        open_.first = value.id + 1;
        if (inst.op == Op::Loop) ++guest_loops_;
        if (inst.op == Op::EndLoop) --guest_loops_;
      } else if (shuffles_by_data(inst)) {
        if (is_in_open_stretch(inst.args[0])) close_stretch(value.id);
        add_member(value);
      } else if (needs_whole_wave(inst) ||
                 (inst.type != ir::kVoid && uniformity_[value] != Uniform::No)) {
        place_before_loop(value, inst);
      } else {
        add_member(value);
      }
    }
    close_stretch(wave_.size());
  }

  /// `loop` is the user's, or zero. `open_loops` are the guest's loops around it.
  void note_use(Value value, u32 loop, std::span<const Value> open_loops) {
    SlotLoops::Placement& placement = plan_.placements[value.id];
    if (ir::is_constant(wave_[value].op) || placement.loop == loop) return;
    if (loop == 0 && placement.is_reloaded) return;
    if (loop != 0 && uniformity_[value] != Uniform::No) return;
    placement.is_reloaded |= loop == 0;
    if (only_gathers(wave_[value])) {
      for (const Value arg : wave_[value].args) note_use(arg, loop, open_loops);
      return;
    }
    u32 until = plan_.stretches[(loop != 0 ? loop : placement.loop) - 1].end;
    // A later trip of a loop that it was made before wants it again.
    const auto around = std::ranges::upper_bound(open_loops, value.id, {}, &Value::id);
    if (loop != 0 && around != open_loops.end()) until = wave_[*around].imm;
    last_use_[value] = std::max(last_use_[value], until);
  }

  void find_uses() {
    std::vector<Value> open_loops;
    for (Value value{1}; value.id < wave_.size(); ++value.id) {
      if (!is_live(value)) continue;
      const ir::Inst& inst = wave_[value];
      const u32 loop = loop_of(value);
      if (inst.op == Op::Loop && loop == 0) open_loops.push_back(value);
      if (inst.op == Op::EndLoop && loop == 0) open_loops.pop_back();
      for (const Value arg : inst.args) note_use(arg, loop, open_loops);
      // With other invocations to ask, a shuffle takes every slot as a value.
      if (loop != 0 && inst.op == Op::Shuffle && shape_.width > 1) note_use(inst.args[0], 0, {});
    }
  }

  void assign_spill_indices() {
    struct Taken {
      u32 until;
      u32 spill_index;
      u32 dwords;
      bool operator<(const Taken& other) const { return until > other.until; }
    };
    std::priority_queue<Taken> taken;
    std::array<std::vector<u32>, 2 * ir::kMaxComponents + 1> free_by_size;
    for (Value value{1}; value.id < wave_.size(); ++value.id) {
      if (last_use_[value] == 0) continue;
      // What stands in a stretch is stored while that stretch's loop still reads its own inputs.
      for (; !taken.empty() && taken.top().until <= value.id; taken.pop()) {
        free_by_size[taken.top().dwords].push_back(taken.top().spill_index);
      }
      const u32 dwords = ir::dword_count(wave_[value].type);
      std::vector<u32>& spare = free_by_size[dwords];
      if (spare.empty())
        spare.push_back(std::exchange(plan_.spill_dwords, plan_.spill_dwords + dwords));
      plan_.placements[value.id].spill_index = spare.back();
      taken.push({last_use_[value], spare.back(), dwords});
      spare.pop_back();
    }
  }

  const ir::Function& wave_;
  const ir::Liveness& live_;
  const ir::ValueMap<Uniform>& uniformity_;
  const WaveShape& shape_;
  SlotLoops plan_;
  Candidate open_;
  u32 guest_loops_ = 0;
  /// A host that may cut loops short allows 65,535 trips. Most are left to other loops, if there
  /// are any; an atomic may become one.
  u32 trips_left_ =
      wave_.uses(Op::Loop) || wave_.uses(Op::Atomic) || wave_.uses(Op::ImageAtomic) ? 16384 : 57344;
  /// Where a value's spill index is free again, or zero if it needs none.
  ir::ValueMap<u32> last_use_;
};

}  // namespace

u32 end_of_divergent_region(const ir::Function& wave, const ir::Liveness& live,
                            const ir::ValueMap<Uniform>& uniformity, Value head) {
  const ir::Inst& inst = wave[head];
  if ((inst.op != Op::If && inst.op != Op::Loop) ||
      uniformity[analysis::condition_of(wave, head)] != Uniform::No) {
    return 0;
  }
  u32 end = inst.op == Op::If ? wave[Value{inst.imm}].imm : inst.imm;
  // One that needs the whole wave is the guest's, whose condition is uniform however it looks.
  for (Value inner = head; inner.id < end; ++inner.id) {
    if (live[inner] != 0 && needs_whole_wave(wave[inner])) return 0;
  }
  const auto is_result = [](Op op) {
    return op == Op::Phi || op == Op::Exit || ir::is_constant(op);
  };
  for (++end; end < wave.size() && is_result(wave[Value{end}].op);) ++end;
  return end;
}

bool only_gathers(const ir::Inst& inst) {
  return inst.op == Op::List || inst.op == Op::Compose || inst.op == Op::Image ||
         inst.op == Op::Texture || inst.op == Op::ImageOperands;
}

SlotLoops plan_slot_loops(const ir::Function& wave, const ir::Liveness& live,
                          const ir::ValueMap<Uniform>& uniformity, const WaveShape& shape) {
  if (shape.grouping != ir::Grouping::Workgroup || shape.slots() < 4) return {};
  return SlotLoopPlanner(wave, live, uniformity, shape).run();
}

}  // namespace relane::passes
