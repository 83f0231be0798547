// LDS and GDS. The IR's spaces check their own sizes; the window that M0 gives is checked here.
#include <algorithm>
#include <bit>

#include "ir/access.hpp"
#include "ir/guest_atomics.hpp"
#include "ir/memory.hpp"
#include "ir/proviso.hpp"
#include "isa/hardware_registers.hpp"
#include "lift/families.hpp"
#include "lift/memory/memory.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;

class ShareLifter {
 public:
  ShareLifter(Context& context, const isa::Instruction& instruction)
      : context_(context),
        b_(context.b),
        instruction_(instruction),
        info_(instruction.info()),
        bytes_(info_.bytes != 0 ? info_.bytes : 4),
        lanes_(context.exec()) {
    if (instruction.gds) {
      base_ = b_.shr(m0(), 16);
      limit_ = b_.bit_and(m0(), 0xffff);
    } else if (instruction.traits().m0_limits_lds && info_.family != isa::Family::CrossLane) {
      constexpr u32 kLimitBits = 0x1ffff;
      const u32 size = context.launch.lds_bytes != 0 ? context.launch.lds_bytes : isa::kMaxLdsBytes;
      if ((b_.function().constant(m0()).value_or(0) & kLimitBits) >= size) return;
      limit_ = b_.bit_and(m0(), kLimitBits);
      if (b_.function().constant(limit_) >= size) limit_ = {};
    }
  }

  void lift() {
    switch (info_.family) {
      case isa::Family::Load: return lift_load();
      case isa::Family::Store: return lift_store();
      case isa::Family::Atomic: return lift_atomic();
      default: return lift_counter();
    }
  }

 private:
  Value m0() { return context_.scalar(isa::kM0); }
  u32 immediate() const { return static_cast<u32>(instruction_.immediate); }
  u32 dwords() const { return divide_up(bytes_, 4U); }
  /// A store of a pair with equal offsets writes only its first value.
  u32 written_values() const {
    return info_.has(isa::kPair) && instruction_.offset0() != instruction_.offset1() ? 2 : 1;
  }

  u32 rounding() const {
    const bool rounds = info_.family == isa::Family::Atomic ||
                        isa::traits_of(context_.launch.arch).aligns_data_share;
    return rounds ? std::bit_ceil(bytes_) : 1;
  }
  /// A plain access can do that itself, which keeps the address easy to analyse.
  bool rounds_late() const {
    return !limit_ && (info_.family == isa::Family::Load || info_.family == isa::Family::Store);
  }

  /// Of the first or second access.
  Value address(u32 which) {
    return b_.bit_and(unrounded_address(which), rounds_late() ? ~0U : 0 - rounding());
  }

  Value unrounded_address(u32 which) {
    if (info_.has(isa::kAddTid)) {
      const Value own = b_.add(b_.shl(b_.op(Op::LaneId), 2), immediate());
      return instruction_.gds ? own : b_.add(own, b_.bit_and(m0(), 0xffff));
    }
    const Value base = context_.read(instruction_, instruction_.address());
    if (info_.has(isa::kSrc2)) {
      if (!test_bit(immediate(), 15)) {
        return b_.add(base, which * 4 * static_cast<u32>(sign_extend(immediate(), 15)));
      }
      const Value first = b_.bit_and(base, 0x1ffff);
      return which == 0 ? first : b_.add(first, b_.shl(b_.sar(base, 17), 2));
    }
    if (!info_.has(isa::kPair)) return b_.add(base, immediate());
    const u32 stride = info_.has(isa::kStride64) ? bytes_ * 64 : bytes_;
    return b_.add(base, stride * (which == 0 ? instruction_.offset0() : instruction_.offset1()));
  }

  /// One access of `bytes` for each component, at `offset` past an address in the window.
  Value access(ir::Inst inst, ir::AtomicOp atomic, u32 bytes, Value address, u32 offset = 0) {
    Value inside = ir::Builder::kTrue;
    if (limit_) {
      const Value end = b_.add(address, offset + bytes);
      inside = b_.bit_and(b_.below(address, limit_), b_.op(Op::LeU, end, limit_));
    }
    inst.imm =
        ir::Access{.space = instruction_.gds ? ir::Space::Gds : ir::Space::Shared,
                   .bytes_log2 = static_cast<u8>(std::countr_zero(bytes)),
                   .coherent = instruction_.gds,
                   .atomic = atomic,
                   .align_log2 = static_cast<u8>(rounds_late() ? std::countr_zero(rounding()) : 0)}
            .pack();
    inst.args[0] = b_.bit_and(lanes_, inside);
    inst.args[1] = b_.add(base_ ? b_.add(base_, address) : address, offset);
    const Value result = b_.make(inst);
    if (!limit_ || inst.type == ir::kVoid) return result;
    return b_.select(inside, result, inst.type == ir::kB64 ? b_.constant64(0) : b_.constant(0));
  }

