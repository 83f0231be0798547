// The core instructions that work on each component by itself.
#include <algorithm>

#include "spirv_reader/componentwise.hpp"

namespace relane::spirv_reader {
namespace {

enum Twist : u8 { kPlain = 0, kSwapped = 1, kNegated = 2 };

struct Direct {
  spv::Op from;
  Op to;
  u8 twist = kPlain;
};

constexpr auto kDirect = [] {
  using enum spv::Op;
  return std::to_array<Direct>({
      {OpIAdd, Op::Add},
      {OpISub, Op::Sub},
      {OpIMul, Op::Mul},
      {OpUDiv, Op::DivU},
      {OpSDiv, Op::DivS},
      {OpUMod, Op::RemU},
      {OpFAdd, Op::FAdd},
      {OpFSub, Op::FSub},
      {OpFMul, Op::FMul},
      {OpVectorTimesScalar, Op::FMul},
      {OpMatrixTimesScalar, Op::FMul},
      {OpFDiv, Op::FDiv},
      {OpFNegate, Op::FNeg},
      {OpIsNan, Op::IsNan},
      {OpConvertFToS, Op::FloatToS},
      {OpConvertFToU, Op::FloatToU},
      {OpBitwiseAnd, Op::And},
      {OpBitwiseOr, Op::Or},
      {OpBitwiseXor, Op::Xor},
      {OpNot, Op::Not},
      {OpBitCount, Op::BitCount},
      {OpBitReverse, Op::BitReverse},
      {OpBitFieldUExtract, Op::ExtractU},
      {OpBitFieldSExtract, Op::ExtractS},
      {OpBitFieldInsert, Op::Insert},
      {OpLogicalAnd, Op::And},
      {OpLogicalOr, Op::Or},
      {OpLogicalNot, Op::Not},
      {OpLogicalNotEqual, Op::Xor},
      {OpLogicalEqual, Op::Xor, kNegated},
      {OpSelect, Op::Select},
      {OpIEqual, Op::Eq},
      {OpINotEqual, Op::Ne},
      {OpULessThan, Op::LtU},
      {OpULessThanEqual, Op::LeU},
      {OpUGreaterThan, Op::LtU, kSwapped},
      {OpUGreaterThanEqual, Op::LeU, kSwapped},
      {OpSLessThan, Op::LtS},
      {OpSLessThanEqual, Op::LeS},
      {OpSGreaterThan, Op::LtS, kSwapped},
      {OpSGreaterThanEqual, Op::LeS, kSwapped},
      {OpFOrdEqual, Op::FEq},
      {OpFOrdNotEqual, Op::FNe},
      {OpFOrdLessThan, Op::FLt},
      {OpFOrdLessThanEqual, Op::FLe},
      {OpFOrdGreaterThan, Op::FLt, kSwapped},
      {OpFOrdGreaterThanEqual, Op::FLe, kSwapped},
      {OpFUnordEqual, Op::FNe, kNegated},
      {OpFUnordNotEqual, Op::FEq, kNegated},
      {OpFUnordLessThan, Op::FLe, kSwapped | kNegated},
      {OpFUnordLessThanEqual, Op::FLt, kSwapped | kNegated},
      {OpFUnordGreaterThan, Op::FLe, kNegated},
      {OpFUnordGreaterThanEqual, Op::FLt, kNegated},
  });
}();

Value direct(Context& c, const Direct& row, const Arguments& x) {
  ir::Inst inst{.op = row.to};
  std::copy_n(x.begin(), ir::info(row.to).operands.size(), inst.args.begin());
  if ((row.twist & kSwapped) != 0) std::swap(inst.args[0], inst.args[1]);
  const Value result = c.op(inst);
  return (row.twist & kNegated) != 0 ? c.op(Op::Not, result) : result;
}

Value narrowed(Context& c, Value value) {
  return c.b.type_of(value) == ir::kB64 ? c.b.low(value) : value;
}

Value resized(Context& c, Value value, bool is_signed) {
  if (c.b.type_of(value) == ir::kB64) return c.b.low(value);
  return c.op(Op::Pack, value,
              is_signed ? c.op(Op::ShrS, value, c.b.constant(31)) : c.b.constant(0));
}

Value signed_remainder(Context& c, Value x, Value y) {
  return c.op(Op::Sub, x, c.op(Op::Mul, c.op(Op::DivS, x, y), y));
}

/// The remainder with the sign of the divisor.
Value signed_modulus(Context& c, Value x, Value y) {
  const Value zero = c.b.constant(0);
  const Value rest = signed_remainder(c, x, y);
  const Value opposed = c.op(Op::LtS, c.op(Op::Xor, rest, y), zero);
  return c.op(Op::Select, c.op(Op::And, opposed, c.op(Op::Ne, rest, zero)), c.op(Op::Add, rest, y),
              rest);
}

Value float_remainder(Context& c, Value x, Value y, Op rounding) {
  return c.op(Op::FSub, x, c.op(Op::FMul, y, c.op(rounding, c.op(Op::FDiv, x, y))));
}

/// What would be a denormal half becomes a zero.
Value quantised(Context& c, Value x) {
  const Value rounded = c.op(Op::HalfToFloat, c.op(Op::FloatToHalf, x));
  return c.op(Op::Select, c.op(Op::FLt, c.op(Op::FAbs, x), c.b.f32(0x1p-14F)),
              c.op(Op::And, x, c.b.constant(1U << 31)), rounded);
}

Value compound(Context& c, spv::Op opcode, const Arguments& arguments) {
  using enum spv::Op;
  const Value x = arguments[0];
  const Value y = arguments[1];
  switch (opcode) {
    case OpSNegate:
      return c.op(Op::Sub, c.b.type_of(x) == ir::kB64 ? c.b.constant64(0) : c.b.constant(0), x);
    case OpShiftLeftLogical: return c.op(Op::Shl, x, narrowed(c, y));
    case OpShiftRightLogical: return c.op(Op::ShrU, x, narrowed(c, y));
    case OpShiftRightArithmetic: return c.op(Op::ShrS, x, narrowed(c, y));
    case OpSRem: return signed_remainder(c, x, y);
    case OpSMod: return signed_modulus(c, x, y);
    case OpFRem: return float_remainder(c, x, y, Op::Trunc);
    case OpFMod: return float_remainder(c, x, y, Op::Floor);
    case OpIsInf: return c.op(Op::FEq, c.op(Op::FAbs, x), c.b.constant(0x7f800000));
    case OpConvertSToF: return c.op({.op = Op::SToFloat, .type = ir::kB32, .args = {x}});
    case OpConvertUToF: return c.op({.op = Op::UToFloat, .type = ir::kB32, .args = {x}});
    case OpQuantizeToF16: return quantised(c, x);
    case OpUConvert: return resized(c, x, false);
    case OpSConvert: return resized(c, x, true);
    default: return {};
  }
}

bool is_compound(spv::Op opcode) {
  using enum spv::Op;
  const auto among = [&](spv::Op first, spv::Op last) { return opcode >= first && opcode <= last; };
  return opcode == OpSNegate || opcode == OpIsInf || opcode == OpQuantizeToF16 ||
         among(OpSRem, OpFMod) || among(OpConvertSToF, OpSConvert) ||
         among(OpShiftRightLogical, OpShiftLeftLogical);
}

/// The low half of a result that has two, or else the high half.
Value extended(Context& c, spv::Op opcode, const Arguments& x, bool high) {
  using enum spv::Op;
  const Op op = opcode == OpIAddCarry ? Op::Add : opcode == OpISubBorrow ? Op::Sub : Op::Mul;
  const Value low = c.op(op, x[0], x[1]);
  if (!high) return low;
  if (op == Op::Mul)
    return c.op(opcode == OpUMulExtended ? Op::MulHighU : Op::MulHighS, x[0], x[1]);
  const Value carries = c.op(Op::LtU, op == Op::Add ? low : x[0], x[1]);
  return c.op(Op::Select, carries, c.b.constant(1), c.b.constant(0));
}

/// Whether the IR has the operation only for 32 bits, and it is asked for 64.
bool needs_wide_arithmetic(Context& c, const Instruction& inst) {
  using enum spv::Op;
  switch (inst.opcode) {
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod:
    case OpConvertFToS:
    case OpConvertFToU: return c.scalars_of(inst.type)[0] == ir::kB64;
    case OpConvertSToF:
    case OpConvertUToF: return c.b.type_of(c.values(inst[0])[0]) == ir::kB64;
    default: return false;
  }
}

bool holds_bytes(Context& c, Id type) {
  const Type& whole = c.type(type);
  return whole.kind == spv::Op::OpTypeVector ? c.type(whole.element).is_byte : whole.is_byte;
}

/// A conversion to or from a byte, whose other bits mean nothing.
Value convert_byte(Context& c, const Instruction& inst, Value x) {
  if (holds_bytes(c, inst.type)) return narrowed(c, x);
  const bool is_signed = inst.opcode == spv::Op::OpSConvert;
  const Value spare = c.b.constant(24);
  const Value word = c.op(is_signed ? Op::ShrS : Op::ShrU, c.op(Op::Shl, x, spare), spare);
  return c.scalars_of(inst.type).front() == ir::kB64 ? resized(c, word, is_signed) : word;
}

}  // namespace

bool read_arithmetic(Context& c, const Instruction& inst) {
  const auto map = [&](size_t parts, const auto& compute) {
    return map_components(c, inst.operands, c.scalars_of(inst.type).size() / parts, compute);
  };
  if (needs_wide_arithmetic(c, inst)) {
    c.define(map(
        1, [&](const Arguments& x) { return read_wide_arithmetic(c, inst.opcode, x[0], x[1]); }));
    return true;
  }
  for (const Direct& row : kDirect) {
    if (row.from != inst.opcode) continue;
    c.define(map(1, [&](const Arguments& x) { return direct(c, row, x); }));
    return true;
  }
  if ((inst.opcode == spv::Op::OpUConvert || inst.opcode == spv::Op::OpSConvert) &&
      (holds_bytes(c, inst.type) || holds_bytes(c, c.use(inst[0]).type))) {
    c.define(map(1, [&](const Arguments& x) { return convert_byte(c, inst, x[0]); }));
    return true;
  }
  if (is_compound(inst.opcode)) {
    c.define(map(1, [&](const Arguments& x) { return compound(c, inst.opcode, x); }));
    return true;
  }
  if (inst.opcode < spv::Op::OpIAddCarry || inst.opcode > spv::Op::OpSMulExtended) return false;
  Values both;
  for (const bool high : {false, true}) {
    const Values half =
        map(2, [&](const Arguments& x) { return extended(c, inst.opcode, x, high); });
    both.insert(both.end(), half.begin(), half.end());
  }
  c.define(both);
  return true;
}

}  // namespace relane::spirv_reader
