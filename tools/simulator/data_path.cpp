#include "simulator/data_path.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace relane::simulator {
namespace {

using usc::Feed;
using usc::Field;
using usc::Opcode;
using usc::Operation;
using usc::PackFormat;

constexpr std::array kNegate{Field::Negate0, Field::Negate1, Field::Negate2};
constexpr std::array kAbsolute{Field::Absolute0, Field::Absolute1, Field::Absolute2};

float to_float(u32 bits) { return std::bit_cast<float>(bits); }
u32 to_bits(float value) { return std::bit_cast<u32>(value); }

u32 half_from(float value, bool toward_zero) {
  const u32 sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value)) return sign | 0x7e00;
  if (std::isinf(value)) return sign | 0x7c00;
  const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  const float steps = std::ldexp(std::fabs(value), 10 - exponent);
  const auto rounded = static_cast<u32>(toward_zero ? steps : std::nearbyint(steps));
  const u32 magnitude = (static_cast<u32>(exponent + 14) << 10) + rounded;
  return sign | std::min(magnitude, toward_zero ? 0x7bffU : 0x7c00U);
}

float from_half(u32 half) {
  const u32 exponent = bit_field(half, 10, 5);
  const u32 fraction = bit_field(half, 0, 10);
  const float magnitude =
      exponent == 31 ? to_float(0x7f800000 | fraction << 13)
                     : std::ldexp(static_cast<float>(fraction + (exponent == 0 ? 0 : 1024)),
                                  static_cast<int>(std::max(exponent, 1U)) - 25);
  return test_bit(half, 15) ? -magnitude : magnitude;
}

/// An integer format's element.
struct Element {
  u32 width = 0;
  bool is_signed = false;

  double largest() const { return low_mask(is_signed ? width - 1 : width); }
};

/// Floats of 11 and 10 bits are halves without the sign and the last places.
u32 small_float_from(float value, u32 width) {
  if (!std::isnan(value) && std::signbit(value)) return 0;
  return (half_from(value, true) & 0x7fff) >> (15 - width);
}

std::optional<Element> element_of(PackFormat format) {
  switch (format) {
    case PackFormat::U8888: return Element{8, false};
    case PackFormat::S8888: return Element{8, true};
    case PackFormat::U1616: return Element{16, false};
    case PackFormat::S1616: return Element{16, true};
    case PackFormat::U32: return Element{32, false};
    case PackFormat::S32: return Element{32, true};
    default: return std::nullopt;
  }
}

template <typename T>
std::optional<bool> compare(usc::Test test, T left, T right) {
  switch (test) {
    case usc::Test::Zero: return left == 0;
    case usc::Test::Positive: return left > 0;
    case usc::Test::NotNegative: return left >= T{0};
    case usc::Test::Equal: return left == right;
    case usc::Test::Greater: return left > right;
    case usc::Test::GreaterEqual: return left >= right;
    case usc::Test::NotEqual: return left != right;
    case usc::Test::Less: return left < right;
    case usc::Test::LessEqual: return left <= right;
    default: return std::nullopt;
  }
}

class DataPath {
 public:
  DataPath(const usc::Group& group, const PathInput& input) : group_(group), input_(input) {}

  std::optional<PathOutput> evaluate() {
    output_.predicate = input_.predicate;
    if (group_.unit == usc::Unit::Main) {
      main();
    } else {
      bitwise();
    }
    if (unknown_) return std::nullopt;
    return output_;
  }

 private:
  u32 unknown() {
    unknown_ = true;
    return 0;
  }
  u32& feed(Feed which) { return feeds_[static_cast<u32>(which)]; }

  void main() {
    const usc::Routing& routing = group_.routing;
    feed(Feed::Through) = input_.sources[routing.through];
    feed(Feed::Phase0) = arithmetic(group_.phases[usc::kPhase0], 0);
    feed(Feed::Phase1) = arithmetic(group_.phases[usc::kPhase1], 3);
    if (const Operation& packing = group_.phases[usc::kPhase2]) {
      feed(Feed::Pack) = pack(packing, to_float(feed(routing.pack)));
    }
    bool passed = false;
    if (const Operation& testing = group_.phases[usc::kTestPhase]) {
      passed = test(testing, feed(routing.test_left), feed(routing.test_right));
      if (testing.has(Field::WritesPredicate)) output_.predicate = passed;
    }
    output_.results = {feed(routing.results[0]), feed(routing.results[1])};

    const Operation& move = group_.phases[usc::kMovePhase];
    if (!move || !(passed || move.has(Field::Always))) return;
    u32 mask = 0;
    for (u32 i = 0; i < 4; ++i) mask |= test_bit(move.get(Field::ByteMask), i) ? 0xffU << 8 * i : 0;
    output_.results = {(feed(move.get<Feed>(Field::Moved0)) & mask) | (output_.results[0] & ~mask),
                       feed(move.get<Feed>(Field::Moved1))};
  }

