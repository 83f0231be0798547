#include "passes/spread_lanes.hpp"

#include <algorithm>

#include "analysis/uniformity.hpp"
#include "ir/access.hpp"
#include "ir/liveness.hpp"

namespace relane::passes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

ir::Header header_on_host(ir::Header header, const WaveShape& shape) {
  if (header.stage == Stage::Compute) {
    header.workgroup_size = {divide_up(header.thread_count(), shape.wave_size) * shape.invocations,
                             1, 1};
    header.wave_size = shape.invocations;
  }
  return header;
}

bool is_scratch_access(const ir::Inst& inst) {
  return (inst.op == Op::Load || inst.op == Op::Store || inst.op == Op::Atomic) &&
         ir::Access::unpack(inst.imm).space == ir::Space::Scratch;
}

class LaneSpreader {
 public:
  LaneSpreader(const ir::Function& wave, const WaveShape& shape)
      : wave_(wave),
        shape_(shape),
        live_(ir::find_live(wave)),
        uniformity_(analysis::find_uniformity(wave, analysis::Among::AllLanes)),
        runs_(wave),
        b_(header_on_host(wave.header, shape), wave.size() * std::min(shape.slots(), 2U)),
        lanes_(b_, shape),
        scratch_stride_(align_up(wave.header.scratch_bytes, 16U)) {
    values_.reserve(size_t{wave.size()} * 2);
    values_.emplace_back();
  }

  ir::Function run() {
    walk(1, wave_.size());
    return b_.finish_pass(wave_);
  }

 private:
  /// Where a value's slots lie in `values_`.
  struct Run {
    u32 first = 0;
    u32 count = 1;
  };
  static constexpr u32 kAllSlots = ~0U;

  Slots slots_of(Value old) {
    if (old && runs_[old].first == 0) define(old, b_.make(wave_[old]));  // a constant, on first use
    return Slots(std::span(values_).subspan(runs_[old].first, runs_[old].count));
  }
  Value in_slot(Value old, u32 slot) { return slots_of(old)[slot]; }

  void define(Value old, Value value) {
    runs_[old] = {static_cast<u32>(values_.size()), 1};
    values_.push_back(value);
  }

  /// Defines `old` by `make(slot)` for the first `count` slots, or for the only one being walked.
  template <typename Make>
  void define_slots(Value old, u32 count, Make make) {
    if (only_slot_ != kAllSlots) {
      const Value value = make(only_slot_);
      if (only_slot_ == 0) {
        runs_[old] = {static_cast<u32>(values_.size()), shape_.slots()};
        values_.resize(values_.size() + shape_.slots());
      }
      values_[runs_[old].first + only_slot_] = value;
      return;
    }
    std::array<Value, 64> made;
    for (u32 slot = 0; slot < count; ++slot) made[slot] = make(slot);
    while (count > 1 && made[count - 1] == made[count - 2]) --count;
    runs_[old] = {static_cast<u32>(values_.size()), count};
    for (u32 slot = 0; slot < count; ++slot) values_.push_back(made[slot]);
  }

  void walk(u32 first, u32 end) {
    for (Value old{first}; old.id < end && !b_.is_full(); ++old.id) {
      const ir::Inst& inst = wave_[old];
      if (live_[old] == 0 || inst.op <= Op::Undef) continue;
      b_.set_offset(wave_.offsets[old.id]);
      u32 count = 1;
      for (const Value arg : inst.args) {
        if (!arg || (inst.op == Op::LoopPhi && arg != inst.args[0])) break;
        count = std::max(count, static_cast<u32>(slots_of(arg).distinct().size()));
      }
      if (!has(inst.op, ir::kControl)) {
        spread_operation(old, inst, count);
      } else if (const u32 after = end_of_divergent_region(old)) {
        for (only_slot_ = 0; only_slot_ < shape_.slots(); ++only_slot_) walk(old.id, after);
        only_slot_ = kAllSlots;
        old.id = after - 1;
      } else {
        spread_control(old, inst, count);
      }
    }
  }

  /// Earlier passes make small regions on a lane's own condition. Each slot gets its own copy of
  /// one.
  u32 end_of_divergent_region(Value head) const {
    const ir::Inst& inst = wave_[head];
    if (only_slot_ != kAllSlots || (inst.op != Op::If && inst.op != Op::Loop) ||
        uniformity_[analysis::condition_of(wave_, head)] != analysis::Uniform::No) {
      return 0;
    }
    u32 end = inst.op == Op::If ? wave_[Value{inst.imm}].imm : inst.imm;
    // One that needs the whole wave is the guest's, whose condition is uniform however it looks.
    for (Value inner = head; inner.id < end; ++inner.id) {
      const Op op = wave_[inner].op;
      if (live_[inner] != 0 && (has(op, ir::kCrossLane) || (op >= Op::Barrier && op <= Op::Fence)))
        return 0;
    }
    const auto is_result = [](Op op) { return op == Op::Phi || op == Op::Exit || op <= Op::Undef; };
    for (++end; end < wave_.size() && is_result(wave_[Value{end}].op);) ++end;
    return end;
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
    for (Value phi{loop.id + 1}; wave_[phi].op == Op::LoopPhi || wave_[phi].op <= Op::Undef;
         ++phi.id) {
      if (wave_[phi].op != Op::LoopPhi || live_[phi] == 0) continue;
      for (u32 slot = 0; slot < runs_[phi].count; ++slot) {
        if (only_slot_ != kAllSlots && slot != only_slot_) continue;
        const Value next = in_slot(wave_[phi].args[1], slot);
        b_.set_next(in_slot(phi, slot), next);
      }
    }
  }

