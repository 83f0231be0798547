// One component's bits as a number, and back.
#include "resources/lower/choose.hpp"
#include "resources/lower/formats.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;
using isa::NumberFormat;

class ComponentCodec {
 public:
  ComponentCodec(ir::Builder& builder, Value width, Value number)
      : b_(builder),
        width_(width),
        number_(number),
        signed_(is(NumberFormat::Snorm, NumberFormat::Sscaled, NumberFormat::Sint,
                   NumberFormat::SnormOgl)) {}

  Value decode(Value bits) {
    const Value integer = pick(
        signed_, [&] { return b_.op(Op::ExtractS, bits, b_.constant(0), width_); },
        [&] { return bits; });
    return pick(
        is(NumberFormat::Uint, NumberFormat::Sint), [&] { return integer; },
        [&] {
          return pick(
              is(NumberFormat::Float), [&] { return decode_float(bits); },
              [&] { return decode_fixed(integer); });
        });
  }

  Value encode_for_buffer(Value value) {
    return pick(
        is(NumberFormat::Float),
        [&] {
          return pick(
              b_.eq(width_, 32), [&] { return value; }, [&] { return truncate_float(value); });
        },
        [&] { return encode_integer(with_ties_away(value)); });
  }

  Value encode(Value value) {
    return pick(
        is(NumberFormat::Float), [&] { return encode_float(value); },
        [&] { return encode_integer(value); });
  }

 private:
  template <typename... Formats>
  Value is(Formats... formats) {
    return is_one_of(b_, number_, formats...);
  }
  template <typename Then, typename Otherwise>
  Value pick(Value condition, Then then, Otherwise otherwise) {
    return choose(b_, condition, then, otherwise);
  }

  Value exact(Op op, Value a, Value b) {
    return b_.make({.op = op, .flags = ir::kExact, .args = {a, b}});
  }
  Value convert(Op op, Value a) { return b_.make({.op = op, .type = ir::kB32, .args = {a}}); }
  Value ones(Value count) {
    return b_.op(Op::ShrU, b_.constant(~0U), b_.sub(b_.constant(32), count));
  }
  Value highest() { return b_.select(signed_, b_.shr(ones(width_), 1), ones(width_)); }
  /// The power of two of a norm's divisor, 2^n - 1.
  Value norm_bits() { return b_.select(is(NumberFormat::Snorm), b_.add(width_, ~0U), width_); }

  /// Floats of 10 and 11 bits are halves without the sign and the last places.
  Value decode_float(Value bits) {
    return pick(
        b_.eq(width_, 32), [&] { return bits; },
        [&] {
          const Value fifteen = b_.constant(15);
          const Value missing = b_.sub(fifteen, b_.op(Op::MinU, width_, fifteen));
          return b_.op(Op::HalfToFloat, b_.op(Op::Shl, bits, missing));
        });
  }

  Value decode_fixed(Value integer) {
    Value number = pick(
        signed_, [&] { return convert(Op::SToFloat, integer); },
        [&] { return convert(Op::UToFloat, integer); });
    number = pick(
        is(NumberFormat::SnormOgl),
        [&] { return exact(Op::FAdd, exact(Op::FAdd, number, number), b_.f32(1)); },
        [&] { return number; });
    return pick(
        is(NumberFormat::Uscaled, NumberFormat::Sscaled), [&] { return number; },
        [&] {
          const Value norm = divide_by_ones(number, norm_bits());
          return pick(
              is(NumberFormat::Snorm), [&] { return b_.op(Op::FMax, norm, b_.f32(-1)); },
              [&] { return norm; });
        });
  }

  /// x / (2^n - 1), correctly rounded for n up to 16, which Vulkan's division is not. The first
  /// term of x * 2^-n + x * 2^-n / (2^n - 1) is exact, and the second's error is too small to
  /// count.
  Value divide_by_ones(Value x, Value n) {
    const Value divisor = ones(n);
    const Value power = b_.sub(b_.f32(1), b_.shl(n, 23));
    const Value fraction = b_.op(Op::DivU, b_.add(b_.shr(divisor, 1), 1U << 23), divisor);
    const Value rest = b_.add(b_.sub(power, b_.shl(n, 23)), fraction);
    const Value second = exact(Op::FMul, x, rest);
    return b_.make({.op = Op::FMad, .flags = ir::kMayFuse, .args = {x, power, second}});
  }

