#include "interp/components.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "interp/float_unit.hpp"

namespace relane::interp {
namespace {

using isa::NumberFormat;

constexpr FloatUnit kHalfFormat{.width = 16};

/// Floats of 10 and 11 bits are halves without the sign and the last places.
double decode_float(u32 bits, u32 width) {
  if (width == 32) return FloatUnit{}.unpack(bits);
  return kHalfFormat.unpack(width < 16 ? bits << (15 - width) : bits);
}

u32 encode_float(double value, u32 width) {
  if (width >= 16)
    return low_half(FloatUnit{.width = width}.pack(width == 32 ? value : quiet(value)));
  if (std::isnan(value)) return low_mask(width);
  if (value <= 0) return 0;
  if (std::isfinite(value)) {
    const int last_place = std::max(std::ilogb(value), -14) - static_cast<int>(width - 5);
    value = std::ldexp(round_to_even(std::ldexp(value, -last_place)), last_place);
  }
  return low_half(kHalfFormat.pack(value)) >> (15 - width);
}

/// To a float of at most 16 bits.
u32 truncate_float(double value, u32 width) {
  const u32 dropped = width == 16 ? 0 : 15 - width;
  if (std::isnan(value)) {
    const u32 half = low_half(kHalfFormat.pack(std::copysign(1.0, value))) & 0x8000;
    const u32 payload = bit_field(high_half(std::bit_cast<u64>(value)), 10, 10) >> dropped;
    return (width == 16 ? half : 0) | 0x7c00U >> dropped | std::max(payload, 1U);
  }
  if (width < 16 && std::signbit(value)) return 0;
  return low_half(kHalfFormat.with_rounding(Rounding::TowardZero).pack(value)) >> dropped;
}

double decode_number(u32 bits, u32 width, NumberFormat format) {
  const double value =
      isa::is_signed(format) ? sign_extend(bits, width) : static_cast<double>(bits);
  switch (format) {
    case NumberFormat::Unorm: return value / low_mask(width);
    case NumberFormat::Snorm: return std::max(value / low_mask(width - 1), -1.0);
    case NumberFormat::SnormOgl: return (2 * value + 1) / low_mask(width);
    case NumberFormat::Float: return decode_float(bits, width);
    default: return value;
  }
}

double scale_to_steps(double value, u32 width, NumberFormat format) {
  switch (format) {
    case NumberFormat::Unorm: return value * low_mask(width);
    case NumberFormat::Snorm: return std::max(value, -1.0) * low_mask(width - 1);
    case NumberFormat::SnormOgl: return (value * low_mask(width) - 1) / 2;
    default: return value;
  }
}

}  // namespace

u32 decode_component(u32 bits, u32 width, NumberFormat format, u32 register_width) {
  if (!isa::is_integer(format))
    return encode_float(decode_number(bits, width, format), register_width);
  return (isa::is_signed(format) ? sign_extend(bits, width) : bits) & low_mask(register_width);
}

u32 encode_component(u32 value, u32 width, NumberFormat format, u32 register_width) {
  const double number =
      decode_number(value, register_width, isa::is_integer(format) ? format : NumberFormat::Float);
  if (format == NumberFormat::Float) return encode_float(number, width);
  if (std::isnan(number)) return 0;
  const double highest = low_mask(isa::is_signed(format) ? width - 1 : width);
  const double lowest = isa::is_signed(format) ? -highest - 1 : 0;
  const double steps =
      std::clamp(round_to_even(scale_to_steps(number, width, format)), lowest, highest);
  return bit_field(static_cast<i64>(steps), 0, width);
}

u32 decode_buffer_component(u32 bits, u32 width, NumberFormat format, u32 register_width) {
  if (format == NumberFormat::Float && width > register_width) {
    return truncate_float(decode_float(bits, width), register_width);
  }
  return decode_component(bits, width, format, register_width);
}

u32 encode_buffer_component(u32 value, u32 width, NumberFormat format, u32 register_width) {
  const double number = decode_float(value, register_width);
  if (format == NumberFormat::Float && width < 32) return truncate_float(number, width);
  if (format == NumberFormat::Snorm && !std::isnan(number)) {
    const double steps = std::round(std::clamp(number, -1.0, 1.0) * low_mask(width - 1));
    return bit_field(static_cast<i64>(steps), 0, width);
  }
  return encode_component(value, width, format, register_width);
}

u32 component_one(NumberFormat format, u32 register_width) {
  return isa::is_integer(format) ? 1 : encode_float(1, register_width);
}

}  // namespace relane::interp
