#include "spirv/halves.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include "ir/halves.hpp"

namespace relane::spirv {

using ir::Op;

Id Halves::type(u32 count) {
  are_used_ = true;
  const Id half = e_.writer.type(spv::OpTypeFloat, {16});
  return count == 1 ? half : e_.writer.type(spv::OpTypeVector, {half, count});
}

Id Halves::as_pair(ir::Value word) {
  if (results_ && (*results_)[word] != 0) return (*results_)[word];
  const Id pair = type(2);
  return e_.writer.op(spv::OpBitcast, pair, {e_.get(word)});
}

Id Halves::as_word(Id low_half) {
  const Id zero = e_.writer.constant(spv::OpConstant, type(1), {0});
  const Id pair = e_.writer.op(spv::OpCompositeConstruct, type(2), {low_half, zero});
  return e_.writer.op(spv::OpBitcast, e_.uint_type(), {pair});
}

Id Halves::widened(const ir::Inst& half_to_float) {
  const Id pair = as_pair(half_to_float.args[0]);
  const Id half = e_.writer.op(spv::OpCompositeExtract, type(1), {pair, half_to_float.imm});
  return e_.writer.op(spv::OpFConvert, e_.float_type(), {half});
}

Id Halves::narrowed(const ir::Inst& float_to_half) {
  are_rounded_ = true;
  const Id x = e_.get(float_to_half.args[0], View::Float);
  const Id half = e_.writer.op(spv::OpFConvert, type(1), {x});
  // Or a driver may cancel it against a conversion back.
  e_.writer.decorate(half, spv::DecorationNoContraction);
  return as_word(half);
}

Id Halves::operand(const ir::Inst& inst, u32 i) {
  const auto how = ir::HalvesOp::unpack(inst.imm);
  const Id wanted = type(2U - how.is_single);
  const u32 low = how.source_half(i, 0);
  const u32 high = how.source_half(i, 1);
  Id x = as_pair(inst.args[i]);
  if (how.is_single != 0) {
    x = e_.writer.op(spv::OpCompositeExtract, wanted, {x, low});
  } else if (low != 0 || high != 1) {
    x = e_.writer.op(spv::OpVectorShuffle, wanted, {x, x, low, high});
  }
  if (test_bit(u32{how.absolute}, i)) x = e_.writer.glsl(GLSLstd450FAbs, wanted, {x});
  return test_bit(u32{how.negated}, i) ? e_.writer.op(spv::OpFNegate, wanted, {x}) : x;
}

Id Halves::arithmetic(ir::Value value) {
  const ir::Inst& inst = e_.function[value];
  const auto how = ir::HalvesOp::unpack(inst.imm);
  const Op op = how.operation();
  const Id result_type = type(2U - how.is_single);
  const Id x = operand(inst, 0);
  const Id y = operand(inst, 1);
  Id result = 0;
  if (op == Op::FMin || op == Op::FMax) {
    e_.require(Feature::OrderedMinMax);
    result = e_.writer.glsl(op == Op::FMin ? GLSLstd450NMin : GLSLstd450NMax, result_type, {x, y});
  } else {
    are_rounded_ = true;
    if (op == Op::Fma) e_.require(Feature::FusedMultiplyAdd);
    result = op == Op::Fma
                 ? e_.writer.glsl(GLSLstd450Fma, result_type, {x, y, operand(inst, 2)})
                 : e_.writer.binary(op == Op::FAdd ? spv::OpFAdd : spv::OpFMul, result_type, x, y);
    e_.writer.decorate(result, spv::DecorationNoContraction);
  }
  if (how.is_single != 0) return as_word(result);
  if (!results_) results_.emplace(e_.function);
  (*results_)[value] = result;
  return e_.writer.op(spv::OpBitcast, e_.uint_type(), {result});
}

}  // namespace relane::spirv