  /// With a limit, each dword is checked by itself.
  void load(Value address, std::span<Value> out) {
    const u32 step = limit_ ? 1 : dwords();
    for (u32 first = 0; first < dwords(); first += step) {
      const Value loaded = access({.op = Op::Load, .type = ir::vector_of(ir::kB32, step)}, {},
                                  std::min(bytes_, 4U), address, 4 * first);
      for (u32 i = 0; i < step; ++i) out[first + i] = b_.component(loaded, i);
    }
  }

  void lift_load() {
    std::array<Value, 4> values{};
    const u32 count = info_.has(isa::kPair) ? 2 : 1;
    for (u32 i = 0; i < count; ++i)
      load(address(i), std::span(values).subspan(size_t{i} * dwords()));
    if (info_.has(isa::kSigned)) values[0] = b_.signed_field(values[0], 0, 8 * bytes_);
    if (info_.has(isa::kD16)) {
      const Value first = b_.constant(info_.has(isa::kHigh) ? 16 : 0);
      values[0] = b_.op(Op::Insert, context_.vector(instruction_.dst.index), values[0], first,
                        b_.constant(16));
    }
    for (u32 i = 0; i < count * dwords(); ++i) context_.write(instruction_.dst, values[i], i);
  }

  void lift_store() {
    const u32 step = limit_ ? 1 : dwords();
    for (u32 which = 0; which < written_values(); ++which) {
      const isa::Operand& data = which == 0 ? instruction_.data() : instruction_.data2();
      std::array<Value, 4> values{};
      for (u32 i = 0; i < dwords(); ++i) values[i] = context_.read(instruction_, data, i);
      if (info_.has(isa::kHigh)) values[0] = b_.shr(values[0], 16);
      for (u32 first = 0; first < dwords(); first += step) {
        const Value part = b_.compose(std::span(values).subspan(first, step));
        access({.op = Op::Store, .args = {{{}, {}, part}}}, {}, std::min(bytes_, 4U),
               address(which), 4 * first);
      }
    }
  }

  Value atomic(ir::AtomicOp op, Value at, Value data, Value other = {}) {
    const ir::Type type = b_.type_of(data);
    return access({.op = Op::Atomic, .type = type, .args = {{{}, {}, data, other}}}, op,
                  type == ir::kB64 ? 8 : 4, at);
  }

  Value operand_value(const isa::Operand& operand) {
    if (!operand.present()) return {};
    return bytes_ == 8 ? context_.read64(instruction_, operand)
                       : context_.read(instruction_, operand);
  }

  Value load_value(Value at) {
    std::array<Value, 2> halves{};
    load(at, halves);
    return bytes_ == 8 ? b_.pack(halves[0], halves[1]) : halves[0];
  }

  /// Each dword is swapped if its top bit is set, and is stored with that bit clear.
  Value swap_where_flagged(Value at, Value data) {
    std::array<Value, 2> old{};
    for (u32 i = 0; i < 2; ++i) {
      const Value dword = i == 0 ? b_.low(data) : b_.high(data);
      const Value replaced = b_.sar(dword, 31);
      const Value stored = b_.bit_and(b_.bit_and(dword, replaced), 0x7fffffff);
      old[i] = atomic(ir::AtomicOp::MaskOr, b_.add(at, 4 * i), replaced, stored);
    }
    return b_.pack(old[0], old[1]);
  }

