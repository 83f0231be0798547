#include "passes/lanes/spread_lanes.hpp"
#include "passes/lanes/separate_lanes.hpp"

#include <algorithm>
#include <optional>

#include "analysis/thread_values.hpp"
#include "analysis/uniformity.hpp"
#include "ir/access.hpp"
#include "ir/liveness.hpp"
#include "ir/private_array.hpp"
#include "ir/routine.hpp"
#include "passes/lanes/slot_loops.hpp"
#include "passes/lanes/spill_array.hpp"
#include "passes/lanes/thread_ids.hpp"

namespace relane::passes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

ir::Header header_on_host(ir::Header header, const WaveShape& shape) {
  header.form = ir::Form::Host;
  if (header.grouping == ir::Grouping::Workgroup) {
    header.workgroup_size = {divide_up(header.thread_count(), shape.wave_size) * shape.invocations,
                             1, 1};
    header.wave_size = shape.invocations;
  }
  return header;
}

bool is_scratch_access(const ir::Inst& inst) {
  return has(inst.op, ir::kAccess) && ir::Access::unpack(inst.imm).space == ir::Space::Scratch;
}

bool is_vgpr_access(const ir::Inst& inst) {
  return ir::is_array_access(inst, ir::PrivateArray::Kind::Vgprs);
}

bool is_result_of_region(Op op) { return op == Op::Phi || op == Op::LoopPhi || op == Op::Exit; }

class LaneSpreader {
 public:
  LaneSpreader(const ir::Function& wave, const WaveShape& shape)
      : wave_(wave),
        shape_(shape),
        live_(ir::find_live(wave)),
        uniformity_(analysis::find_uniformity(wave, analysis::Among::AllLanes)),
        loops_(plan_slot_loops(wave, live_, uniformity_, shape)),
        runs_(wave),
        b_(header_on_host(wave.header, shape),
           wave.size() * std::min(shape.slots(), 2U) + wave.size() / 4),
        lanes_(b_, shape),
        ids_(b_, wave.header, shape),
        scratch_stride_(align_up(wave.header.scratch_bytes, 16U)) {
    values_.reserve(size_t{wave.size()} * 2);
    values_.push_back({});
    runs_[Value{}].unsettled = 0;
    if (!loops_.stretches.empty()) spills_.emplace(b_, loops_.spill_dwords, shape.slots());
  }

  ir::Function run() {
    // The guest's loops may count on a wave having a pixel, and a host may run a quad without one.
    const bool skips_empty = wave_.uses(Op::IsHelper) && wave_.uses(Op::Loop);
    if (skips_empty) b_.begin_if(any_in_quad(b_, b_.bit_not(b_.op(Op::IsHelper))));
    u32 next = 1;
    for (u32 loop = 1; loop <= loops_.stretches.size(); ++loop) {
      const SlotLoops::Stretch stretch = loops_.stretches[loop - 1];
      walk(next, stretch.first);
      if (b_.is_full()) break;
      write_loop(stretch, loop);
      next = stretch.end;
    }
    walk(next, wave_.size());
    if (skips_empty) b_.end_if();
    return b_.finish_pass(wave_);
  }

 private:
  static constexpr u16 kFoldedLevels = 3;

  /// Where a value's slots lie in `values_`.
  struct Run {
    u32 first = 0;
    u16 count = 1;
    /// How many levels of its users may have something new to fold, as in a Rewriter.
    u16 unsettled = kFoldedLevels;
  };
  static constexpr u32 kAllSlots = ~0U;
  /// In a loop over slots, or a routine: the one in `slot_variable_`.
  static constexpr u32 kAnySlot = ~1U;

  Slots slots_of(Value old) {
    const Run run = run_of(old);
    return Slots(std::span(values_).subspan(run.first, run.count));
  }
  [[gnu::always_inline]] Run run_of(Value old) {
    if (runs_[old].first == 0 && old) define_constant(old);
    return runs_[old];
  }
  [[gnu::noinline]] void define_constant(Value old) {
    define(old, b_.make(wave_[old]));
    runs_[old].unsettled = 0;
  }
  Value in_slot(Value old, u32 slot) {
    if (slot != kAnySlot) return slots_of(old)[slot];
    return in_any_slot_[old.id] ? in_any_slot_[old.id] : slots_of(old)[0];
  }

  void define(Value old, Value value) {
    runs_[old] = {static_cast<u32>(values_.size()), 1};
    values_.push_back(value);
  }

