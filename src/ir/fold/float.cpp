#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "ir/denormals.hpp"
#include "ir/float_math.hpp"
#include "ir/fold/fold.hpp"
#include "ir/known_bits/possible_bits.hpp"
#include "ir/quad_moves.hpp"

namespace relane::ir {
namespace {

constexpr u32 kSign32 = kF32.sign();

Value fold_sign(Builder& b, const Inst& inst) {
  const Op op = inst.op;
  const Value x = inst.args[0];
  const auto changed = [&](u32 top) { return op == Op::FNeg ? top ^ kSign32 : top & ~kSign32; };
  const Inst inner = b[x];
  if (inner.op == Op::Const) return b.constant(changed(inner.imm));
  if (const auto bits = b.function().constant64(x)) {
    return b.constant64(join_halves(low_half(*bits), changed(high_half(*bits))));
  }
  if (inner.op == Op::FNeg)
    return op == Op::FNeg ? inner.args[0]
                          : b.make({.op = op, .flags = inst.flags, .args = {inner.args[0]}});
  return inner.op == Op::FAbs && op == Op::FAbs ? x : Value{};
}

u32 widened_half(u32 half) {
  const u32 sign = bit_field(half, 15, 1) << 31;
  const u32 magnitude = bit_field(half, 0, 15);
  if (magnitude >= 0x7c00) return sign | 0x7f80'0000 | magnitude << 13;
  if (magnitude >= 0x0400) return sign | ((magnitude << 13) + ((127 - 15) << 23));
  return sign | std::bit_cast<u32>(static_cast<float>(magnitude) * 0x1p-24F);
}

Value fold_half_to_float(Builder& b, const Inst& inst) {
  const FieldSource source = source_of_field(b.function(), inst.args[0], 16 * inst.imm, 16);
  if (const auto bits = b.function().constant(source.value)) {
    return b.constant(widened_half(*bits >> source.first));
  }
  const Inst& origin = b[source.value];
  if (origin.op == Op::FloatToHalf && origin.imm != 0 && source.first == 0) return origin.args[0];
  if (origin.op == Op::FloatToHalfRtz && source.first == 0)
    return truncate_to_half(b, Value{origin.args[0]});
  if (source.value == inst.args[0] || source.first % 16 != 0) return {};
  return b.op_imm(Op::HalfToFloat, source.first / 16, source.value);
}

Value fold_truncated_half(Builder& b, Value x) {
  if (b[x].op == Op::HalfToFloat) return b.field(Value{b[x].args[0]}, 16 * b[x].imm, 16);
  const auto bits = b.function().constant(x);
  if (!bits) return {};
  const float size = std::fabs(std::bit_cast<float>(*bits));
  constexpr u32 kRebias = static_cast<u32>(kF32.bias() - kF16.bias()) << kF16.fraction_bits;
  const u32 half = std::isnan(size)   ? kF16.quiet_nan()
                   : std::isinf(size) ? kF16.infinity()
                   : size < 0x1p-14F
                       ? static_cast<u32>(size * 0x1p24F)
                       : std::min(((*bits & ~kSign32) >> 13) - kRebias, kF16.infinity() - 1);
  return b.constant((*bits >> 16 & kF16.sign()) | half);
}

Value fold_from_integer(Builder& b, const Inst& inst) {
  const auto bits = b.function().constant(inst.args[0]);
  if (!bits) return {};
  const i64 number = inst.op == Op::SToFloat ? i64{static_cast<i32>(*bits)} : i64{*bits};
  if (inst.type == kB64) return b.f64(static_cast<double>(number));
  const bool exact = number >= -(1 << 24) && number <= 1 << 24;
  return exact ? b.f32(static_cast<float>(number)) : Value{};
}

Value fold_to_double(Builder& b, Value x) {
  const auto bits = b.function().constant(x);
  if (!bits) return {};
  if ((*bits & ~kSign32) == 0) return b.constant64(join_halves(0, *bits));
  const auto value = std::bit_cast<float>(*bits);
  return std::isnormal(value) ? b.f64(value) : Value{};
}

bool is_plus_zero(const Function& function, Value x) {
  return function.is_constant(x, 0) || function.constant64(x) == u64{0};
}

/// Lavapipe takes x + 0 for x and x * 0 for 0 whatever it is told, so it is never shown either.
Value fold_zero_operand(Builder& b, const Inst& inst) {
  const bool first = is_plus_zero(b.function(), inst.args[0]);
  if (!first && !is_plus_zero(b.function(), inst.args[1])) return {};
  const FloatMath math(b, inst.type);
  Value x = inst.args[first ? 1 : 0];
  if (inst.op == Op::FMul) {
    const Value zero = math.from_top(b.bit_and(math.top(x), kSign32));
    return b.select(math.is_finite(x), zero, math.nan());
  }
  if (inst.op == Op::FSub) {
    if (!first) return x;
    x = math.with_top(x, b.bit_xor(math.top(x), kSign32));
  }
  if (b[x].op == Op::UToFloat || b[x].op == Op::SToFloat) return x;
  if (b[x].op == Op::FlushDenormal && inst.type == kB32) {
    // One test finds both the denormals and -0, however the host compares them.
    const Value unflushed = b[x].args[0];
    const Value is_tiny = math.less(math.abs(unflushed), 0x1p-126);
    return b.select(is_tiny, math.constant(0), unflushed);
  }
  const Value minus_zero = b.eq(math.summary(x), kSign32);
  return b.select(minus_zero, math.constant(0), x);
}

Value fold_unfused(Builder& b, const Inst& inst) {
  const auto [x, y, z, none] = inst.args;
  const auto is_zero = [&](Value v) { return is_plus_zero(b.function(), v); };
  if (!is_zero(x) && !is_zero(y) && !is_zero(z)) return {};
  const FloatMath math(b, inst.type, inst.flags);
  return math.add(math.mul(x, y), z);
}

const Inst& unflushed_inst(const Builder& b, Value x) {
  return b[b[x].op == Op::FlushDenormal ? b[x].args[0] : x];
}

[[gnu::noinline]] Value fold_slope(Builder& b, const Inst& difference) {
  const auto [x, y, z, w] = difference.args;
  const bool is_flushed = b[x].op == Op::FlushDenormal;
  if (is_flushed != (b[y].op == Op::FlushDenormal)) return {};
  auto terms = is_flushed ? terms_of_slope(b, b[x].args[0], b[y].args[0]) : terms_of_slope(b, x, y);
  if (!terms) return {};
  for (Value& term : *terms) term = is_flushed ? b.op(Op::FlushDenormal, term) : term;
  return b.make({.op = Op::FAdd, .flags = difference.flags, .args = {(*terms)[0], (*terms)[1]}});
}

bool negates_factor(const Builder& b, const Inst& product) {
  const Inst& constant = b[product.args[1]];
  return constant.op == Op::Const && constant.imm << 1 != 0 &&
         unflushed_inst(b, product.args[0]).op == Op::FNeg;
}

/// A host that has to keep the sign of zero may spend an instruction on negating a variable.
[[gnu::noinline]] Value with_constant_negated(Builder& b, Inst product) {
  const Value plain = unflushed_inst(b, product.args[0]).args[0];
  const bool is_flushed = b[product.args[0]].op == Op::FlushDenormal;
  product.args[0] = is_flushed ? b.op(Op::FlushDenormal, plain) : plain;
  product.args[1] = b.constant(b[product.args[1]].imm ^ kSign32);
  return b.make(product);
}

/// The top word of a constant that is not a NaN.
std::optional<u32> top_of_number(const Function& function, Value x) {
  if (const auto bits = function.constant(x)) {
    return (*bits & ~kSign32) <= kF32.infinity() ? bits : std::nullopt;
  }
  const auto bits = function.constant64(x);
  if (!bits || std::isnan(std::bit_cast<double>(*bits))) return std::nullopt;
  return high_half(*bits) | (low_half(*bits) != 0 ? 1 : 0);
}

/// An order that the signs alone decide. NVIDIA's driver sees that too, but forgets about NaNs.
Value fold_order_by_sign(Builder& b, const Inst& inst) {
  // Flushing keeps a sign and a NaN, and may yet be left to the host.
  const Inst left = unflushed_inst(b, inst.args[0]);
  const Inst right = unflushed_inst(b, inst.args[1]);
  const bool bound_first = right.op == Op::FAbs;
  if (!bound_first && left.op != Op::FNeg) return {};
  const Inst size = bound_first ? right : unflushed_inst(b, left.args[0]);
  const auto bound = top_of_number(b.function(), inst.args[bound_first ? 0 : 1]);
  if (size.op != Op::FAbs || !bound) return {};
  const bool holds =
      (*bound & ~kSign32) == 0 ? inst.op == Op::FLe : test_bit(*bound, 31) == bound_first;
  return holds ? b.bit_not(b.op(Op::IsNan, size.args[0])) : Value{};
}

Value fold_flush(Builder& b, Value x) {
  if (is_never_denormal(b.function(), x)) return x;
  const auto bits = b.function().constant(x);
  return bits ? b.constant(*bits & kSign32) : Value{};
}

}  // namespace

Value fold_float(Builder& b, const Inst& inst) {
  const Value x = inst.args[0];
  switch (inst.op) {
    case Op::FSub:
      if (unflushed_inst(b, x).op == Op::Select) {
        if (const Value slope = fold_slope(b, inst)) return slope;
      }
      [[fallthrough]];
    case Op::FAdd: return (inst.flags & kExact) != 0 ? fold_zero_operand(b, inst) : Value{};
    case Op::FMul:
      if (negates_factor(b, inst)) return with_constant_negated(b, inst);
      return (inst.flags & kExact) != 0 ? fold_zero_operand(b, inst) : Value{};
    case Op::Fma: return negates_factor(b, inst) ? with_constant_negated(b, inst) : Value{};
    case Op::FMad:
      return negates_factor(b, inst) ? with_constant_negated(b, inst) : fold_unfused(b, inst);
    case Op::FEq: return x == inst.args[1] ? b.bit_not(b.op(Op::IsNan, x)) : Value{};
    case Op::FLt:
    case Op::FLe: return fold_order_by_sign(b, inst);
    case Op::FloatToDouble: return fold_to_double(b, x);
    case Op::FNeg:
    case Op::FAbs: return fold_sign(b, inst);
    case Op::FMin:
    case Op::FMax: return x == inst.args[1] ? x : Value{};
    case Op::Saturate: return b[x].op == Op::Saturate ? x : Value{};
    case Op::FlushDenormal: return fold_flush(b, x);
    case Op::HalfToFloat: return fold_half_to_float(b, inst);
    case Op::FloatToHalfRtz: return fold_truncated_half(b, x);
    case Op::SToFloat:
    case Op::UToFloat: return fold_from_integer(b, inst);
    case Op::IsNan:
      return b[x].op == Op::Const ? Builder::boolean((b[x].imm & ~kSign32) > 0x7f80'0000) : Value{};
    default: return {};
  }
}

}  // namespace relane::ir