  void lift_atomic() {
    const ir::AtomicOp op = ir::atomic_of(info_.atomic);
    const Value at = address(0);
    Value data =
        info_.has(isa::kSrc2) ? load_value(address(1)) : operand_value(instruction_.data());
    data = under_launch_mode(context_, instruction_, data);
    Value other = operand_value(instruction_.data2());
    std::array<Value, 2> old{};
    if (info_.atomic == isa::AtomicOp::ConditionalSwap) {
      old[0] = swap_where_flagged(at, data);
    } else if (info_.has(isa::kPair)) {
      old[0] = atomic(op, at, data);
      old[1] = atomic(op, address(1), other);
    } else {
      if (op == ir::AtomicOp::CompareSwap || op == ir::AtomicOp::FCompareSwap)
        std::swap(data, other);
      old[0] = atomic(op, at, data, other);
    }
    for (u32 i = 0; i < instruction_.dst.size; ++i) {
      const Value value = old[i / dwords()];
      context_.write(instruction_.dst,
                     bytes_ == 4  ? value
                     : i % 2 == 0 ? b_.low(value)
                                  : b_.high(value),
                     i);
    }
  }

  /// ds_append and ds_consume: the first active lane counts for all.
  void lift_counter() {
    const Value exec = lanes_;
    const Value count = count_lanes(context_, exec);
    const Value lane = b_.op(Op::LaneId);
    lanes_ = b_.bit_and(exec, b_.eq(lane, b_.op(Op::ReadFirst, exec, lane)));
    const bool appends = instruction_.opcode == isa::Opcode::ds_append;
    const Value old = atomic(appends ? ir::AtomicOp::Add : ir::AtomicOp::Sub,
                             b_.constant(immediate() & ~3U), count);
    context_.write(instruction_.dst, b_.op(Op::ReadFirst, exec, old));
  }

  Context& context_;
  ir::Builder& b_;
  const isa::Instruction& instruction_;
  const isa::OpcodeInfo& info_;
  u32 bytes_;
  Value lanes_;
  /// The window; none where it is the whole space.
  Value base_;
  Value limit_;
};

}  // namespace

void lift_data_share(Context& context, const isa::Instruction& instruction) {
  ShareLifter(context, instruction).lift();
}

Value count_lanes(Context& context, Value mask) {
  ir::Builder& b = context.b;
  Value count = b.constant(0);
  for (u32 half = 0; half < context.registers.mask_size(); ++half) {
    count = b.add(count, b.op(Op::BitCount, b.op_imm(Op::Ballot, half, mask)));
  }
  return count;
}

// The order comes from elsewhere: gather_barriers for a workgroup's waves, and settle_provisos for
// the workgroups.
void lift_ordered_count(Context& context, const isa::Instruction& instruction) {
  using Operation = isa::OrderedCount::Operation;
  ir::Builder& b = context.b;
  const isa::OrderedCount count(instruction);
  if (count.operation > Operation::Swap) {
    return context.refuse("an ordered count has no such operation", ErrorKind::InvalidInput);
  }
  const Value exec = context.exec();
  const Value lane = b.op(Op::LaneId);
  const Value rank = b.sub(lane, b.op(Op::ReadFirst, exec, lane));
  const Value base = b.add(b.bit_and(b.shr(context.scalar(isa::kM0), 16), ~3U), count.offset);
  const Value address = count.counters == 1 ? base : b.add(base, b.shl(rank, 2));
  const ir::Access access{
      .space = ir::Space::Gds,
      .coherent = true,
      .atomic = count.operation == Operation::Add ? ir::AtomicOp::Add : ir::AtomicOp::Swap};
  const Value counts = b.bit_and(exec, b.below(rank, count.counters));
  const Value data = context.read(instruction, instruction.src[0]);
  const Value old = ir::atomic(b, access, counts,
                               ir::with_proviso(b, Approximation::UnorderedGroups, address), data);
  const Value first = b.op(Op::ReadFirst, exec, old);
  context.write(instruction.dst, count.counters == 1 ? first : b.select(counts, old, first));
}

Value read_lds_directly(Context& context) {
  ir::Builder& b = context.b;
  const Value m0 = context.scalar(isa::kM0);
  const Value dword = ir::load(b, ir::Access{.space = ir::Space::Shared, .align_log2 = 2}, ir::kB32,
                               ir::Builder::kTrue, b.bit_and(m0, 0xfffc));
  // Bits 16 and 17 give the size, and bit 18 the sign.
  const Value width =
      b.op(Op::Shl, b.constant(8), b.op(Op::MinU, b.field(m0, 16, 2), b.constant(2)));
  const Value zero = b.constant(0);
  const Value is_signed = b.ne(b.field(m0, 18, 1), 0);
  const Value extended = b.op(Op::ExtractS, dword, zero, width);
  return b.select(is_signed, extended, b.op(Op::ExtractU, dword, zero, width));
}

}  // namespace relane::lift
