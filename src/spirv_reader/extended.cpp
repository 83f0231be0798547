// GLSL.std.450. Each function is spelled as Vulkan's precision rules spell it.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <numbers>

#include "ir/packing.hpp"
#include "spirv_reader/componentwise.hpp"

namespace relane::spirv_reader {
namespace {

class Library {
 public:
  Library(Context& c, std::span<const Id> operands) : c_(c), operands_(operands) {}

  /// Nothing for a function that we lack.
  Values call(u32 function, size_t count) {
    switch (function) {
      case GLSLstd450PackHalf2x16: return pack(ir::Packing::Half2x16);
      case GLSLstd450PackUnorm2x16: return pack(ir::Packing::Unorm2x16);
      case GLSLstd450PackSnorm2x16: return pack(ir::Packing::Snorm2x16);
      case GLSLstd450PackUnorm4x8: return pack(ir::Packing::Unorm4x8);
      case GLSLstd450PackSnorm4x8: return pack(ir::Packing::Snorm4x8);
      case GLSLstd450UnpackHalf2x16: return unpack(ir::Packing::Half2x16);
      case GLSLstd450UnpackUnorm2x16: return unpack(ir::Packing::Unorm2x16);
      case GLSLstd450UnpackSnorm2x16: return unpack(ir::Packing::Snorm2x16);
      case GLSLstd450UnpackUnorm4x8: return unpack(ir::Packing::Unorm4x8);
      case GLSLstd450UnpackSnorm4x8: return unpack(ir::Packing::Snorm4x8);
      case GLSLstd450Length: return {length(whole(0))};
      case GLSLstd450Distance:
        return {length(map(whole(0).size(), [&](const Arguments& x) { return sub(x[0], x[1]); }))};
      case GLSLstd450Cross: return cross(c_.values(operand(0), 3), c_.values(operand(1), 3));
      case GLSLstd450Normalize: {
        const Value scale = c_.op(Op::Rsq, dot(c_, whole(0), whole(0)));
        return map(count, [&](const Arguments& x) { return mul(x[0], scale); });
      }
      case GLSLstd450Reflect: {
        const Value scale = mul(dot(c_, whole(1), whole(0)), number(2));
        return map(count, [&](const Arguments& x) { return sub(x[0], mul(scale, x[1])); });
      }
      case GLSLstd450Refract: return refract(count);
      case GLSLstd450Modf:
      case GLSLstd450ModfStruct:
      case GLSLstd450Frexp:
      case GLSLstd450FrexpStruct: return in_two_parts(function);
      case GLSLstd450InterpolateAtCentroid:
      case GLSLstd450InterpolateAtSample:
      case GLSLstd450InterpolateAtOffset:
        return interpolate_at(c_, function, operand(0), operand(1));
      case GLSLstd450Determinant: return {determinant(c_, operand(0))};
      case GLSLstd450MatrixInverse: return inverse(c_, operand(0));
      case GLSLstd450FaceForward: {
        const Value faces = less(dot(c_, whole(2), whole(1)), number(0));
        return map(count,
                   [&](const Arguments& x) { return pick(faces, x[0], c_.op(Op::FNeg, x[0])); });
      }
      default:
        return map(count, [&](const Arguments& x) { return each(function, x[0], x[1], x[2]); });
    }
  }