  u32 wave_count() const { return divide_up(wave_.header.thread_count(), shape_.wave_size); }

  Value wave_id() {
    if (shape_.stage != Stage::Compute || wave_count() == 1) return b_.constant(0);
    return b_.op(shape_.invocations == 1 ? Op::LocalIndex : Op::WaveId);
  }

  Value local_index(u32 slot) {
    const Value first = b_.mul(wave_id(), shape_.wave_size);
    return b_.add(first, lanes_.lane(slot));
  }

  Value local_id(u32 axis, u32 slot) {
    const auto& size = wave_.header.workgroup_size;
    Value id = local_index(slot);
    u32 rest = wave_.header.thread_count();
    for (u32 i = 0; i < axis; ++i) {
      id = std::has_single_bit(size[i]) ? b_.shr(id, std::countr_zero(size[i]))
                                        : b_.op(Op::DivU, id, b_.constant(size[i]));
      rest /= size[i];
    }
    if (rest == size[axis] && wave_.header.thread_count() % shape_.wave_size == 0) return id;
    return std::has_single_bit(size[axis]) ? b_.bit_and(id, size[axis] - 1)
                                           : b_.op(Op::RemU, id, b_.constant(size[axis]));
  }

  Value launched(u32 slot) {
    if (shape_.stage != Stage::Compute) return Builder::boolean(slot == 0);
    const u32 threads = wave_.header.thread_count();
    const u32 in_last_wave = threads - (wave_count() - 1) * shape_.wave_size;
    if ((slot + 1) * shape_.width <= in_last_wave) return Builder::kTrue;
    if (wave_count() == 1 && slot * shape_.width >= threads) return Builder::kFalse;
    return b_.below(local_index(slot), threads);
  }

  /// For the operations whose result the whole wave shares; none for any other.
  Value wave_result(const ir::Inst& inst) {
    const auto is_uniform = [&](Value old) { return uniformity_[old] != analysis::Uniform::No; };
    const auto [x, y, unused1, unused2] = inst.args;
    switch (inst.op) {
      case Op::WaveId: return wave_id();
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

  Value lane_result(const ir::Inst& inst, u32 slot) {
    const auto [x, y, unused1, unused2] = inst.args;
    switch (inst.op) {
      case Op::LocalId: return local_id(inst.imm, slot);
      case Op::LocalIndex: return local_index(slot);
      case Op::LaneId: return lanes_.lane(slot);
      case Op::Launched: return launched(slot);
      case Op::LaneBit: return lanes_.lane_bit(in_slot(x, slot), in_slot(y, slot), slot);
      case Op::Shuffle: return lanes_.shuffle(slots_of(x), in_slot(y, slot));
      case Op::QuadAny: return lanes_.any_in_quad(slots_of(x), slot);
      default: return lanes_.move_in_quad(inst.op, inst.imm, slots_of(x), slot);
    }
  }

  Value copy_for_slot(ir::Inst inst, u32 slot) {
    for (Value& arg : inst.args) {
      if (!arg) break;
      arg = in_slot(arg, slot);
    }
    if (has(inst.op, ir::kPredicated) && has(inst.op, ir::kEffect)) {
      // Only the first slot of a vertex or a quad has outputs.
      if (slot != 0 && ir::group_of(inst.op) == ir::Group::Stage) return {};
      inst.args[0] = b_.bit_and(inst.args[0], lanes_.is_used());
    }
    if (is_scratch_access(inst) && inst.args[0] != Builder::kFalse) {
      inst.args[1] = b_.add(inst.args[1], slot * scratch_stride_);
      b_.header().scratch_bytes = std::max(b_.header().scratch_bytes, (slot + 1) * scratch_stride_);
    }
    return b_.make(inst);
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
    if (!has(inst.op, ir::kPure) && (has(inst.op, ir::kVarying) || is_scratch_access(inst))) {
      count = shape_.slots();
    }
    define_slots(old, count, [&](u32 slot) { return copy_for_slot(inst, slot); });
  }

  const ir::Function& wave_;
  WaveShape shape_;
  ir::Liveness live_;
  ir::ValueMap<analysis::Uniform> uniformity_;
  ir::ValueMap<Run> runs_;
  std::vector<Value> values_;
  Builder b_;
  HostLanes lanes_;
  u32 scratch_stride_;
  u32 only_slot_ = kAllSlots;
};

}  // namespace

ir::Function spread_lanes(const ir::Function& wave, const WaveShape& shape) {
  return LaneSpreader(wave, shape).run();
}

}  // namespace relane::passes
