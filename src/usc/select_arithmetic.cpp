#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "ir/packing.hpp"
#include "usc/ir_forms.hpp"
#include "usc/selector.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Value;

constexpr u32 kFloatSign = 0x80000000;

/// A float source with its modifiers, which apply in this order.
struct FloatSource {
  Register word;
  bool floor = false;
  bool absolute = false;
  bool negated = false;
};

Fields format_of(ir::Packing packing) {
  return {{Field::Format, kPackFormats[static_cast<u32>(packing)]},
          {Field::Scale, packing != ir::Packing::Half2x16 && packing != ir::Packing::Float111110}};
}

/// What packing constants into a normalised format gives.
std::optional<u32> packed_constant(std::span<const Register> floats, const Fields& fields) {
  const auto format = fields.get<PackFormat>(Field::Format);
  if (format == PackFormat::U1010102) return {};
  const bool is_signed = format == PackFormat::S8888 || format == PackFormat::S1616;
  const auto width = static_cast<u32>(32 / floats.size());
  u32 word = 0;
  for (u32 i = 0; i < floats.size(); ++i) {
    const auto value = std::bit_cast<float>(floats[i].index);
    if (floats[i].bank != Bank::Literal || !fields.has(Field::Scale) || std::isnan(value))
      return {};
    const auto largest = static_cast<float>(low_mask(is_signed ? width - 1 : width));
    const float scaled = std::clamp(value, is_signed ? -1.0F : 0.0F, 1.0F) * largest;
    word |= (static_cast<u32>(std::lrint(scaled)) & low_mask(width)) << (width * i);
  }
  return word;
}

class ArithmeticSelector {
 public:
  explicit ArithmeticSelector(Selector& selector) : s_(selector), f_(selector.function) {}

  bool select(Value value) {
    const ir::Inst& inst = f_[value];
    if (inst.op == Op::UnpackFloats) {
      const Fields format = format_of(static_cast<ir::Packing>(inst.imm));
      s_.define(value, unpack(s_.word(inst.args[0]), format, inst.type.count), inst.type.count);
    } else if (inst.op == Op::Add && inst.type == ir::kB64) {
      s_.define(value, wide_sum(inst.args[0], inst.args[1]));
    } else if (inst.op == Op::Select || has(inst.op, ir::kBitwise)) {
      std::vector<Register> words(s_.word_count(value));
      for (u32 i = 0; i < words.size(); ++i) {
        words[i] = inst.op == Op::Select ? choose(inst, i) : logic(inst, i);
      }
      s_.define(value, words);
    } else {
      std::optional<Register> result = integer(inst);
      if (!result) result = comparison(inst, false);
      if (!result) result = floating(inst, false);
      if (!result) result = conversion(inst);
      if (!result) return false;
      s_.define(value, *result);
    }
    return true;
  }

 private:
  Register word(Value value) const { return s_.word(value); }

  // Integers. The one adder also multiplies.

  /// Gives the factors of `value` if it is a product that costs nothing more than a sum.
  std::optional<std::array<Register, 2>> factors(Value value) const {
    const ir::Inst& inst = f_[value];
    if (inst.op == Op::Mul) return std::array{word(inst.args[0]), word(inst.args[1])};
    const std::optional<u32> count = inst.op == Op::Shl ? f_.constant(inst.args[1]) : std::nullopt;
    if (!count || !find_constant(1U << *count % 32)) return std::nullopt;
    return std::array{word(inst.args[0]), literal(1U << *count % 32)};
  }

  Register multiply_add(std::array<Register, 2> product, Register addend, Fields fields = {}) {
    if (!reaches(1, product[1])) std::swap(product[0], product[1]);
    return s_.compute(Shape::Arithmetic, {Opcode::IMad32, fields},
                      {product[0], product[1], addend});
  }

  Register sum(Value x, Value y) {
    if (!factors(x)) std::swap(x, y);
    return multiply_add(factors(x).value_or(std::array{word(x), kOne}), word(y));
  }

  std::array<Register, 2> wide_product(Register x, Register y, Register low, Register high,
                                       bool is_signed = false) {
    const std::array result{s_.code.new_range(), s_.code.new_range()};
    if (!reaches(1, y)) std::swap(x, y);
    s_.emit(make_group(Shape::MultiplyWide, {{}, {{Field::Signed, is_signed}}}, {x, y, low, high},
                       result[0], result[1]));
    return result;
  }