  u32 arithmetic(const Operation& operation, u32 first) {
    if (!operation) return 0;
    if (operation.opcode == Opcode::Unpack) return unpack(operation, input_.sources[first]);
    if (operation.opcode >= Opcode::Add6432) return integer(operation, first);
    const auto source = [&](u32 i) {
      u32 bits = input_.sources[first + i];
      if (operation.has(Field::Floor) && i == (operation.opcode == Opcode::FMad ? 2 : 0)) {
        bits = to_bits(std::floor(to_float(bits)));
      }
      if (operation.has(kAbsolute[i])) bits &= 0x7fffffff;
      return operation.has(kNegate[i]) ? bits ^ 0x80000000 : bits;
    };
    // A derivative's source has been replaced by the difference between two lanes.
    if (operation.opcode >= Opcode::DerivativeX) return source(0);
    const float value =
        floating(operation.opcode, to_float(source(0)), to_float(source(1)), to_float(source(2)));
    if (!operation.has(Field::Saturate)) return to_bits(value);
    return to_bits(value > 0 ? std::min(value, 1.0F) : 0);
  }

  static float floating(Opcode opcode, float a, float b, float c) {
    switch (opcode) {
      case Opcode::FAdd: return a + b;
      case Opcode::FMul: return a * b;
      case Opcode::FMad: return std::fma(a, b, c);
      case Opcode::FRcp: return 1 / a;
      case Opcode::FRsq: return static_cast<float>(1 / std::sqrt(double{a}));
      case Opcode::FLog: return std::log2(a);
      default: return std::exp2(a);
    }
  }

  u32 integer(const Operation& operation, u32 first) {
    const auto extend = [&](u32 bits) {
      return operation.has(Field::Signed) ? static_cast<u64>(static_cast<i32>(bits)) : bits;
    };
    const auto modify = [&](u32 i, u64 value) {
      if (operation.has(kAbsolute[i]) && static_cast<i64>(value) < 0) value = 0 - value;
      return operation.has(kNegate[i]) ? 0 - value : value;
    };
    const u32 a = input_.sources[first];
    const u32 b = input_.sources[first + 1];
    const u32 c = input_.sources[first + 2];
    u64 sum = operation.has(Field::CarryIn) && input_.predicate ? 1 : 0;
    sum += operation.opcode == Opcode::Add6432 ? modify(0, join_halves(a, b))
                                               : modify(0, extend(a)) * modify(1, extend(b));
    sum += modify(
        2, operation.opcode == Opcode::IMad64 ? join_halves(c, feed(Feed::Through)) : extend(c));
    if (operation.opcode != Opcode::IMad32) feed(Feed::Through) = high_half(sum);
    return low_half(sum);
  }

  u32 unpack(const Operation& operation, u32 word) {
    const auto format = operation.get<PackFormat>(Field::Format);
    const u32 index = operation.get(Field::Element) + input_.repetition;
    if (format == PackFormat::F16F16 && index < 2) {
      return to_bits(from_half(bit_field(word, 16 * index, 16)));
    }
    const std::optional<Element> element = element_of(format);
    if (!element || index * element->width >= 32) return unknown();
    const u32 bits = bit_field(word, index * element->width, element->width);
    const double value = element->is_signed ? sign_extend(bits, element->width) : double(bits);
    if (!operation.has(Field::Scale)) return to_bits(static_cast<float>(value));
    if (element->width == 32) return unknown();
    return to_bits(static_cast<float>(std::max(value / element->largest(), -1.0)));
  }

  u32 pack(const Operation& operation, float value) {
    const auto format = operation.get<PackFormat>(Field::Format);
    const bool toward_zero = operation.has(Field::TowardZero);
    if (format == PackFormat::Zero) return 0;
    if (format == PackFormat::One) return to_bits(1);
    if (format == PackFormat::F16F16 && input_.repetition < 2) {
      return input_.packed | half_from(value, toward_zero) << (16 * input_.repetition);
    }
    if (format == PackFormat::F111110 && input_.repetition < 3) {
      return input_.packed | small_float_from(value, input_.repetition < 2 ? 11 : 10)
                                 << (11 * input_.repetition);
    }
    std::optional<Element> element = element_of(format);
    if (format == PackFormat::U1010102) element = Element{10};
    if (!element || input_.repetition * element->width >= 32) return unknown();
    const u32 first = element->width * input_.repetition;
    element->width = std::min(element->width, 32 - first);
    if (std::isnan(value)) value = 0;
    if (operation.has(Field::Scale)) {
      value = std::clamp(value, -1.0F, 1.0F) * static_cast<float>(element->largest());
    }
    const double rounded = toward_zero ? std::trunc(value) : std::nearbyint(value);
    const double smallest = element->is_signed ? -element->largest() - 1 : 0;
    const auto bits = static_cast<u32>(i64(std::clamp(rounded, smallest, element->largest())));
    return input_.packed | (bits & low_mask(element->width)) << first;
  }

