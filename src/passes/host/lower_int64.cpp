#include "passes/host/lower_int64.hpp"

#include "ir/rewriter.hpp"

namespace relane::passes {

using ir::Builder;
using ir::Op;
using ir::Value;

namespace {

struct Halves {
  Value low;
  Value high;
};

Halves halves_of(Builder& b, Value x) { return {b.low(x), b.high(x)}; }

Halves shifted_halves(Builder& b, Op op, Halves x, Value count) {
  const bool left = op == Op::Shl;
  // Bits move from `source` into `target`. Two shifts, since a count of 32 is taken as 0.
  const Value source = left ? x.low : x.high;
  const Value target = left ? x.high : x.low;
  const Op towards = left ? Op::Shl : Op::ShrU;
  const Op back = left ? Op::ShrU : Op::Shl;
  const Value by_one = b.op(back, source, b.constant(1));
  const Value crossing = b.op(back, by_one, b.bit_not(count));
  const Value merged = b.bit_or(crossing, b.op(towards, target, count));
  const Value moved = b.op(op, source, count);
  const Value fill = op == Op::ShrS ? b.sar(source, 31) : b.constant(0);

  const Value near = b.eq(b.bit_and(count, 32), 0);
  const Value new_source = b.select(near, moved, fill);
  const Value new_target = b.select(near, merged, moved);
  return left ? Halves{new_source, new_target} : Halves{new_target, new_source};
}

Halves combined_halves(Builder& b, Op op, Halves x, Halves y) {
  const Value low = b.op(op, x.low, y.low);
  if (op == Op::Mul) {
    const Value carried = b.op(Op::MulHighU, x.low, y.low);
    const Value partial = b.add(carried, b.mul(x.low, y.high));
    return {low, b.add(partial, b.mul(x.high, y.low))};
  }
  const Value high = b.op(op, x.high, y.high);
  if (op != Op::Add && op != Op::Sub) return {low, high};
  const Value carry = op == Op::Add ? b.below(low, x.low) : b.below(x.low, y.low);
  const Value one = b.constant(1);
  return {low, b.op(op, high, b.select(carry, one, b.constant(0)))};
}

Value compared_halves(Builder& b, Op op, Halves x, Halves y) {
  const Value low = b.op(op == Op::LtS ? Op::LtU : op == Op::LeS ? Op::LeU : op, x.low, y.low);
  const Value high = b.op(op, x.high, y.high);
  if (op == Op::Eq) return b.bit_and(low, high);
  if (op == Op::Ne) return b.bit_or(low, high);
  return b.select(b.eq(x.high, y.high), low, high);
}

Value split_operation(Builder& b, const ir::Inst& inst) {
  const Halves x = halves_of(b, inst.args[0]);
  if (inst.type == ir::kBool) return compared_halves(b, inst.op, x, halves_of(b, inst.args[1]));
  const Halves result = inst.op == Op::Not ? Halves{b.bit_not(x.low), b.bit_not(x.high)}
                        : b.type_of(inst.args[1]) == ir::kB32
                            ? shifted_halves(b, inst.op, x, inst.args[1])
                            : combined_halves(b, inst.op, x, halves_of(b, inst.args[1]));
  return b.pack(result.low, result.high);
}

}  // namespace

ir::Function lower_int64(const ir::Function& function) {
  ir::Rewriter rewriter(function);
  Builder& b = rewriter.builder();
  return rewriter.run([&](Value old, const ir::Inst& inst) {
    const bool wide = has(inst.op, ir::kAnyWidth) && b.type_of(inst.args[0]) == ir::kB64;
    return wide ? split_operation(b, inst) : rewriter.keep(old, inst);
  });
}

}  // namespace relane::passes