 private:
  Value each(u32 function, Value x, Value y, Value z) {
    switch (function) {
      case GLSLstd450Round:
      case GLSLstd450RoundEven: return c_.op(Op::RoundEven, x);
      case GLSLstd450Trunc: return c_.op(Op::Trunc, x);
      case GLSLstd450Floor: return c_.op(Op::Floor, x);
      case GLSLstd450Ceil: return c_.op(Op::Ceil, x);
      case GLSLstd450Fract: return c_.op(Op::Fract, x);
      case GLSLstd450FAbs: return c_.op(Op::FAbs, x);
      case GLSLstd450SAbs: return extreme(Op::MaxS, x, c_.op(Op::Sub, integer_like(x, 0), x));
      case GLSLstd450FSign:
        return pick(less(number(0), x), number(1), pick(less(x, number(0)), number(-1), number(0)));
      case GLSLstd450SSign:
        return extreme(Op::MinS, extreme(Op::MaxS, x, integer_like(x, -1)), integer_like(x, 1));
      case GLSLstd450Radians: return mul(x, number(std::numbers::pi / 180));
      case GLSLstd450Degrees: return mul(x, number(180 / std::numbers::pi));
      case GLSLstd450Sin: return c_.op(Op::Sin, x);
      case GLSLstd450Cos: return c_.op(Op::Cos, x);
      case GLSLstd450Tan: return c_.op(Op::FDiv, c_.op(Op::Sin, x), c_.op(Op::Cos, x));
      case GLSLstd450Asin: return angle(x, leg(x));
      case GLSLstd450Acos: return angle(leg(x), x);
      case GLSLstd450Atan: return angle(x, number(1));
      case GLSLstd450Atan2: return angle(x, y);
      case GLSLstd450Sinh: return mul(sub(exp(x), exp(c_.op(Op::FNeg, x))), number(0.5));
      case GLSLstd450Cosh: return mul(add(exp(x), exp(c_.op(Op::FNeg, x))), number(0.5));
      case GLSLstd450Tanh:
        return sub(number(1), c_.op(Op::FDiv, number(2), add(exp(add(x, x)), number(1))));
      case GLSLstd450Asinh: {
        const Value size = c_.op(Op::FAbs, x);
        const Value result = log(add(size, c_.op(Op::Sqrt, add(mul(size, size), number(1)))));
        return pick(less(x, number(0)), c_.op(Op::FNeg, result), result);
      }
      case GLSLstd450Acosh: return log(add(x, c_.op(Op::Sqrt, sub(mul(x, x), number(1)))));
      case GLSLstd450Atanh:
        return mul(log(c_.op(Op::FDiv, add(number(1), x), sub(number(1), x))), number(0.5));
      case GLSLstd450Pow: return c_.op(Op::Exp2, mul(y, c_.op(Op::Log2, x)));
      case GLSLstd450Exp: return exp(x);
      case GLSLstd450Log: return log(x);
      case GLSLstd450Exp2: return c_.op(Op::Exp2, x);
      case GLSLstd450Log2: return c_.op(Op::Log2, x);
      case GLSLstd450Sqrt: return c_.op(Op::Sqrt, x);
      case GLSLstd450InverseSqrt: return c_.op(Op::Rsq, x);
      // Vulkan leaves a NaN's minimum open, but shaders count on getting the other operand.
      case GLSLstd450FMin:
      case GLSLstd450NMin: return c_.op(Op::FMin, x, y);
      case GLSLstd450FMax:
      case GLSLstd450NMax: return c_.op(Op::FMax, x, y);
      case GLSLstd450UMin: return extreme(Op::MinU, x, y);
      case GLSLstd450UMax: return extreme(Op::MaxU, x, y);
      case GLSLstd450SMin: return extreme(Op::MinS, x, y);
      case GLSLstd450SMax: return extreme(Op::MaxS, x, y);
      case GLSLstd450UClamp: return extreme(Op::MinU, extreme(Op::MaxU, x, y), z);
      case GLSLstd450SClamp: return extreme(Op::MinS, extreme(Op::MaxS, x, y), z);
      case GLSLstd450FClamp:
      case GLSLstd450NClamp:
        if (y == number(0) && z == number(1)) return c_.op(Op::Saturate, x);
        return c_.op(Op::FMin, c_.op(Op::FMax, x, y), z);
      case GLSLstd450FMix: return add(mul(y, z), mul(x, sub(number(1), z)));
      case GLSLstd450Step: return pick(less(y, x), number(0), number(1));
      case GLSLstd450SmoothStep: {
        const Value t = c_.op(Op::Saturate, c_.op(Op::FDiv, sub(z, x), sub(y, x)));
        return mul(mul(t, t), sub(number(3), mul(t, number(2))));
      }
      case GLSLstd450Fma: return c_.op(Op::Fma, x, y, z);
      case GLSLstd450Ldexp: return c_.op(Op::Ldexp, x, y);
      case GLSLstd450FindILsb: return c_.op(Op::FindLsb, x);
      case GLSLstd450FindUMsb: return c_.op(Op::FindMsbU, x);
      case GLSLstd450FindSMsb: return c_.op(Op::FindMsbS, x);
      default: return {};
    }
  }

