#include "passes/memory/expand_atomics.hpp"

#include <algorithm>

#include "ir/memory.hpp"
#include "ir/rewriter.hpp"
#include "isa/launch/launch.hpp"

namespace relane::passes {
namespace {

using ir::AtomicOp;
using ir::Op;
using ir::Value;

bool needs_expanding(const ir::Inst& inst) {
  if (inst.op == Op::ImageAtomic) return static_cast<AtomicOp>(inst.imm) > AtomicOp::Xor;
  if (inst.op != Op::Atomic) return false;
  const auto access = ir::Access::unpack(inst.imm);
  return access.atomic > AtomicOp::Xor || access.space == ir::Space::Scratch;
}

/// Floats are compared as bits, so that a host that flushes denormals gives the same answer.
class AtomicArithmetic {
 public:
  AtomicArithmetic(ir::Builder& builder, ir::Type type)
      : b_(builder), wide_(type == ir::kB64), mode_{builder.header().mode} {}

  Value apply(AtomicOp op, Value old, Value data, Value other) {
    switch (op) {
      case AtomicOp::Swap: return data;
      case AtomicOp::CompareSwap: return b_.select(b_.eq(old, other), data, old);
      case AtomicOp::Add: return b_.add(old, data);
      case AtomicOp::Sub: return b_.sub(old, data);
      case AtomicOp::MinS: return b_.select(b_.op(Op::LtS, data, old), data, old);
      case AtomicOp::MinU: return b_.select(b_.below(data, old), data, old);
      case AtomicOp::MaxS: return b_.select(b_.op(Op::LtS, old, data), data, old);
      case AtomicOp::MaxU: return b_.select(b_.below(old, data), data, old);
      case AtomicOp::And: return b_.bit_and(old, data);
      case AtomicOp::Or: return b_.bit_or(old, data);
      case AtomicOp::Xor: return b_.bit_xor(old, data);
      case AtomicOp::ReverseSub: return b_.sub(data, old);
      case AtomicOp::ClampedSub: return if_below(old, data, number(0), b_.sub(old, data));
      case AtomicOp::Increment: return if_below(old, data, b_.add(old, number(1)), number(0));
      case AtomicOp::Decrement: {
        const Value less = b_.sub(old, number(1));
        return if_below(less, data, less, data);
      }
      case AtomicOp::MaskOr: return b_.bit_or(b_.bit_and(old, b_.bit_not(data)), other);
      case AtomicOp::Wrap: {
        const Value sum = b_.add(old, other);
        return if_below(old, data, sum, b_.sub(old, data));
      }
      case AtomicOp::FCompareSwap: {
        const Value found = input(old);
        return b_.select(equal_floats(found, input(other)), data, old);
      }
      case AtomicOp::FAdd: return add_floats(old, data);
      case AtomicOp::FMin:
      case AtomicOp::FMax: return min_or_max(op, old, data);
    }
    return old;
  }

 private:
  Value number(u64 value) { return wide_ ? b_.constant64(value) : b_.constant(low_half(value)); }

  Value if_below(Value a, Value b, Value then, Value otherwise) {
    return b_.select(b_.below(a, b), then, otherwise);
  }

  Value magnitude(Value x) { return b_.bit_and(x, number(wide_ ? ~u64{0} >> 1 : ~0U >> 1)); }

  u64 infinity() const { return wide_ ? 0x7ff0'0000'0000'0000 : 0x7f80'0000; }
  u64 least_normal() const { return wide_ ? u64{1} << 52 : 1U << 23; }
  u64 quiet_bit() const { return least_normal() / 2; }

  Value is_nan(Value x) {
    const Value size = magnitude(x);
    return b_.below(number(infinity()), size);
  }

  Value is_signalling(Value x) {
    const Value above_infinity = b_.sub(magnitude(x), number(infinity() + 1));
    return b_.below(above_infinity, number(quiet_bit() - 1));
  }

  Value flushed(Value x) {
    const Value size = magnitude(x);
    return if_below(size, number(least_normal()), b_.bit_xor(x, size), x);
  }

  Value input(Value x) {
    const bool keeps = wide_ ? mode_.keeps_input_denormals16_64() : mode_.keeps_input_denormals32();
    return keeps ? x : flushed(x);
  }

  Value add_floats(Value old, Value data) {
    const bool keeps = mode_.keeps_input_denormals32() || mode_.keeps_output_denormals32();
    const Value first = input(old);
    const Value sum = b_.make({.op = Op::FAdd,
                               .flags = static_cast<u8>(keeps ? ir::kKeepDenormals : 0),
                               .args = {first, input(data)}});
    return mode_.keeps_output_denormals32() ? sum : flushed(sum);
  }