  /// Defines `old` by `make(slot)` for the first `count` slots, or for the only one being walked.
  template <typename Make>
  void define_slots(Value old, u32 count, Make make) {
    if (only_slot_ != kAllSlots) {
      const Value value = make(only_slot_);
      if (only_slot_ == kAnySlot) {
        in_any_slot_[old.id] = value;
        return;
      }
      if (only_slot_ == 0) {
        runs_[old] = {static_cast<u32>(values_.size()), static_cast<u16>(shape_.slots())};
        values_.resize(values_.size() + shape_.slots());
      }
      values_[runs_[old].first + only_slot_] = value;
      return;
    }
    std::array<Value, 64> made;
    for (u32 slot = 0; slot < count; ++slot) made[slot] = make(slot);
    while (count > 1 && made[count - 1] == made[count - 2]) --count;
    runs_[old] = {static_cast<u32>(values_.size()), static_cast<u16>(count), 0};
    for (u32 slot = 0; slot < count; ++slot) {
      values_.push_back(made[slot]);
      if (has(b_[made[slot]].op, ir::kPure)) runs_[old].unsettled = kFoldedLevels;
    }
  }

  /// What `spread` comes to for arithmetic, when all slots are walked and none is spilled.
  void copy_to_slots(Value old, const ir::Inst& source) {
    b_.set_offset(wave_.offsets[old.id]);
    ir::Inst inst = source;
    u32 count = 1;
    u32 unsettled = 0;
    for (Value& arg : inst.args) {
      if (!arg) break;
      const Run of = run_of(arg);
      count = std::max<u32>(count, of.count);
      unsettled = std::max<u32>(unsettled, of.unsettled);
      arg = values_[of.first];
    }
    Run run{static_cast<u32>(values_.size()), static_cast<u16>(count),
            static_cast<u16>(unsettled == 0 ? 0 : unsettled - 1)};
    for (u32 slot = 0; slot < count; ++slot) {
      for (u32 i = 0; slot > 0 && i < inst.args.size() && source.args[i]; ++i) {
        const Run of = runs_[source.args[i]];
        if (slot < of.count) inst.args[i] = values_[of.first + slot];
      }
      const u32 fresh = b_.function().size();
      const Value value = values_.push_back(unsettled != 0 ? b_.make(inst) : b_.make_folded(inst));
      if (value.id != fresh || b_[value].op != inst.op) run.unsettled = kFoldedLevels;
    }
    while (run.count > 1 &&
           values_[run.first + run.count - 1] == values_[run.first + run.count - 2])
      --run.count;
    runs_[old] = run;
  }

  bool is_live(Value old) const { return live_[old] != 0 && !ir::is_constant(wave_[old].op); }

  void walk(u32 first, u32 end) {
    for (Value old{first}; old.id < end && !b_.is_full(); ++old.id) {
      if (!is_live(old)) continue;
      const ir::Inst& inst = wave_[old];
      if (only_slot_ == kAllSlots && !spills_ &&
          (ir::group_of(inst.op) == ir::Group::Arithmetic || has(inst.op, ir::kRegroups))) {
        copy_to_slots(old, inst);
        continue;
      }
      if (only_slot_ == kAllSlots && has(wave_[old].op, ir::kControl)) {
        if (const u32 after = spread_whole_region(old)) {
          old.id = after - 1;
          continue;
        }
      }
      spread(old);
    }
  }

  void spread(Value old) {
    const ir::Inst& inst = wave_[old];
    if (spills_ && only_slot_ == kAllSlots && !is_result_of_region(inst.op))
      spill_values_before(old);
    b_.set_offset(wave_.offsets[old.id]);
    u32 count = 1;
    for (const Value arg : inst.args) {
      if (!arg || only_slot_ == kAnySlot || (inst.op == Op::LoopPhi && arg != inst.args[0])) break;
      count = std::max(count, static_cast<u32>(slots_of(arg).distinct().size()));
    }
    has(inst.op, ir::kControl) ? spread_control(old, inst, count)
                               : spread_operation(old, inst, count);
  }

  /// A routine is copied once, and a region on a lane's own condition for each slot. Returns the
  /// instruction after it, or zero if `head` opens neither.
  u32 spread_whole_region(Value head) {
    if (ir::is_routine(wave_, head)) {
      const Value called = in_slot(wave_[head].args[0], 0);
      b_.begin_if(called);
      enter_any_slot(b_.make(
          {.op = Op::Parameter, .type = ir::kB32, .imm = ir::kSlotParameter, .args = {called}}));
      in_routine_ = true;
      walk(head.id + 1, wave_[head].imm);
      in_routine_ = false;
      only_slot_ = kAllSlots;
      b_.end_if();
      routines_use_scratch_ = uses_scratch_;
      return wave_[Value{wave_[head].imm}].imm + 1;
    }
    const u32 after = end_of_divergent_region(wave_, live_, uniformity_, head);
    if (after == 0) return 0;
    if (spills_) spill_values_before(head);
    for (only_slot_ = 0; only_slot_ < shape_.slots(); ++only_slot_) walk(head.id, after);
    only_slot_ = kAllSlots;
    return after;
  }