  bool test(const Operation& operation, u32 left, u32 right) {
    const auto kind = operation.get<usc::Test>(Field::Test);
    std::optional<bool> passed;
    switch (operation.get<usc::TestType>(Field::TestType)) {
      case usc::TestType::F32: passed = compare(kind, to_float(left), to_float(right)); break;
      case usc::TestType::U32: passed = compare(kind, left, right); break;
      case usc::TestType::S32: passed = compare(kind, i32(left), i32(right)); break;
    }
    unknown_ |= !passed;
    return passed.value_or(false);
  }

  void bitwise() {
    const std::array<u32, 6>& s = input_.sources;
    const Operation& first = group_.phases[usc::kPhase0];
    const Operation& logical = group_.phases[usc::kPhase1];
    const Operation& shifting = group_.phases[usc::kPhase2];
    // PCO never trusts a mask of width 0, which suggests that it stands for 32.
    const u32 width = (s[0] - 1) % 32 + 1;
    u32 mask = first.opcode >= Opcode::BitImmediate ? first.get(Field::Immediate) : s[1];
    if (first.opcode == Opcode::BitMask) mask = low_mask(width) << (s[1] % 32);
    const u32 shifted = first_shift(first.get<usc::FirstShift>(Field::FirstShift), s[2], s[1]);
    const u32 counted = count(first.get<usc::BitCount>(Field::BitCount),
                              first.has(Field::CountShifted) ? shifted : s[2]);
    u32 value = mask;
    if (logical) {
      value = logic(logical.get<usc::Logic>(Field::Logic),
                    logical.has(Field::MaskA) ? shifted & mask : shifted,
                    logical.has(Field::MaskB) ? s[3] & ~mask : s[3]);
    }
    if (shifting) {
      const u32 mask_top = std::min(width + s[1] % 32, 32U);
      value = shift(shifting.get<usc::Shift>(Field::Shift), value, s[4] % 32, mask_top);
    }
    if (shifting.has(Field::WritesPredicate)) {
      const u32 tested = shifting.has(Field::TestCount) ? counted : value;
      output_.predicate = (tested != 0) == shifting.has(Field::TestNonZero);
    }
    output_.results = {value, counted};
  }

  u32 first_shift(usc::FirstShift kind, u32 value, u32 amount) {
    if (kind == usc::FirstShift::Bypass) return value;
    if (kind == usc::FirstShift::Left) return value << (amount % 32);
    if (kind != usc::FirstShift::Reverse) return unknown();
    u32 reversed = 0;
    for (u32 i = 0; i < 32; ++i) reversed |= bit_field(value, i, 1) << (31 - i);
    return reversed;
  }

  u32 count(usc::BitCount kind, u32 value) {
    switch (kind) {
      case usc::BitCount::Ones: return std::popcount(value);
      case usc::BitCount::Bypass: return value;
      case usc::BitCount::TopBit: return 31 - std::countl_zero(value);
    }
    return unknown();
  }

  u32 logic(usc::Logic kind, u32 a, u32 b) {
    switch (kind) {
      case usc::Logic::Or: return a | b;
      case usc::Logic::And: return a & b;
      case usc::Logic::Xor: return a ^ b;
      case usc::Logic::Nor: return ~(a | b);
      case usc::Logic::Nand: return ~(a & b);
      case usc::Logic::Xnor: return ~(a ^ b);
      case usc::Logic::Bypass: return a;
    }
    return unknown();
  }

  u32 shift(usc::Shift kind, u32 value, u32 amount, u32 mask_top) {
    switch (kind) {
      case usc::Shift::Left: return value << amount;
      case usc::Shift::Right: return value >> amount;
      case usc::Shift::Rotate: return std::rotl(value, static_cast<int>(amount));
      case usc::Shift::SignedRight: return static_cast<i32>(value) >> amount;
      case usc::Shift::SignedFromMask: return sign_extend(value, mask_top) >> amount;
    }
    return unknown();
  }

  const usc::Group& group_;
  const PathInput& input_;
  std::array<u32, 4> feeds_{};
  PathOutput output_;
  bool unknown_ = false;
};

}  // namespace

std::optional<PathOutput> evaluate(const usc::Group& group, const PathInput& input) {
  return DataPath(group, input).evaluate();
}

}  // namespace relane::simulator