  std::array<Register, 2> wide_sum(Value x, Value y) {
    if (s_.word(y, 1) == literal(0)) std::swap(x, y);
    std::array result = wide_product(word(x), kOne, word(y), s_.word(y, 1));
    if (s_.word(x, 1) != literal(0)) result[1] = multiply_add({s_.word(x, 1), kOne}, result[1]);
    return result;
  }

  Register extreme(Test test, TestType type, Value x, Value y) {
    return s_.compute(Shape::Extreme, {{}, {{Field::Test, test}, {Field::TestType, type}}},
                      {.s0 = word(x), .s3 = word(y)});
  }

  Register shift(Shift kind, Register value, Register count) {
    return s_.compute(Shape::Shift, {{}, {{Field::Shift, kind}}}, {.s1 = value, .s4 = count});
  }

  std::optional<Register> integer(const ir::Inst& inst) {
    const auto [x, y, z, w] = inst.args;
    switch (inst.op) {
      case Op::Add: return sum(x, y);
      case Op::Sub:
        return multiply_add(factors(x).value_or(std::array{word(x), kOne}), word(y),
                            {{Field::Signed, true}, {Field::Negate2, true}});
      case Op::Mul: return multiply_add({word(x), word(y)}, kZero);
      case Op::MulHighU: return wide_product(word(x), word(y), kZero, kZero)[1];
      case Op::MulHighS: return wide_product(word(x), word(y), kZero, kZero, true)[1];
      case Op::Shl: return shift(Shift::Left, word(x), word(y));
      case Op::ShrU: return shift(Shift::Right, word(x), word(y));
      case Op::ShrS: return shift(Shift::SignedRight, word(x), word(y));
      case Op::MinU: return extreme(Test::Less, TestType::U32, x, y);
      case Op::MaxU: return extreme(Test::Greater, TestType::U32, x, y);
      case Op::MinS: return extreme(Test::Less, TestType::S32, x, y);
      case Op::MaxS: return extreme(Test::Greater, TestType::S32, x, y);
      case Op::BitCount: return count({{Field::BitCount, BitCount::Ones}}, x);
      case Op::FindMsbU: return count({{Field::BitCount, BitCount::TopBit}}, x);
      case Op::BitReverse:
        return count({{Field::BitCount, BitCount::Bypass},
                      {Field::CountShifted, true},
                      {Field::FirstShift, FirstShift::Reverse}},
                     x);
      case Op::ExtractU:
      case Op::ExtractS: {
        const Shift kind = inst.op == Op::ExtractU ? Shift::Right : Shift::SignedFromMask;
        return s_.compute(Shape::Extract, {{}, {{Field::Shift, kind}}},
                          {.s0 = word(z), .s1 = word(y), .s2 = word(x), .s4 = word(y)});
      }
      case Op::Insert: return s_.compute(Shape::Insert, {}, {word(w), word(z), word(y), word(x)});
      default: return std::nullopt;
    }
  }

  Register count(const Fields& fields, Value value) {
    return s_.compute(Shape::Count, {{}, fields}, {.s2 = word(value)});
  }

  // Bools are all ones or zero, so they share the bitwise operations.

  Register logic(const ir::Inst& inst, u32 index) {
    if (inst.op == Op::Not) {
      if (const auto negated = comparison(f_[inst.args[0]], true)) return *negated;
    }
    const Logic kind = inst.op == Op::And   ? Logic::And
                       : inst.op == Op::Or  ? Logic::Or
                       : inst.op == Op::Xor ? Logic::Xor
                                            : Logic::Xnor;
    return s_.compute(Shape::Logic, {{}, {{Field::Logic, kind}}},
                      {.s2 = s_.word(inst.args[0], index),
                       .s3 = inst.op == Op::Not ? kZero : s_.word(inst.args[1], index)});
  }