  void enter_any_slot(Value slot) {
    if (in_any_slot_.empty()) in_any_slot_.resize(wave_.size());
    only_slot_ = kAnySlot;
    slot_variable_ = slot;
  }

  Value slot_number(u32 slot) { return slot == kAnySlot ? slot_variable_ : b_.constant(slot); }
  /// How many slots there are up to this one.
  u32 slots_through(u32 slot) const { return slot == kAnySlot ? shape_.slots() : slot + 1; }

  const SlotLoops::Placement& placement(Value old) const { return loops_.placements[old.id]; }
  /// Such a value need not be spilled.
  bool is_same_in_all_slots(Value old) {
    return uniformity_[old] != analysis::Uniform::No ||
           (placement(old).loop == 0 && slots_of(old).distinct().size() == 1);
  }

  void spill_values_before(Value end) {
    for (; next_to_spill_.id < end.id; ++next_to_spill_.id) {
      const Value old = next_to_spill_;
      if (!placement(old).is_spilled() || placement(old).loop != 0 || is_same_in_all_slots(old)) {
        continue;
      }
      for (u32 slot = 0; slot < shape_.slots(); ++slot) {
        spills_->store(placement(old).spill_index, b_.constant(slot), in_slot(old, slot));
      }
    }
  }

  void fetch_for_loop(Value old, u32 loop) {
    if (ir::is_constant(wave_[old].op) || placement(old).loop == loop ||
        is_same_in_all_slots(old)) {
      return;
    }
    if (only_gathers(wave_[old])) {
      for (const Value arg : wave_[old].args) fetch_for_loop(arg, loop);
      in_any_slot_[old.id] = copy_for_slot(wave_[old], kAnySlot);
    } else if (!in_any_slot_[old.id] || !b_.in_scope(in_any_slot_[old.id])) {
      in_any_slot_[old.id] =
          spills_->load(placement(old).spill_index, slot_variable_, wave_[old].type);
    }
  }

  void write_loop(SlotLoops::Stretch stretch, u32 loop) {
    SmallVector<Value> members;
    for (Value old{stretch.first}; old.id < stretch.end; ++old.id) {
      if (!is_live(old)) continue;
      placement(old).loop == loop ? void(members.push_back(old)) : spread(old);
    }
    spill_values_before(Value{stretch.end});

    b_.begin_loop();
    enter_any_slot(b_.loop_phi(b_.constant(0)));
    for (const Value old : members) {
      for (const Value arg : wave_[old].args) fetch_for_loop(arg, loop);
    }
    for (const Value old : members) spread(old);
    for (const Value old : members) {
      if (!placement(old).is_spilled()) continue;
      spills_->store(placement(old).spill_index, slot_variable_, in_slot(old, kAnySlot));
    }
    const Value next = b_.add(slot_variable_, 1);
    b_.set_next(slot_variable_, next);
    b_.end_loop(b_.below(next, shape_.slots()));
    only_slot_ = kAllSlots;

    for (const Value old : members) {
      if (placement(old).is_reloaded) reload(old);
    }
  }

  void reload(Value old) {
    if (only_gathers(wave_[old])) return spread(old);
    define_slots(old, shape_.slots(), [&](u32 slot) {
      return spills_->load(placement(old).spill_index, b_.constant(slot), wave_[old].type);
    });
  }

  void spread_control(Value old, const ir::Inst& inst, u32 count) {
    const u32 own_slot = only_slot_ == kAllSlots ? 0 : only_slot_;
    switch (inst.op) {
      case Op::If: b_.begin_if(in_slot(inst.args[0], own_slot)); break;
      case Op::Else: b_.begin_else(); break;
      case Op::EndIf: b_.end_if(); break;
      case Op::Phi:
        return define_slots(old, count, [&](u32 slot) {
          return b_.phi(in_slot(inst.args[0], slot), in_slot(inst.args[1], slot));
        });
      case Op::Loop: b_.begin_loop(); break;
      case Op::LoopPhi:
        return define_slots(old, uniformity_[old] == analysis::Uniform::No ? shape_.slots() : 1,
                            [&](u32 slot) { return b_.loop_phi(in_slot(inst.args[0], slot)); });
      case Op::EndLoop:
        close_loop_phis(Value{inst.imm});
        return b_.end_loop(in_slot(inst.args[0], own_slot));
      default:
        define_slots(old, count, [&](u32 slot) { return b_.exit(in_slot(inst.args[0], slot)); });
    }
  }