  Id operand(size_t index) const { return index < operands_.size() ? operands_[index] : 0; }
  Values whole(size_t index) { return c_.values(operand(index)); }
  template <typename Compute>
  Values map(size_t count, const Compute& compute) {
    return map_components(c_, operands_, count, compute);
  }

  Value add(Value x, Value y) { return c_.op(Op::FAdd, x, y); }
  Value exp(Value x) { return c_.op(Op::Exp2, mul(x, number(std::numbers::log2e))); }
  Value log(Value x) { return mul(c_.op(Op::Log2, x), number(std::numbers::ln2)); }
  Value number(double value) { return c_.b.f32(static_cast<float>(value)); }
  Value mul(Value x, Value y) { return c_.op(Op::FMul, x, y); }
  Value sub(Value x, Value y) { return c_.op(Op::FSub, x, y); }
  Value less(Value x, Value y) { return c_.op(Op::FLt, x, y); }
  Value pick(Value condition, Value x, Value y) { return c_.op(Op::Select, condition, x, y); }
  // Cheaper than the IR's own, which promise what a NaN gives.
  Value smaller(Value x, Value y) { return pick(less(y, x), y, x); }
  Value larger(Value x, Value y) { return pick(less(x, y), y, x); }

  Value integer_like(Value x, i64 value) {
    const auto bits = static_cast<u64>(value);
    return c_.b.type_of(x) == ir::kB64 ? c_.b.constant64(bits) : c_.b.constant(low_half(bits));
  }

  /// The IR's own four are only for 32 bits.
  Value extreme(Op op, Value x, Value y) {
    if (c_.b.type_of(x) != ir::kB64) return c_.op(op, x, y);
    const Value below = c_.op(op == Op::MinS || op == Op::MaxS ? Op::LtS : Op::LtU, x, y);
    return op == Op::MinS || op == Op::MinU ? pick(below, x, y) : pick(below, y, x);
  }

  std::array<Value, 2> fraction_and_whole(Value x) {
    const Value whole = c_.op(Op::Trunc, x);
    return {
        pick(c_.op(Op::FEq, x, whole), c_.op(Op::And, x, c_.b.constant(1U << 31)), sub(x, whole)),
        whole};
  }

  std::array<Value, 2> significand_and_exponent(Value x) {
    ir::Builder& b = c_.b;
    const Value is_small = less(c_.op(Op::FAbs, x), number(0x1p-126));
    const Value normal = pick(is_small, mul(x, number(0x1p32)), x);
    if (c_.failed()) return {x, x};
    const Value biased = b.field(normal, 23, 8);
    const Value is_ordinary = b.below(b.add(biased, ~0U), 254);
    const Value exponent = b.sub(biased, b.select(is_small, b.constant(126 + 32), b.constant(126)));
    const Value significand =
        b.op(Op::Insert, normal, b.constant(126), b.constant(23), b.constant(8));
    return {b.select(is_ordinary, significand, x), b.select(is_ordinary, exponent, b.constant(0))};
  }

  /// The second part goes through a pointer, or follows the first in a struct.
  Values in_two_parts(u32 function) {
    const bool is_modf = function == GLSLstd450Modf || function == GLSLstd450ModfStruct;
    Values first;
    Values second;
    for (const Value x : c_.words(operand(0), whole(0).size())) {
      const auto [one, other] = is_modf ? fraction_and_whole(x) : significand_and_exponent(x);
      if (c_.failed()) return {x};
      first.push_back(one);
      second.push_back(other);
    }
    if (function == GLSLstd450Modf || function == GLSLstd450Frexp) {
      store_through(c_, use_pointer(c_, operand(1)), second);
    } else {
      first.insert(first.end(), second.begin(), second.end());
    }
    return first;
  }