  std::optional<Register> comparison(const ir::Inst& inst, bool negated) {
    const Value x = inst.args[0];
    const Value y = inst.args[1];
    const auto compare = [&](TestType type, Test test, Test opposite, Value left, Value right) {
      return s_.compute(Shape::Compare,
                        {{}, {{Field::Test, negated ? opposite : test}, {Field::TestType, type}}},
                        {.s0 = word(left), .s3 = word(right)});
    };
    using enum TestType;
    // With a NaN, an ordered comparison has no opposite.
    if (negated && (inst.op == Op::FLt || inst.op == Op::FLe)) return std::nullopt;
    switch (inst.op) {
      case Op::Eq: return compare(S32, Test::Equal, Test::NotEqual, x, y);
      case Op::Ne: return compare(S32, Test::NotEqual, Test::Equal, x, y);
      case Op::LtU: return compare(U32, Test::Less, Test::GreaterEqual, x, y);
      case Op::LeU: return compare(U32, Test::GreaterEqual, Test::Less, y, x);
      case Op::LtS: return compare(S32, Test::Less, Test::GreaterEqual, x, y);
      case Op::LeS: return compare(S32, Test::GreaterEqual, Test::Less, y, x);
      case Op::FEq: return compare(F32, Test::Equal, Test::NotEqual, x, y);
      case Op::FLt: return compare(F32, Test::Less, {}, x, y);
      case Op::FLe: return compare(F32, Test::GreaterEqual, {}, y, x);
      case Op::IsNan: return compare(F32, Test::NotEqual, Test::Equal, x, x);
      default: return std::nullopt;
    }
  }

  Register choose(const ir::Inst& inst, u32 index) {
    auto [condition, x, y, unused] = inst.args;
    const ir::Inst& test = f_[condition];
    if (test.op == Op::FLt && test.args[0] == x && test.args[1] == y) {
      return extreme(Test::Less, TestType::F32, x, y);
    }
    if (test.op == Op::FLt && test.args[0] == y && test.args[1] == x) {
      return extreme(Test::Greater, TestType::F32, x, y);
    }
    // A load leaves zero in the lanes that skip it.
    const ir::Inst& source = f_[x].op == Op::Component ? f_[f_[x].args[0]] : f_[x];
    if (source.op == Op::Load && source.args[0] == condition && s_.word(y, index) == literal(0)) {
      return s_.word(x, index);
    }
    const Selector::Truth truth = s_.truth_of(condition);
    if (truth.on_zero) std::swap(x, y);
    return s_.compute(Shape::Choose,
                      {{}, {{Field::Test, Test::Positive}, {Field::TestType, TestType::U32}}},
                      {.s0 = s_.word(x, index), .s1 = truth.word, .s3 = s_.word(y, index)});
  }

  // Floats.

  /// Takes the negations, absolute values and floor around a value as modifiers.
  FloatSource float_source(Value value, bool may_floor = false) const {
    FloatSource source;
    for (; f_[value].op == Op::FNeg || f_[value].op == Op::FAbs; value = f_[value].args[0]) {
      source.negated ^= f_[value].op == Op::FNeg && !source.absolute;
      source.absolute |= f_[value].op == Op::FAbs;
    }
    source.floor = may_floor && f_[value].op == Op::Floor;
    source.word = word(source.floor ? f_[value].args[0] : value);
    const u32 bits = source.word.index;
    if (source.word.bank == Bank::Literal && !source.floor && !source.absolute &&
        !find_constant(bits) && find_constant(bits ^ kFloatSign)) {
      return {.word = literal(bits ^ kFloatSign), .negated = !source.negated};
    }
    return source;
  }

  Register float_group(Opcode opcode, std::initializer_list<FloatSource> sources,
                       bool saturate = false) {
    constexpr std::array kNegate{Field::Negate0, Field::Negate1, Field::Negate2};
    constexpr std::array kAbsolute{Field::Absolute0, Field::Absolute1, Field::Absolute2};
    Operation operation(opcode, {{Field::Saturate, saturate}});
    std::array<std::optional<Register>, 3> words;
    u32 position = 0;
    for (const FloatSource& source : sources) {
      operation.set(kNegate[position], source.negated);
      operation.set(kAbsolute[position], source.absolute);
      if (source.floor) operation.set(Field::Floor, true);
      words[position++] = source.word;
    }
    return s_.compute(Shape::Arithmetic, operation, {words[0], words[1], words[2]});
  }

  /// Only the first source of a sum can be negated or floored, or be in every bank.
  Register float_sum(Value x, Value y, bool subtract, bool saturate) {
    FloatSource first = float_source(x, true);
    FloatSource second = float_source(y, true);
    second.negated ^= subtract;
    const auto demands = [](const FloatSource& source) {
      return source.negated || source.floor || !reaches(1, source.word);
    };
    if (subtract || (demands(second) && !demands(first))) {
      std::swap(first, second);
      y = x;
    }
    if (second.negated || second.floor) second = {word(y)};
    return float_group(Opcode::FAdd, {first, second}, saturate);
  }

  /// A product's sign goes on its first source.
  std::array<FloatSource, 2> float_factors(Value x, Value y) const {
    std::array sources{float_source(x), float_source(y)};
    if (!reaches(1, sources[1].word)) std::swap(sources[0], sources[1]);
    sources[0].negated ^= std::exchange(sources[1].negated, false);
    return sources;
  }