  void close_loop_phis(Value loop) {
    for (Value phi{loop.id + 1}; wave_[phi].op == Op::LoopPhi || ir::is_constant(wave_[phi].op);
         ++phi.id) {
      if (wave_[phi].op != Op::LoopPhi || live_[phi] == 0) continue;
      for (u32 i = 0; i < (only_slot_ == kAllSlots ? runs_[phi].count : 1); ++i) {
        const u32 slot = only_slot_ == kAllSlots ? i : only_slot_;
        const Value next = in_slot(wave_[phi].args[1], slot);
        b_.set_next(in_slot(phi, slot), next);
      }
    }
  }

  /// For the operations whose result the whole wave shares; none for any other.
  Value wave_result(const ir::Inst& inst) {
    const auto is_uniform = [&](Value old) { return uniformity_[old] != analysis::Uniform::No; };
    const auto [x, y, unused1, unused2] = inst.args;
    switch (inst.op) {
      case Op::WaveId: return ids_.wave_id();
      case Op::Any: return is_uniform(x) ? in_slot(x, 0) : lanes_.any(slots_of(x));
      case Op::Ballot: return lanes_.ballot(slots_of(x), inst.imm);
      case Op::ReadLane:
        return is_uniform(x) ? in_slot(x, 0) : lanes_.read_lane(slots_of(x), in_slot(y, 0));
      case Op::ReadFirst:
        return is_uniform(y) ? in_slot(y, 0)
                             : lanes_.read_lane(slots_of(y), lanes_.first_lane(slots_of(x)));
      case Op::Reduce: return lanes_.reduce(static_cast<Op>(inst.imm), slots_of(x));
      case Op::Clock: {
        const Value clock = b_.make(inst);
        const std::array halves{b_.low(clock), b_.high(clock)};
        const Value zero = b_.constant(0);
        const Value low = lanes_.read_lane(Slots(std::span(halves).first(1)), zero);
        return b_.pack(low, lanes_.read_lane(Slots(std::span(halves).last(1)), zero));
      }
      default: return {};
    }
  }

  Value lane_of(u32 slot) {
    return slot == kAnySlot ? lanes_.lane(slot_variable_) : lanes_.lane(slot);
  }

  Value launched(u32 slot) {
    if (shape_.grouping != ir::Grouping::Workgroup) return Builder::boolean(slot == 0);
    const u32 first = slot == kAnySlot ? 0 : slot * shape_.width;
    const auto known = ids_.are_launched(first, slots_through(slot) * shape_.width);
    return known ? Builder::boolean(*known) : ids_.is_launched(lane_of(slot));
  }

  Value shuffle(Value source, Value lane, u32 slot) {
    if (slot != kAnySlot || shape_.width > 1) return lanes_.shuffle(slots_of(source), lane);
    if (is_same_in_all_slots(source)) return in_slot(source, 0);
    return spills_->load(placement(source).spill_index, b_.bit_and(lane, shape_.slots() - 1),
                         ir::kB32);
  }

  /// The d for which `source` is `lane ^ d` in every lane, as in a butterfly.
  std::optional<u32> distance_of_swap(Value source) {
    if (shape_.grouping != ir::Grouping::Workgroup) return std::nullopt;
    if (!by_lane_) by_lane_.emplace(wave_, analysis::ThreadValues::Scope::Wave);
    const analysis::ThreadValues::Block* const sources = by_lane_->of(source);
    if (sources == nullptr) return std::nullopt;
    const u32 distance = (*sources)[0];
    for (u32 lane = 0; lane < shape_.wave_size; ++lane) {
      if ((*sources)[lane] != (lane ^ distance)) return std::nullopt;
    }
    return distance % shape_.wave_size;
  }

