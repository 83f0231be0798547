#include "ir/known_bits/alignment.hpp"

#include <cstring>
#include <utility>

namespace relane::ir {
namespace {

/// What both have in common.
Alignment either_alignment(Alignment a, Alignment b) {
  const u32 agreeing = std::countr_zero(static_cast<u32>(a.offset ^ b.offset));
  return Alignment::of(a.offset, std::min<u32>({a.bits, b.bits, agreeing}));
}

/// Guesses that a loop keeps what holds on entry, and sweeps again until the guesses stand.
class AlignmentSweep {
 public:
  /// `wanted` is in order.
  AlignmentSweep(const Function& function, std::span<const Value> wanted)
      : function_(function), wanted_(wanted), known_(function) {}

  ValueMap<Alignment> run() && {
    // A chain of loop phis may need a sweep for each link, which would be quadratic.
    constexpr u32 kMostSweeps = 6;
    for (sweep_ = 0; sweep_ < kMostSweeps; ++sweep_) {
      sweep();
      if (!weaken_loop_phis()) return std::move(known_);
    }
    for (const Value phi : loop_phis_) known_[phi] = {};
    sweep();
    return std::move(known_);
  }

 private:
  void sweep() {
    for (const Value value : wanted_) known_[value] = derive(value);
  }

  bool weaken_loop_phis() {
    bool changed = false;
    for (const Value phi : loop_phis_) {
      const Alignment weaker = merge(phi, function_[phi].args[1]);
      changed |= weaker != known_[phi];
      known_[phi] = weaker;
    }
    return changed;
  }

  Alignment merge(Value a, Value b) const {
    if (function_[a].op == Op::Undef) return known_[b];
    if (function_[b].op == Op::Undef) return known_[a];
    return either_alignment(known_[a], known_[b]);
  }

  Alignment derive(Value value) {
    const Inst& inst = function_[value];
    const Alignment a = known_[inst.args[0]];
    const Alignment b = known_[inst.args[1]];
    const u32 both = std::min(a.bits, b.bits);
    switch (inst.op) {
      case Op::Const: return Alignment::of(inst.imm);
      case Op::Undef: return Alignment::of(0);
      case Op::Aligned: return a.rounded_down(inst.imm);
      case Op::Pack:
      case Op::Low:
      case Op::Exit:
      case Op::ReadLane:
      case Op::Shuffle: return a;
      case Op::ReadFirst: return b;
      case Op::Phi: return merge(inst.args[0], inst.args[1]);
      case Op::Select: return merge(inst.args[1], inst.args[2]);
      case Op::LoopPhi:
        if (sweep_ > 0) return either_alignment(known_[value], a);
        loop_phis_.push_back(value);
        return a;
      case Op::Add: return Alignment::of(a.offset + b.offset, both);
      case Op::Sub: return Alignment::of(a.offset - b.offset, both);
      case Op::Or: return Alignment::of(a.offset | b.offset, both);
      case Op::Xor: return Alignment::of(a.offset ^ b.offset, both);
      case Op::And:
        return Alignment::of(a.offset & b.offset,
                             std::max({both, a.trailing_zeroes(), b.trailing_zeroes()}));
      case Op::Mul:
        return Alignment::of(a.offset * b.offset,
                             std::min(a.bits + b.trailing_zeroes(), b.bits + a.trailing_zeroes()));
      case Op::MinU:
      case Op::MaxU:
      case Op::MinS:
      case Op::MaxS: return either_alignment(a, b);
      case Op::Shl:
      case Op::ShrU:
      case Op::ShrS: return shifted(inst, a);
      case Op::ExtractU:
      case Op::ExtractS: return extracted(inst, a);
      default: return {};
    }
  }

  Alignment shifted(const Inst& inst, Alignment a) const {
    const auto constant = function_.constant(inst.args[1]);
    if (!constant) return inst.op == Op::Shl ? Alignment::of(0, a.trailing_zeroes()) : Alignment{};
    const u32 count = std::min(*constant % (inst.type == kB64 ? 64 : 32), Alignment::kMostBits);
    if (inst.op == Op::Shl) return Alignment::of(a.offset << count, a.bits + count);
    return a.bits > count ? Alignment::of(a.offset >> count, a.bits - count) : Alignment{};
  }

  /// 24-bit multiplies take their operands this way.
  Alignment extracted(const Inst& inst, Alignment a) const {
    const auto count = function_.constant(inst.args[2]);
    if (!count || !function_.is_constant(inst.args[1], 0)) return {};
    return Alignment::of(a.offset, std::min<u32>(a.bits, *count));
  }

  const Function& function_;
  std::span<const Value> wanted_;
  ValueMap<Alignment> known_;
  SmallVector<Value> loop_phis_;
  u32 sweep_ = 0;
};

}  // namespace

ValueMap<Alignment> find_alignments(const Function& function) {
  SmallVector<Value> all;
  for (Value value{1}; value.id < function.size(); ++value.id) all.push_back(value);
  return AlignmentSweep(function, all).run();
}

ValueMap<Alignment> find_address_alignments(const Function& function) {
  ValueMap<u8> marked(function);
  SmallVector<Value> slice;
  const auto want = [&](Value value) {
    if (std::exchange(marked[value], 1) == 0) slice.push_back(value);
  };
  marked[Value{}] = 1;
  for (const Value event : function.events) {
    const Inst& inst = function[event];
    if (has(inst.op, kAccess)) want(inst.args[1]);
  }
  for (size_t i = 0; i < slice.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
    const Inst& inst = function[slice[i]];
    if (has(inst.op, kPredicated | kFloat) || inst.type == kBool) continue;
    for (const Value arg : inst.args) {
      if (!arg) break;
      want(arg);
    }
  }
  // Reading the marks back puts the slice in order.
  const u8* const first = &marked[Value{}];
  const u8* next = first;
  for (Value& value : slice) {
    ++next;
    if (*next == 0)
      next = static_cast<const u8*>(std::memchr(next, 1, function.size() - (next - first)));
    value.id = static_cast<u32>(next - first);
  }
  return AlignmentSweep(function, slice).run();
}

}  // namespace relane::ir