  std::optional<Register> floating(const ir::Inst& inst, bool saturate) {
    const auto [x, y, z, unused] = inst.args;
    if (inst.op == Op::FAdd || inst.op == Op::FSub)
      return float_sum(x, y, inst.op == Op::FSub, saturate);
    if (inst.op == Op::FMul || inst.op == Op::Fma || inst.op == Op::FMad) {
      const auto [left, right] = float_factors(x, y);
      return z ? float_group(Opcode::FMad, {left, right, float_source(z, true)}, saturate)
               : float_group(Opcode::FMul, {left, right}, saturate);
    }
    if (saturate) return std::nullopt;
    switch (inst.op) {
      case Op::Saturate:
        if (const std::optional<Register> fused = floating(f_[x], true)) return fused;
        return float_group(Opcode::FAdd, {float_source(x, true), {kZero}}, true);
      case Op::FNeg:
      case Op::FAbs: return float_group(Opcode::Bypass, {float_source(s_.current)});
      // Adding -0 changes nothing, not even a zero's sign.
      case Op::Floor: return float_group(Opcode::FAdd, {{word(x), true}, {kSignBit}});
      case Op::FDiv: return reciprocal(x, y);
      case Op::Derivative:
        return float_group(static_cast<Opcode>(static_cast<u32>(Opcode::DerivativeX) + inst.imm),
                           {{word(x)}});
      case Op::Rsq: return float_group(Opcode::FRsq, {float_source(x)});
      case Op::Exp2: return float_group(Opcode::FExp, {float_source(x)});
      case Op::Log2: return float_group(Opcode::FLog, {float_source(x)});
      default: return std::nullopt;
    }
  }

  std::optional<Register> reciprocal(Value numerator, Value denominator) {
    if (!f_.is_constant(numerator, std::bit_cast<u32>(1.0F))) return std::nullopt;
    return float_group(Opcode::FRcp, {float_source(denominator)});
  }

  // Conversions all go through the packer and the unpacker.

  Register unpack(Register source, const Fields& format, u32 count = 1) {
    const Register result = s_.code.new_range(count);
    Group group = make_group(Shape::Arithmetic, {Opcode::Unpack, format}, {source}, result);
    group.repeat = static_cast<u8>(count);
    s_.emit(group);
    return result;
  }

  std::optional<Register> conversion(const ir::Inst& inst) {
    const Register x = word(inst.args[0]);
    const auto format = [](PackFormat which, bool toward_zero = false) {
      return Fields{{Field::Format, which}, {Field::TowardZero, toward_zero}};
    };
    switch (inst.op) {
      case Op::FloatToS: return pack_floats(s_, std::array{x}, format(PackFormat::S32, true));
      case Op::FloatToU: return pack_floats(s_, std::array{x}, format(PackFormat::U32, true));
      case Op::SToFloat: return unpack(x, format(PackFormat::S32));
      case Op::UToFloat: return unpack(x, format(PackFormat::U32));
      case Op::HalfToFloat: return unpack(x, format(PackFormat::F16F16), inst.imm + 1) + inst.imm;
      case Op::FloatToHalf:
      case Op::FloatToHalfRtz:
        return pack_floats(s_, std::array{x, literal(0)},
                           format(PackFormat::F16F16, inst.op == Op::FloatToHalfRtz));
      case Op::PackFloats: {
        const auto packing = static_cast<ir::Packing>(inst.imm);
        const std::array floats{x, word(inst.args[1]), word(inst.args[2]), word(inst.args[3])};
        return pack_floats(s_, std::span(floats).first(ir::component_count(packing)),
                           format_of(packing));
      }
      default: return std::nullopt;
    }
  }

  Selector& s_;
  const ir::Function& f_;
};

}  // namespace

Register pack_floats(Selector& s, std::span<const Register> floats, Fields format,
                     std::optional<Register> target) {
  if (const std::optional<u32> bits = packed_constant(floats, format)) {
    if (target) s.copy(*target, literal(*bits));
    return literal(*bits);
  }
  const Register source = s.collate(floats);
  if (!target) target = s.code.new_range();
  Group group = make_group(Shape::Pack, {{}, format}, {.s2 = source}, target);
  group.repeat = static_cast<u8>(floats.size());
  s.emit(group);
  return *target;
}

bool select_arithmetic(Selector& s, Value value) { return ArithmeticSelector(s).select(value); }

}  // namespace relane::usc