  Value lane_result(const ir::Inst& inst, u32 slot) {
    const auto [x, y, unused1, unused2] = inst.args;
    switch (inst.op) {
      case Op::LocalId: return ids_.local_id(inst.imm, lane_of(slot));
      case Op::LocalIndex: return ids_.local_index(lane_of(slot));
      case Op::LaneId: return lane_of(slot);
      case Op::Launched: return launched(slot);
      case Op::LaneBit:
        if (slot != kAnySlot) return lanes_.lane_bit(in_slot(x, slot), in_slot(y, slot), slot);
        return lanes_.lane_bit(in_slot(x, slot), in_slot(y, slot), slot_variable_);
      case Op::Shuffle:
        if (const auto distance = slot != kAnySlot ? distance_of_swap(y) : std::nullopt)
          return lanes_.swap_lanes(slots_of(x), *distance, slot);
        return shuffle(x, in_slot(y, slot), slot);
      case Op::QuadAny: return lanes_.any_in_quad(slots_of(x), slot);
      default: return lanes_.move_in_quad(inst.op, inst.imm, slots_of(x), slot);
    }
  }

  Value copy_for_slot(ir::Inst inst, u32 slot) {
    for (Value& arg : inst.args) {
      if (!arg) break;
      arg = in_slot(arg, slot);
    }
    if (!has(inst.op, ir::kPredicated) || inst.args[0] == Builder::kFalse) return b_.make(inst);
    if (has(inst.op, ir::kEffect) && inst.op != Op::ArrayStore) {
      // Only the first slot of a vertex or a quad has outputs.
      if (slot != 0 && ir::group_of(inst.op) == ir::Group::Stage &&
          shape_.grouping != ir::Grouping::Workgroup)
        return {};
      // An idle invocation calls no routine that has an effect.
      if (!in_routine_) inst.args[0] = b_.bit_and(inst.args[0], lanes_.is_used());
    }
    if (is_scratch_access(inst)) {
      inst.args[1] = b_.add(inst.args[1], b_.mul(slot_number(slot), scratch_stride_));
      uses_scratch_ = true;
      if (slot != kAnySlot || spills_) reserve_scratch(slot);
    } else if (inst.op == Op::CallEffect && routines_use_scratch_) {
      inst.args[2] = slot_number(slot);
      reserve_scratch(slot);
    } else if (is_vgpr_access(inst)) {
      auto array = ir::PrivateArray::unpack(inst.imm);
      inst.args[1] = b_.add(inst.args[1], b_.mul(slot_number(slot), array.dwords));
      array.dwords *= slots_through(slot);
      inst.imm = array.pack();
    }
    return b_.make(inst);
  }

  void reserve_scratch(u32 slot) {
    u32& bytes = b_.header().scratch_bytes;
    bytes = std::max(bytes, slots_through(slot) * scratch_stride_);
  }

  void spread_operation(Value old, const ir::Inst& inst, u32 count) {
    if (inst.op == Op::Scan) {
      Value so_far;
      return define_slots(old, shape_.slots(), [&](u32 slot) {
        return so_far = lanes_.scan(static_cast<Op>(inst.imm), in_slot(inst.args[0], slot), so_far);
      });
    }
    if (ir::group_of(inst.op) == ir::Group::Core) {
      if (has(inst.op, ir::kVarying)) {
        return define_slots(old, shape_.slots(), [&](u32 slot) { return lane_result(inst, slot); });
      }
      if (inst.op == Op::WaveBarrier && shape_.invocations == 1) return;
      if (const Value result = wave_result(inst)) return define(old, result);
    }
    // Two lanes with equal operands still make two atomics, and have a private memory each.
    if (!has(inst.op, ir::kPure) &&
        (has(inst.op, ir::kVarying) || is_scratch_access(inst) || is_vgpr_access(inst))) {
      count = shape_.slots();
    }
    define_slots(old, count, [&](u32 slot) { return copy_for_slot(inst, slot); });
  }

  const ir::Function& wave_;
  WaveShape shape_;
  ir::Liveness live_;
  ir::ValueMap<analysis::Uniform> uniformity_;
  SlotLoops loops_;
  ir::ValueMap<Run> runs_;
  SmallVector<Value> values_;
  Builder b_;
  HostLanes lanes_;
  ThreadIds ids_;
  std::optional<analysis::ThreadValues> by_lane_;
  u32 scratch_stride_;
  bool uses_scratch_ = false;
  bool routines_use_scratch_ = false;
  bool in_routine_ = false;
  u32 only_slot_ = kAllSlots;

  Value slot_variable_;
  std::vector<Value> in_any_slot_;
  std::optional<SpillArray> spills_;
  Value next_to_spill_{1};
};

}  // namespace

ir::Function spread_lanes(const ir::Function& wave, const WaveShape& shape) {
  return LaneSpreader(wave, shape).run();
}

}  // namespace relane::passes