  Value equal_floats(Value a, Value b) {
    const Value zeroes = b_.eq(number(0), magnitude(b_.bit_or(a, b)));
    return b_.bit_or(zeroes, b_.bit_and(b_.bit_not(is_nan(a)), b_.eq(a, b)));
  }

  Value ordered_below(Value a, Value b) {
    const auto rank = [&](Value x) { return b_.bit_xor(x, b_.shr(b_.sar(x, wide_ ? 63 : 31), 1)); };
    const Value first = rank(a);
    return b_.op(Op::LtS, first, rank(b));
  }

  Value min_or_max(AtomicOp op, Value old, Value data) {
    old = input(old);
    data = input(data);
    const Value better = op == AtomicOp::FMin ? ordered_below(data, old) : ordered_below(old, data);
    const Value wins = b_.bit_and(better, b_.bit_not(is_nan(data)));
    Value result = b_.select(b_.bit_or(wins, is_nan(old)), data, old);
    for (const Value side : {old, data}) {
      const Value quieted = b_.bit_or(side, number(quiet_bit()));
      result = b_.select(is_signalling(side), quieted, result);
    }
    return result;
  }

  ir::Builder& b_;
  bool wide_;
  isa::Mode mode_;
};

Value expand_on_scratch(ir::Builder& b, const ir::Inst& inst) {
  const auto [predicate, address, data, other] = inst.args;
  auto access = ir::Access::unpack(inst.imm);
  const bool wide = inst.type == ir::kB64;
  const Value first = wide ? ir::round_down(b, address, 8) : address;
  access.bytes_log2 = access.align_log2 = 2;

  Value old = ir::load(b, access, ir::kB32, predicate, first);
  if (wide) old = b.pack(old, ir::load(b, access, ir::kB32, predicate, b.add(first, 4)));
  const Value result = AtomicArithmetic(b, inst.type).apply(access.atomic, old, data, other);
  ir::store(b, access, predicate, first, ir::low_word(b, result));
  if (wide) ir::store(b, access, predicate, b.add(first, 4), b.high(result));
  return old;
}

/// The first guess is zero, and a wrong guess brings back the value to try next.
template <typename Swap>
Value expand_to_loop(ir::Builder& b, const ir::Inst& inst, AtomicOp op, Value data, Value other,
                     Swap swap_if) {
  const Value predicate = inst.args[0];
  const Value zero = ir::zero_of(b, inst.type);
  const bool guarded = predicate != ir::Builder::kTrue;

  if (guarded) b.begin_if(predicate);
  b.begin_loop();
  const Value guess = b.loop_phi(zero);
  const Value wanted = AtomicArithmetic(b, inst.type).apply(op, guess, data, other);
  const Value found = swap_if(wanted, guess);
  b.set_next(guess, found);
  b.end_loop(b.ne(found, guess));
  const Value old = b.exit(found);
  if (!guarded) return old;
  b.end_if();
  return b.phi(old, zero);
}

Value expand_on_memory(ir::Builder& b, const ir::Inst& inst) {
  auto access = ir::Access::unpack(inst.imm);
  const AtomicOp op = access.atomic;
  access.atomic = AtomicOp::CompareSwap;
  return expand_to_loop(b, inst, op, inst.args[2], inst.args[3], [&](Value wanted, Value guess) {
    return ir::atomic(b, access, ir::Builder::kTrue, inst.args[1], wanted, guess);
  });
}

Value expand_on_image(ir::Builder& b, const ir::Inst& inst) {
  const std::array<Value, 4> operands = b[inst.args[3]].args;
  ir::Inst swap = inst;
  swap.imm = static_cast<u32>(AtomicOp::CompareSwap);
  swap.args[0] = ir::Builder::kTrue;
  return expand_to_loop(b, inst, static_cast<AtomicOp>(inst.imm), operands[1], operands[2],
                        [&](Value wanted, Value guess) {
                          swap.args[3] = b.op(Op::ImageOperands, operands[0], wanted, guess);
                          return b.make(swap);
                        });
}

}  // namespace

ir::Function expand_atomics(ir::Function function) {
  if (!(function.uses(Op::Atomic) || function.uses(Op::ImageAtomic)) ||
      std::ranges::none_of(function.events,
                           [&](Value event) { return needs_expanding(function[event]); })) {
    return function;
  }
  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  static constexpr ir::Shown kAtomics{Op::Atomic, Op::ImageAtomic};
  return rewriter.run_on(kAtomics, [&](Value, const ir::Inst& inst) {
    if (!needs_expanding(inst)) return b.make(inst);
    if (inst.op == Op::ImageAtomic) return expand_on_image(b, inst);
    const bool scratch = ir::Access::unpack(inst.imm).space == ir::Space::Scratch;
    return scratch ? expand_on_scratch(b, inst) : expand_on_memory(b, inst);
  });
}

}  // namespace relane::passes
