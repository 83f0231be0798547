#include "spirv/arithmetic.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <array>
#include <bit>

#include "ir/known_bits/possible_bits.hpp"
#include "spirv/core_ops.hpp"

namespace relane::spirv {

using ir::Op;

namespace {

/// For an operation that is a single SPIR-V instruction: that instruction.
struct Equivalent {
  enum class Set : u8 { None, Core, Glsl };
  Set set = Set::None;
  u16 number = 0;
};

constexpr std::array<Equivalent, ir::kOpCount> kEquivalents = [] {
  std::array<Equivalent, ir::kOpCount> table{};
  const auto core = [&](Op op, spv::Op number) {
    table[static_cast<u8>(op)] = {Equivalent::Set::Core, static_cast<u16>(number)};
  };
  const auto glsl = [&](Op op, GLSLstd450 number) {
    table[static_cast<u8>(op)] = {Equivalent::Set::Glsl, static_cast<u16>(number)};
  };
  core(Op::And, spv::OpBitwiseAnd);
  core(Op::Or, spv::OpBitwiseOr);
  core(Op::Xor, spv::OpBitwiseXor);
  core(Op::Not, spv::OpNot);
  core(Op::Add, spv::OpIAdd);
  core(Op::Sub, spv::OpISub);
  core(Op::Mul, spv::OpIMul);
  core(Op::Eq, spv::OpIEqual);
  core(Op::Ne, spv::OpINotEqual);
  core(Op::LtU, spv::OpULessThan);
  core(Op::LeU, spv::OpULessThanEqual);
  core(Op::LtS, spv::OpSLessThan);
  core(Op::LeS, spv::OpSLessThanEqual);
  core(Op::DivU, spv::OpUDiv);
  core(Op::DivS, spv::OpSDiv);
  core(Op::RemU, spv::OpUMod);
  glsl(Op::MinU, GLSLstd450UMin);
  glsl(Op::MaxU, GLSLstd450UMax);
  glsl(Op::MinS, GLSLstd450SMin);
  glsl(Op::MaxS, GLSLstd450SMax);
  core(Op::BitCount, spv::OpBitCount);
  core(Op::BitReverse, spv::OpBitReverse);
  glsl(Op::FindLsb, GLSLstd450FindILsb);
  glsl(Op::FindMsbU, GLSLstd450FindUMsb);
  glsl(Op::FindMsbS, GLSLstd450FindSMsb);
  core(Op::ExtractU, spv::OpBitFieldUExtract);
  core(Op::ExtractS, spv::OpBitFieldSExtract);
  core(Op::Insert, spv::OpBitFieldInsert);

  core(Op::FAdd, spv::OpFAdd);
  core(Op::FSub, spv::OpFSub);
  core(Op::FMul, spv::OpFMul);
  core(Op::FDiv, spv::OpFDiv);
  glsl(Op::Fma, GLSLstd450Fma);
  glsl(Op::FMad, GLSLstd450Fma);
  core(Op::FNeg, spv::OpFNegate);
  glsl(Op::FAbs, GLSLstd450FAbs);
  glsl(Op::FMin, GLSLstd450NMin);
  glsl(Op::FMax, GLSLstd450NMax);
  glsl(Op::Floor, GLSLstd450Floor);
  glsl(Op::Ceil, GLSLstd450Ceil);
  glsl(Op::Trunc, GLSLstd450Trunc);
  glsl(Op::RoundEven, GLSLstd450RoundEven);
  glsl(Op::Fract, GLSLstd450Fract);
  glsl(Op::Sqrt, GLSLstd450Sqrt);
  glsl(Op::Rsq, GLSLstd450InverseSqrt);
  glsl(Op::Exp2, GLSLstd450Exp2);
  glsl(Op::Log2, GLSLstd450Log2);
  glsl(Op::Sin, GLSLstd450Sin);
  glsl(Op::Cos, GLSLstd450Cos);
  core(Op::FEq, spv::OpFOrdEqual);
  core(Op::FNe, spv::OpFOrdNotEqual);
  core(Op::FLt, spv::OpFOrdLessThan);
  core(Op::FLe, spv::OpFOrdLessThanEqual);
  core(Op::IsNan, spv::OpIsNan);
  core(Op::FloatToS, spv::OpConvertFToS);
  core(Op::FloatToU, spv::OpConvertFToU);
  core(Op::SToFloat, spv::OpConvertSToF);
  core(Op::UToFloat, spv::OpConvertUToF);
  core(Op::FloatToDouble, spv::OpFConvert);
  core(Op::DoubleToFloat, spv::OpFConvert);
  return table;
}();

/// The integer operations that are one core instruction on two dwords. A constant shift count has
/// been folded into range.
constexpr std::array<spv::Op, ir::kOpCount> kDwordOps = [] {
  std::array<spv::Op, ir::kOpCount> table{};
  for (const Op op : {Op::And, Op::Or, Op::Xor, Op::Add, Op::Sub, Op::Mul, Op::Eq, Op::Ne, Op::LtU,
                      Op::LeU, Op::LtS, Op::LeS}) {
    table[static_cast<u8>(op)] = static_cast<spv::Op>(kEquivalents[static_cast<u8>(op)].number);
  }
  table[static_cast<u8>(Op::Shl)] = spv::OpShiftLeftLogical;
  table[static_cast<u8>(Op::ShrU)] = spv::OpShiftRightLogical;
  table[static_cast<u8>(Op::ShrS)] = spv::OpShiftRightArithmetic;
  return table;
}();

View result_view(Op op) { return has(op, ir::kGivesFloat) ? View::Float : View::Uint; }

[[gnu::noinline]] Id refuse_unlowered(Emitter& e, Op op) {
  e.refuse(std::string(info(op).name) + " was not lowered", ErrorKind::Internal);
  return 0;
}

[[gnu::flatten, gnu::noinline]] Id emit_equivalent(Emitter& e, const ir::Inst& inst) {
  const Equivalent equivalent = kEquivalents[static_cast<u8>(inst.op)];
  if (equivalent.set == Equivalent::Set::None) return refuse_unlowered(e, inst.op);
  const View view = has(inst.op, ir::kTakesFloat) ? View::Float : View::Uint;
  const Id type = e.type(inst.type, result_view(inst.op));
  const auto op = static_cast<spv::Op>(equivalent.number);
  const bool is_core = equivalent.set == Equivalent::Set::Core;
  if (!inst.args[2]) {
    const Id x = e.get(inst.args[0], view);
    if (!inst.args[1]) return is_core ? e.writer.op(op, type, {x}) : e.writer.glsl(op, type, {x});
    const Id y = e.get(inst.args[1], view);
    return is_core ? e.writer.binary(op, type, x, y) : e.writer.glsl(op, type, {x, y});
  }
  if (!inst.args[3] && !is_core) {
    return e.writer.glsl(
        op, type,
        {e.get(inst.args[0], view), e.get(inst.args[1], view), e.get(inst.args[2], view)});
  }
  std::array<Id, 4> operands{};
  size_t count = 0;
  for (; count < operands.size() && inst.args[count]; ++count) {
    operands[count] = e.get(inst.args[count], view);
  }
  return e.writer.op(op, type, {}, {operands.data(), count});
}

[[gnu::noinline]] Id emit_logic(Emitter& e, const ir::Inst& inst) {
  const Id x = e.get(inst.args[0]);
  if (inst.op == Op::Not) return e.writer.op(spv::OpLogicalNot, e.bool_type(), {x});
  const spv::Op op = inst.op == Op::And  ? spv::OpLogicalAnd
                     : inst.op == Op::Or ? spv::OpLogicalOr
                     : inst.op == Op::Eq ? spv::OpLogicalEqual
                                         : spv::OpLogicalNotEqual;
  return e.writer.op(op, e.bool_type(), {x, e.get(inst.args[1])});
}

}  // namespace

void Arithmetic::emit(ir::Value value) {
  const ir::Inst& inst = e_.function[value];
  if (inst.op == Op::Halves) return e_.define(value, halves_.arithmetic(value));
  if (has(inst.op, ir::kFloat)) return e_.define(value, floating(inst), result_view(inst.op));
  const bool logical = e_.function[inst.args[0]].type == ir::kBool;
  e_.define(value, logical ? emit_logic(e_, inst) : integer(inst));
}

[[gnu::flatten]] ir::Value Arithmetic::emit_run(ir::Value first, const ir::Liveness& live) {
  const ir::Inst* const code = e_.function.code.data();
  const u8* const is_live = &live[ir::Value{}];
  const Id dword = e_.uint_type();
  size_t id = first.id;
  for (const size_t end = e_.function.size(); id < end; ++id) {
    if (is_live[id] == 0) continue;
    const ir::Value value{static_cast<u32>(id)};
    const ir::Inst& inst = code[id];
    const spv::Op op = kDwordOps[static_cast<u8>(inst.op)];
    const ir::Value x = inst.args[0];
    const ir::Value y = inst.args[1];
    const bool shifts = op >= spv::OpShiftRightLogical && op <= spv::OpShiftLeftLogical;
    if (op != spv::OpNop && inst.type == ir::kB32 && (!shifts || code[y.id].op == Op::Const)) {
      const Id first_operand = e_.get(x);
      e_.define_uint(value, e_.writer.binary(op, dword, first_operand, e_.get(y)));
    } else if (op != spv::OpNop && inst.type == ir::kBool && code[x.id].type == ir::kB32) {
      const Id type = e_.bool_type();
      const Id first_operand = e_.get(x);
      e_.define_uint(value, e_.writer.binary(op, type, first_operand, e_.get(y)));
    } else if (ir::group_of(inst.op) != ir::Group::Arithmetic) {
      if (ir::is_constant(inst.op)) continue;
      if (!has(inst.op, ir::kRegroups)) break;
      e_.set_current(value);
      emit_structure(e_, value);
    } else if ((inst.op == Op::FAdd || inst.op == Op::FSub || inst.op == Op::FMul) &&
               inst.type == ir::kB32) {
      e_.define(value, basic_float(inst), View::Float);
    } else {
      e_.set_current(value);
      emit(value);
    }
  }
  return ir::Value{static_cast<u32>(id)};
}

Id Arithmetic::basic_float(const ir::Inst& inst) {
  uses_f32_ = true;
  const auto op = static_cast<spv::Op>(kEquivalents[static_cast<u8>(inst.op)].number);
  const Id type = e_.float_type();
  const Id x = e_.get(inst.args[0], View::Float);
  const Id result = e_.writer.binary(op, type, x, e_.get(inst.args[1], View::Float));
  if ((inst.flags & ir::kExact) != 0) e_.writer.decorate(result, spv::DecorationNoContraction);
  return result;
}

[[gnu::noinline]] Id Arithmetic::integer(const ir::Inst& inst) {
  switch (inst.op) {
    case Op::Shl: return shift(inst, spv::OpShiftLeftLogical);
    case Op::ShrU: return shift(inst, spv::OpShiftRightLogical);
    case Op::ShrS: return shift(inst, spv::OpShiftRightArithmetic);
    case Op::MulHighU: return high_product(inst, spv::OpUMulExtended);
    case Op::MulHighS: return high_product(inst, spv::OpSMulExtended);
    case Op::Carry: {
      const Id x = e_.get(inst.args[0]);
      const Id sum = e_.writer.op(spv::OpIAdd, e_.uint_type(), {x, e_.get(inst.args[1])});
      return e_.writer.op(spv::OpULessThan, e_.bool_type(), {sum, x});
    }
    default: return emit_equivalent(e_, inst);
  }
}

Id Arithmetic::shift(const ir::Inst& inst, spv::Op op) {
  const u32 largest = inst.type == ir::kB64 ? 63 : 31;
  Id count = e_.get(inst.args[1]);
  if (ir::possible_bits(e_.function, inst.args[1]) > largest) {
    count = e_.writer.op(spv::OpBitwiseAnd, e_.uint_type(), {count, e_.uint_constant(largest)});
  }
  const Id x = e_.get(inst.args[0]);
  return e_.writer.binary(op, e_.type(inst.type), x, count);
}

Id Arithmetic::high_product(const ir::Inst& inst, spv::Op op) {
  const Id word = e_.uint_type();
  const Id pair = e_.writer.type(spv::OpTypeStruct, {word, word});
  const Id product = e_.writer.op(op, pair, {e_.get(inst.args[0]), e_.get(inst.args[1])});
  return e_.writer.op(spv::OpCompositeExtract, word, {product, 1});
}

[[gnu::noinline]] Id Arithmetic::floating(const ir::Inst& inst) {
  (inst.type == ir::kB64 || e_.function[inst.args[0]].type == ir::kB64 ? uses_f64_ : uses_f32_) =
      true;
  const bool exact = (inst.flags & ir::kExact) != 0;
  const auto operand = [&](u32 i) { return e_.get(inst.args[i], View::Float); };
  const auto type = [&] { return e_.type(inst.type, View::Float); };
  const auto uncontracted = [&](Id id) {
    if (exact) e_.writer.decorate(id, spv::DecorationNoContraction);
    return id;
  };
  switch (inst.op) {
    case Op::Fma: e_.require(Feature::FusedMultiplyAdd); [[fallthrough]];
    case Op::FAdd:
    case Op::FSub:
    case Op::FMul: return uncontracted(emit_equivalent(e_, inst));
    case Op::FDiv:
      e_.rely_on(Feature::ExactDivide);
      if (inst.type == ir::kB64) e_.rely_on(Feature::IeeeFunctions64);
      return uncontracted(emit_equivalent(e_, inst));
    case Op::Sqrt:
    case Op::Rsq:
    case Op::Exp2:
    case Op::Log2:
    case Op::Sin:
    case Op::Cos:
    case Op::UToFloat:
      e_.rely_on(inst.type == ir::kB64 ? Feature::IeeeFunctions64 : Feature::IeeeFunctions32);
      return emit_equivalent(e_, inst);
    case Op::FMad: {
      if (!exact &&
          ((inst.flags & ir::kMayFuse) != 0 || e_.approximations.make(Approximation::FusedMad))) {
        return emit_equivalent(e_, inst);
      }
      const Id product = e_.writer.op(spv::OpFMul, type(), {operand(0), operand(1)});
      const Id sum = e_.writer.op(spv::OpFAdd, type(), {product, operand(2)});
      e_.writer.decorate(product, spv::DecorationNoContraction);
      e_.writer.decorate(sum, spv::DecorationNoContraction);
      return sum;
    }
    case Op::FMin:
    case Op::FMax: e_.rely_on(Feature::OrderedMinMax); return emit_equivalent(e_, inst);
    case Op::Saturate:
      e_.rely_on(Feature::OrderedMinMax);
      return e_.writer.glsl(
          GLSLstd450NClamp, type(),
          {operand(0), float_constant(inst.type, 0), float_constant(inst.type, 1)});
    case Op::Ldexp:
      return e_.writer.glsl(GLSLstd450Ldexp, type(), {operand(0), e_.get(inst.args[1])});
    case Op::DoubleToFloat: {
      const Id narrowed = emit_equivalent(e_, inst);
      // Or a driver may cancel it against a conversion back.
      e_.writer.decorate(narrowed, spv::DecorationNoContraction);
      return narrowed;
    }
    case Op::HalfToFloat: return halves_.widened(inst);
    case Op::FloatToHalf: return halves_.narrowed(inst);
    default: return emit_equivalent(e_, inst);
  }
}

Id Arithmetic::float_constant(ir::Type type, float value) {
  const Id id = e_.type(type, View::Float);
  if (type != ir::kB64) return e_.writer.constant(spv::OpConstant, id, {std::bit_cast<u32>(value)});
  const auto bits = std::bit_cast<u64>(double{value});
  return e_.writer.constant(spv::OpConstant, id, {low_half(bits), high_half(bits)});
}

void Arithmetic::declare_mode(Feature feature, spv::Capability capability, spv::ExecutionMode mode,
                              u32 width) {
  e_.require(feature);
  e_.writer.capability(capability);
  e_.writer.execution_mode(mode, {width});
}

namespace {

/// NVIDIA flushes f32 denormals only in a module that neither sets f32's rounding mode nor asks to
/// keep f16's denormals.
bool counts_on_unasked_flushing(const Emitter& e) {
  const ir::HostDenormals wanted = e.function.header.denormals32;
  return wanted != ir::HostDenormals::Kept && wanted != ir::HostDenormals::Unknown &&
         !e.host.features.has(Feature::DenormFlush32);
}

}  // namespace

void Arithmetic::declare_denormal_modes() {
  const FeatureSet& features = e_.host.features;
  const auto keep = [&](Feature feature, u32 width) {
    declare_mode(feature, spv::CapabilityDenormPreserve, spv::ExecutionModeDenormPreserve, width);
  };
  // Many devices have one mode for 16 and 64 bits.
  const bool keeps64 = (halves_.are_used() || uses_f64_) && features.has(Feature::DenormPreserve64);
  if (keeps64) keep(Feature::DenormPreserve64, 64);
  if (uses_f64_ && !keeps64) e_.rely_on(Feature::KeepsDenormals64);
  const bool matches64 =
      keeps64 && features.has(Feature::DenormPreserve16) && !counts_on_unasked_flushing(e_);
  if (matches64 || (halves_.are_used() && !e_.rely_on(Feature::KeepsDenormals16))) {
    keep(Feature::DenormPreserve16, 16);
  }

  // Debian 12's validation layers let f32's mode differ only if it comes last.
  const ir::HostDenormals wanted = e_.function.header.denormals32;
  if (wanted == ir::HostDenormals::Kept) {
    if (!e_.rely_on(Feature::KeepsDenormals32)) keep(Feature::DenormPreserve32, 32);
  } else if (wanted != ir::HostDenormals::Unknown) {
    e_.rely_on(Feature::FlushesDenormals32);
    if (features.has(Feature::DenormFlush32)) {
      declare_mode(Feature::DenormFlush32, spv::CapabilityDenormFlushToZero,
                   spv::ExecutionModeDenormFlushToZero, 32);
    }
  }
}

void Arithmetic::finish() {
  for (const auto& [used, width] :
       {std::pair{halves_.are_used(), 16U}, {uses_f32_, 32U}, {uses_f64_, 64U}}) {
    // Without the feature or the approximation, soften_floats has left only ordinary numbers.
    if (used && !e_.host.features.has(Feature::PreserveSpecialFloats)) {
      e_.approximations.make(Approximation::HostSpecialFloats);
    } else if (used) {
      declare_mode(Feature::PreserveSpecialFloats, spv::CapabilitySignedZeroInfNanPreserve,
                   spv::ExecutionModeSignedZeroInfNanPreserve, width);
    }
    // Many devices have one rounding mode for all widths.
    const bool left_alone = (width == 64 && !e_.host.features.has(Feature::Float64)) ||
                            (width == 32 && counts_on_unasked_flushing(e_));
    if (halves_.are_rounded() && !left_alone) {
      declare_mode(Feature::RoundToEven16, spv::CapabilityRoundingModeRTE,
                   spv::ExecutionModeRoundingModeRTE, width);
    }
  }
  if (halves_.are_used()) {
    e_.require(Feature::Float16);
    e_.writer.capability(spv::CapabilityFloat16);
  }
  declare_denormal_modes();
}

}  // namespace relane::spirv