  Value length(const Values& x) {
    return x.size() == 1 ? c_.op(Op::FAbs, x[0]) : c_.op(Op::Sqrt, dot(c_, x, x));
  }

  /// The other side of a right triangle whose hypotenuse is 1.
  Value leg(Value x) { return c_.op(Op::Sqrt, mul(sub(number(1), x), add(number(1), x))); }

  /// atan2, by a Taylor series within pi/8 of 0 or of pi/4.
  Value angle(Value y, Value x) {
    constexpr double kPi = std::numbers::pi;
    const Value across = c_.op(Op::FAbs, x);
    const Value up = c_.op(Op::FAbs, y);
    const Value slope = c_.op(Op::FDiv, smaller(across, up), larger(across, up));
    const Value shifts = less(number(std::numbers::sqrt2 - 1), slope);
    const Value t =
        pick(shifts, c_.op(Op::FDiv, sub(slope, number(1)), add(slope, number(1))), slope);
    Value sum = number(-1.0 / 11);
    for (const double divisor : {9, -7, 5, -3, 1})
      sum = add(mul(sum, mul(t, t)), number(1 / divisor));
    Value result = add(mul(sum, t), pick(shifts, number(kPi / 4), number(0)));
    result = pick(less(across, up), sub(number(kPi / 2), result), result);
    result = pick(less(x, number(0)), sub(number(kPi), result), result);
    return pick(less(y, number(0)), c_.op(Op::FNeg, result), result);
  }

  Values refract(size_t count) {
    const Value ratio = c_.scalar(operand(2), ir::kB32);
    const Value cosine = dot(c_, whole(1), whole(0));
    const Value k = sub(number(1), mul(mul(ratio, ratio), sub(number(1), mul(cosine, cosine))));
    const Value scale = add(mul(ratio, cosine), c_.op(Op::Sqrt, k));
    return map(count, [&](const Arguments& x) {
      return pick(less(k, number(0)), number(0), sub(mul(ratio, x[0]), mul(scale, x[1])));
    });
  }

  Values cross(const Values& x, const Values& y) {
    const auto area = [&](u32 i, u32 j) { return sub(mul(x[i], y[j]), mul(x[j], y[i])); };
    return {area(1, 2), area(2, 0), area(0, 1)};
  }

  Values pack(ir::Packing packing) {
    Values parts = c_.values(operand(0), ir::component_count(packing));
    parts.resize(4);
    return {c_.op({.op = Op::PackFloats,
                   .imm = static_cast<u32>(packing),
                   .args = {parts[0], parts[1], parts[2], parts[3]}})};
  }

  Values unpack(ir::Packing packing) {
    const u32 count = ir::component_count(packing);
    const Value vector = c_.b.make({.op = Op::UnpackFloats,
                                    .type = ir::vector_of(ir::kB32, count),
                                    .imm = static_cast<u32>(packing),
                                    .args = {c_.scalar(operand(0), ir::kB32)}});
    Values parts;
    for (u32 i = 0; i < count; ++i) parts.push_back(c_.b.component(vector, i));
    return parts;
  }

  Context& c_;
  std::span<const Id> operands_;
};

}  // namespace

void read_extended(Context& c, const Instruction& inst) {
  const Instruction& import = c.module.definition(inst[0]);
  if (!c.require(import.opcode == spv::Op::OpExtInstImport && inst.size() >= 2,
                 "an extended instruction has no set")) {
    return;
  }
  c.spend(import.size());
  const std::string set = import.text_at(0);
  if (set.starts_with("NonSemantic.")) return;
  if (set != "GLSL.std.450") return c.refuse("the instruction set " + set);
  Values results =
      Library(c, inst.operands.subspan(2)).call(inst[1], c.scalars_of(inst.type).size());
  if (results.empty()) c.refuse(fmt::format("function {} of GLSL.std.450", inst[1]));
  c.define(std::move(results));
}

}  // namespace relane::spirv_reader