  Value encode_integer(Value value) {
    const Value integer = pick(
        is(NumberFormat::Uint, NumberFormat::Sint), [&] { return saturate_integer(value); },
        [&] { return encode_fixed(value); });
    return b_.bit_and(integer, ones(width_));
  }

  /// A norm's only ties are at a half, and only in an SNORM of two bits is the even side nearer
  /// zero.
  Value with_ties_away(Value value) {
    return pick(
        b_.bit_and(is(NumberFormat::Snorm), b_.eq(width_, 2)),
        [&] {
          const Value tied = b_.eq(b_.bit_and(value, ~0U >> 1), b_.f32(0.5F));
          return b_.select(tied, b_.add(value, 1), value);
        },
        [&] { return value; });
  }

  Value saturate_integer(Value value) {
    return pick(
        b_.eq(width_, 32), [&] { return value; },
        [&] {
          const Value most = highest();
          return pick(
              signed_,
              [&] { return b_.op(Op::MaxS, b_.op(Op::MinS, value, most), b_.bit_not(most)); },
              [&] { return b_.op(Op::MinU, value, most); });
        });
  }

  Value encode_fixed(Value value) {
    const Value most = convert(Op::UToFloat, highest());
    Value steps = pick(
        is(NumberFormat::Uscaled, NumberFormat::Sscaled), [&] { return value; },
        [&] { return exact(Op::FMul, value, convert(Op::UToFloat, ones(norm_bits()))); });
    steps = pick(
        is(NumberFormat::SnormOgl),
        [&] { return exact(Op::FMul, exact(Op::FSub, steps, b_.f32(1)), b_.f32(0.5F)); },
        [&] { return steps; });
    const Value negative = b_.select(is(NumberFormat::Snorm), b_.sub(b_.constant(0), highest()),
                                     b_.bit_not(highest()));
    const Value least = convert(Op::SToFloat, b_.select(signed_, negative, b_.constant(0)));
    steps = b_.op(Op::FMin, b_.op(Op::FMax, steps, least), most);
    steps = pick(
        is(NumberFormat::Uscaled, NumberFormat::Sscaled),
        [&] { return b_.op(Op::RoundEven, steps); }, [&] { return round_scaled(value, steps); });
    return pick(
        signed_,
        [&] {
          const Value whole = b_.op(Op::FloatToS, steps);
          return b_.select(b_.op(Op::IsNan, value), b_.constant(0), whole);
        },
        [&] { return b_.op(Op::FloatToU, steps); });
  }

  /// 0.3F * 255 is a tie in f32 but not in truth. What the product lost, which is exactly
  /// (x * 2^n - product) - x, says which way it goes.
  Value round_scaled(Value x, Value steps) {
    const Value scaled = exact(Op::FMul, x, b_.add(b_.shl(norm_bits(), 23), b_.f32(1)));
    const Value lost = exact(Op::FSub, exact(Op::FSub, scaled, exact(Op::FSub, scaled, x)), x);
    const Value below = b_.op(Op::Floor, steps);
    const Value tied = b_.op(Op::FEq, exact(Op::FSub, steps, below), b_.f32(0.5F));
    const Value leans_up = b_.op(Op::FLt, b_.f32(0), lost);
    const Value nearer = b_.select(leans_up, b_.op(Op::Ceil, steps), below);
    const Value leans = b_.bit_and(tied, b_.op(Op::FNe, lost, b_.f32(0)));
    return b_.select(leans, nearer, b_.op(Op::RoundEven, steps));
  }

  Value encode_float(Value value) {
    return pick(
        b_.eq(width_, 32), [&] { return value; },
        [&] {
          return pick(
              b_.eq(width_, 16), [&] { return b_.op(Op::FloatToHalf, value); },
              [&] { return encode_small_float(value); });
        });
  }

