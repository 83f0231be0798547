#include "lift/alu/alu.hpp"
#include "lift/alu/bits.hpp"
#include "lift/alu/float_unit.hpp"

namespace relane::lift {

using ir::Builder;
using ir::Op;
using ir::Value;
using isa::Condition;

namespace {

Value compare_floats(FloatUnit& unit, Condition condition, Value x, Value y) {
  Builder& b = unit.b;
  switch (condition) {
    case Condition::False: return Builder::kFalse;
    case Condition::Lt: return unit.less(x, y);
    case Condition::Eq: return unit.equal(x, y);
    case Condition::Le: return unit.at_least(y, x);
    case Condition::Gt: return unit.less(y, x);
    case Condition::Lg: return unit.op(Op::FNe, x, y);
    case Condition::Ge: return unit.at_least(x, y);
    case Condition::Ordered: {
      const Value first = unit.is_nan(x);
      return b.bit_not(b.bit_or(first, unit.is_nan(y)));
    }
    default: {
      const u32 other_outcomes = static_cast<u32>(Condition::True) - static_cast<u32>(condition);
      return b.bit_not(compare_floats(unit, static_cast<Condition>(other_outcomes), x, y));
    }
  }
}

/// The floats of one class and sign, which lie between `first` and the next band's.
struct Band {
  u32 first;
  u32 class_bit;
};

constexpr u32 kBandsPerSign = 6;
using Bands = std::array<Band, 2 * size_t{kBandsPerSign}>;

constexpr Bands bands_of(ir::FloatFormat format) {
  const u32 sign = format.sign();
  const u32 normal = format.smallest_normal();
  const u32 infinity = format.infinity();
  const u32 quiet = format.quiet_nan();
  // clang-format off
  return {{{0, 6},    {1, 7},        {normal, 8},        {infinity, 9},        {infinity + 1, 0},        {quiet, 1},
           {sign, 5}, {sign + 1, 4}, {sign + normal, 3}, {sign + infinity, 2}, {sign + infinity + 1, 0}, {sign + quiet, 1}}};
  // clang-format on
}

/// One range test for each run of wanted bands.
Value is_in_known_classes(Builder& b, ir::FloatFormat format, Value key, u32 classes) {
  const Bands bands = bands_of(format);
  const auto wanted = [&](u32 i) { return test_bit(classes, bands[i].class_bit); };
  bool symmetric = true;
  for (u32 i = 0; i < kBandsPerSign; ++i) symmetric &= wanted(i) == wanted(kBandsPerSign + i);
  if (symmetric) key = b.bit_and(key, format.sign() - 1);

  const u32 count = symmetric ? kBandsPerSign : 2 * kBandsPerSign;
  Value found = Builder::kFalse;
  for (u32 i = 0; i < count; ++i) {
    if (!wanted(i)) continue;
    const u32 first = bands[i].first;
    while (i < count && wanted(i)) ++i;
    const u32 size = (i < bands.size() ? bands[i].first : 2 * format.sign()) - first;
    found = b.bit_or(found, size == 1 ? b.eq(key, first) : b.below(b.add(key, 0 - first), size));
  }
  return found;
}

Value is_in_unknown_classes(Builder& b, ir::FloatFormat format, Value key, Value classes) {
  Value class_mask;
  for (const Band& band : bands_of(format)) {
    const Value own = b.constant(1U << band.class_bit);
    class_mask = class_mask ? b.select(b.below(key, band.first), class_mask, own) : own;
  }
  return b.ne(b.bit_and(classes, class_mask), 0);
}

Value compare_sources(Operands& operands) {
  const isa::OpcodeInfo& info = operands.instruction.info();
  if (isa::is_float(info.src[0]) && info.condition != Condition::Class) {
    FloatUnit unit(operands, info.src[0]);
    const Value x = unit.source(0);
    return compare_floats(unit, info.condition, x, unit.source(1));
  }
  const auto [x, y] = operands.first_two_integers();
  if (info.condition == Condition::Class) return is_in_class(operands.b, info.src[0], x, y);
  return compare_integers(operands.b, info.condition, isa::is_signed(info.src[0]), x, y);
}

}  // namespace

Value is_in_class(Builder& b, isa::Type type, Value bits, Value classes) {
  const ir::FloatMath math(b, b.type_of(bits));
  const ir::FloatFormat format = FloatUnit::is_half(type) ? ir::kF16 : math.format();
  const Value key = math.summary(bits);
  const auto known = b.function().constant(classes);
  return known ? is_in_known_classes(b, format, key, *known)
               : is_in_unknown_classes(b, format, key, classes);
}

void lift_scalar_compare(Context& context, const isa::Instruction& instruction) {
  Operands operands(context, instruction);
  context.set_scc(compare_sources(operands));
}

[[gnu::noinline]] void lift_vector_compare(Context& context, const isa::Instruction& instruction) {
  Operands operands(context, instruction);
  const Value holds = context.modes.select([&] { return compare_sources(operands); });
  context.write_mask(instruction.sdst, holds);
  if (instruction.info().has(isa::kWritesExec)) context.narrow_exec(holds);
}

}  // namespace relane::lift