  /// Five bits of exponent and no sign, rounded to nearest even.
  Value encode_small_float(Value value) {
    constexpr u32 kRebias = (127 - 15) << 23;
    constexpr u32 kLeastNormal = (127 - 14) << 23;
    constexpr u32 kInfinity = 0x7f80'0000;
    const Value kept = b_.add(width_, -5U);
    const Value dropped = b_.sub(b_.constant(23), kept);
    const Value odd = b_.bit_and(b_.op(Op::ShrU, value, dropped), 1);
    const Value nudge = b_.add(b_.shr(ones(dropped), 1), odd);
    const Value normal = b_.op(Op::ShrU, b_.add(b_.add(value, 0 - kRebias), nudge), dropped);
    // Adding a power of two whose last place is the least denormal makes the host round.
    const Value magic = b_.add(b_.shl(dropped, 23), kLeastNormal);
    const Value denormal = b_.sub(exact(Op::FAdd, value, magic), magic);

    Value bits = b_.op(Op::MinU, normal, b_.op(Op::Shl, b_.constant(31), kept));
    bits = b_.select(b_.below(value, kLeastNormal), denormal, bits);
    bits = b_.select(b_.op(Op::LtS, value, b_.constant(0)), b_.constant(0), bits);
    const Value nan = b_.below(b_.constant(kInfinity), b_.bit_and(value, ~0U >> 1));
    return b_.select(nan, ones(width_), bits);
  }

  /// To five bits of exponent, with a sign if there are 16 in all.
  Value truncate_float(Value value) {
    constexpr u32 kLeastNormalExponent = 127 - 14;
    constexpr u32 kInfinity = 0x7f80'0000;
    const Value is_half = b_.eq(width_, 16);
    const Value kept = b_.add(b_.op(Op::MinU, width_, b_.constant(15)), -5U);
    const Value dropped = b_.sub(b_.constant(23), kept);
    const Value magnitude = b_.bit_and(value, ~0U >> 1);
    const Value fraction = b_.field(value, 0, 23);
    const Value infinity = b_.op(Op::Shl, b_.constant(31), kept);

    const Value rebiased = b_.add(magnitude, 0 - ((kLeastNormalExponent - 1) << 23));
    const Value normal = b_.op(Op::MinU, b_.op(Op::ShrU, rebiased, dropped), b_.add(infinity, ~0U));
    const Value shift = b_.sub(b_.add(dropped, kLeastNormalExponent), b_.shr(magnitude, 23));
    const Value denormal =
        b_.op(Op::ShrU, b_.bit_or(fraction, 1U << 23), b_.op(Op::MinU, shift, b_.constant(31)));
    Value bits = b_.select(b_.below(magnitude, kLeastNormalExponent << 23), denormal, normal);
    bits = b_.select(b_.eq(magnitude, kInfinity), infinity, bits);
    const Value is_negative = b_.op(Op::LtS, value, b_.constant(0));
    bits = b_.select(b_.bit_and(is_negative, b_.bit_not(is_half)), b_.constant(0), bits);
    const Value payload = b_.op(Op::MaxU, b_.op(Op::ShrU, fraction, dropped), b_.constant(1));
    bits =
        b_.select(b_.below(b_.constant(kInfinity), magnitude), b_.bit_or(infinity, payload), bits);
    const Value sign = b_.select(is_half, b_.bit_and(b_.shr(value, 16), 0x8000), b_.constant(0));
    return b_.bit_or(bits, sign);
  }

  ir::Builder& b_;
  Value width_;
  Value number_;
  Value signed_;
};

}  // namespace

Value decode_component(ir::Builder& b, Value bits, Value width, Value number) {
  return ComponentCodec(b, width, number).decode(bits);
}

Value encode_component(ir::Builder& b, Value value, Value width, Value number) {
  return ComponentCodec(b, width, number).encode(value);
}

Value encode_buffer_component(ir::Builder& b, Value value, Value width, Value number) {
  return ComponentCodec(b, width, number).encode_for_buffer(value);
}

}  // namespace relane::resources
