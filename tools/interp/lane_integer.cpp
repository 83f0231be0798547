#include <algorithm>
#include <bit>
#include <optional>

#include "interp/integers.hpp"
#include "interp/lane_operation.hpp"

namespace relane::interp {
namespace {

using Number = __int128_t;

/// The sources as numbers of their types.
struct Numbers {
  Number a;
  Number b;
  Number c;
};

Number distance(Number a, Number b) { return a > b ? a - b : b - a; }

Number saturate(Number value, u32 width, bool is_signed) {
  const Number count = Number{1} << width;
  return is_signed ? std::clamp(value, -count / 2, count / 2 - 1)
                   : std::clamp<Number>(value, 0, count - 1);
}

u64 saturated_bits(Number value, u32 width, bool is_signed) {
  return truncate(static_cast<u64>(saturate(value, width, is_signed)), width);
}

Number dot_product(u64 a, u64 b, u32 width, bool is_signed) {
  const auto element = [&](u64 bits) -> Number {
    return is_signed ? to_signed(bits, width) : static_cast<i64>(truncate(bits, width));
  };
  Number sum = 0;
  for (u32 first = 0; first < 32; first += width) sum += element(a >> first) * element(b >> first);
  return sum;
}

/// The operations that can carry or saturate, computed without overflow.
std::optional<Number> compute_exactly(const LaneOperation& operation, const Numbers& numbers) {
  const auto [a, b, c] = numbers;
  const u32 x = low_half(operation.sources[0]);
  const u32 y = low_half(operation.sources[1]);
  switch (operation.instruction.opcode) {
    using enum isa::Opcode;
      // clang-format off
    case v_add_nc_u32: case v_add_nc_i32: case v_add_nc_u16: case v_add_nc_i16:
    case v_pk_add_u16: case v_pk_add_i16: case v_add_co_u32: return a + b;
    case v_sub_nc_u32: case v_sub_nc_i32: case v_sub_nc_u16: case v_sub_nc_i16:
    case v_pk_sub_u16: case v_pk_sub_i16: case v_sub_co_u32: return a - b;
    case v_subrev_nc_u32: case v_subrev_co_u32: return b - a;
    case v_add_co_ci_u32: return a + b + c;
    case v_sub_co_ci_u32: return a - b - c;
    case v_subrev_co_ci_u32: return b - a - c;

    case v_mul_i32_i24: case v_mad_i32_i24: return Number{to_signed(x, 24)} * to_signed(y, 24) + c;
    case v_mul_u32_u24: case v_mad_u32_u24: return Number{truncate(x, 24)} * truncate(y, 24) + c;
    case v_mad_u16: case v_mad_i16: case v_pk_mad_u16: case v_pk_mad_i16:
    case v_mad_u32_u16: case v_mad_i32_i16: case v_mad_u64_u32: case v_mad_i64_i32:
      return a * b + c;

    case v_dot2_i32_i16: return dot_product(x, y, 16, true) + c;
    case v_dot2_u32_u16: return dot_product(x, y, 16, false) + c;
    case v_dot4_i32_i8: case v_dot4c_i32_i8: return dot_product(x, y, 8, true) + c;
    case v_dot4_u32_u8: return dot_product(x, y, 8, false) + c;
    case v_dot8_i32_i4: return dot_product(x, y, 4, true) + c;
    case v_dot8_u32_u4: return dot_product(x, y, 4, false) + c;

    case v_sad_u8: return byte_differences(x, y, false) + c;
    case v_msad_u8: return byte_differences(x, y, true) + c;
    case v_sad_hi_u8: return (byte_differences(x, y, false) << 16) + c;
    case v_sad_u16: return distance(x >> 16, y >> 16) + distance(x & 0xffff, y & 0xffff) + c;
    case v_sad_u32: return distance(a, b) + c;
    // clang-format on
    default: return std::nullopt;
  }
}

u64 permute_bytes(u64 bytes, u64 selects) {
  u64 result = 0;
  for (u32 first = 0; first < 32; first += 8) {
    const u32 select = bit_field(selects, first, 8);
    u64 byte = select == 12 ? 0 : 0xff;
    if (select < 8) byte = bit_field(bytes, 8 * select, 8);
    if (select >= 8 && select < 12 && !test_bit(bytes, 16 * (select - 8) + 15)) byte = 0;
    result |= byte << first;
  }
  return result;
}

u64 average_bytes(u64 a, u64 b, u64 round_up) {
  u64 result = 0;
  for (u32 first = 0; first < 32; first += 8) {
    const u64 sum = bit_field(a, first, 8) + bit_field(b, first, 8) + bit_field(round_up, first, 1);
    result |= (sum / 2) << first;
  }
  return result;
}

u64 sum_packed_windows(const LaneOperation& operation, bool masked) {
  const auto [bytes, reference, sums, unused] = operation.sources;
  const bool clamps =
      operation.instruction.clamp && operation.instruction.traits().clamps_wide_integers;
  u64 result = 0;
  for (u32 i = 0; i < 4; ++i) {
    const u32 sum = byte_differences(low_half(bytes >> (8 * i)), low_half(reference), masked) +
                    bit_field(sums, 16 * i, 16);
    result |= (clamps ? saturated_bits(sum, 16, false) : truncate(sum, 16)) << (16 * i);
  }
  return result;
}

/// The other operations. Only the low bits of the result count.
Number compute_wrapping(const LaneOperation& operation, const Numbers& numbers) {
  const auto [a, b, c] = numbers;
  const auto [x, y, z, unused] = operation.sources;
  const u32 width = width_of(operation.instruction.dst.type);
  const u64 lower_lanes = (u64{1} << operation.lane) - 1;
  switch (operation.instruction.opcode) {
    using enum isa::Opcode;
      // clang-format off
    case v_cndmask_b32: return z != 0 ? y : x;

    case v_add3_u32: return a + b + c;
    case v_mul_lo_u32: case v_mul_lo_i32: case v_mul_lo_u16: case v_pk_mul_lo_u16: return a * b;
    case v_mul_hi_u32: case v_mul_hi_i32: return a * b >> 32;
    case v_mul_hi_i32_i24: return to_signed(x, 24) * to_signed(y, 24) >> 32;
    case v_mul_hi_u32_u24: return truncate(x, 24) * truncate(y, 24) >> 32;

    case v_min_i32: case v_min_u32: case v_min_i16: case v_min_u16:
    case v_pk_min_i16: case v_pk_min_u16: return std::min(a, b);
    case v_max_i32: case v_max_u32: case v_max_i16: case v_max_u16:
    case v_pk_max_i16: case v_pk_max_u16: return std::max(a, b);
    case v_min3_i32: case v_min3_u32: case v_min3_i16: case v_min3_u16: return std::min({a, b, c});
    case v_max3_i32: case v_max3_u32: case v_max3_i16: case v_max3_u16: return std::max({a, b, c});
    case v_med3_i32: case v_med3_u32: case v_med3_i16: case v_med3_u16:
      return std::clamp(c, std::min(a, b), std::max(a, b));

    case v_not_b32: return ~x;
    case v_and_b32: return x & y;
    case v_or_b32: return x | y;
    case v_xor_b32: return x ^ y;
    case v_xnor_b32: return ~(x ^ y);
    case v_or3_b32: return x | y | z;
    case v_xor3_b32: return x ^ y ^ z;
    case v_and_or_b32: return (x & y) | z;
    case v_xad_u32: return (x ^ y) + z;
    case v_bfi_b32: return (x & y) | (~x & z);

    case v_lshl_b32: case v_lshl_b64: return x << (y % width);
    case v_lshr_b32: case v_lshr_b64: case v_ashr_i32: case v_ashr_i64: return a >> (y % width);
    case v_lshlrev_b16: case v_lshlrev_b32: case v_lshlrev_b64: case v_pk_lshlrev_b16:
      return y << (x % width);
    case v_lshrrev_b16: case v_lshrrev_b32: case v_lshrrev_b64: case v_pk_lshrrev_b16:
    case v_ashrrev_i16: case v_ashrrev_i32: case v_ashrrev_i64: case v_pk_ashrrev_i16:
      return b >> (x % width);
    case v_lshl_add_u32: return (x << (y % 32)) + z;
    case v_add_lshl_u32: return (x + y) << (z % 32);
    case v_lshl_or_b32: return x << (y % 32) | z;
    case v_alignbit_b32: return (x << 32 | y) >> (z % 32);
    case v_alignbyte_b32: return (x << 32 | y) >> (8 * (z % 4));
    case v_perm_b32: return permute_bytes(x << 32 | y, z);

    case v_bfm_b32: return u64{low_mask(x % 32)} << (y % 32);
    case v_bfe_u32: return bit_field(x, y % 32, z % 32);
    case v_bfe_i32: return z % 32 == 0 ? 0 : to_signed(static_cast<u64>(a >> (y % 32)), z % 32);
    case v_bfrev_b32: return reverse_bits(x, 32);
    case v_ffbl_b32: return first_one_from_low(x);
    case v_ffbh_u32: return first_one_from_high(x, 32);
    case v_ffbh_i32: return first_unlike_sign(x, 32);
    case v_bcnt_u32_b32: return std::popcount(x) + b;
    case v_mbcnt_lo_u32_b32: return std::popcount(x & low_half(lower_lanes)) + b;
    case v_mbcnt_hi_u32_b32: return std::popcount(x & high_half(lower_lanes)) + b;

    case v_cvt_pk_u16_u32: return saturated_bits(a, 16, false) | saturated_bits(b, 16, false) << 16;
    case v_cvt_pk_i16_i32: return saturated_bits(a, 16, true) | saturated_bits(b, 16, true) << 16;
    case v_sat_pk_u8_i16:
      return saturated_bits(to_signed(x, 16), 8, false) |
             saturated_bits(to_signed(x >> 16, 16), 8, false) << 8;
    case v_lerp_u8: return average_bytes(x, y, z);
    case v_qsad_pk_u16_u8: return sum_packed_windows(operation, false);
    case v_mqsad_pk_u16_u8: return sum_packed_windows(operation, true);
    // clang-format on
    default: return x;  // The moves.
  }
}

}  // namespace

u32 byte_differences(u32 value, u32 reference, bool masked) {
  Number sum = 0;
  for (u32 first = 0; first < 32; first += 8) {
    const u32 byte = bit_field(reference, first, 8);
    if (!masked || byte != 0) sum += distance(bit_field(value, first, 8), byte);
  }
  return static_cast<u32>(sum);
}

LaneResult compute_integer(const LaneOperation& operation) {
  const isa::Instruction& instruction = operation.instruction;
  const auto number = [&](u32 i) {
    return integer_value(operation.sources[i], instruction.src[i].type);
  };
  const Numbers numbers{number(0), number(1), number(2)};
  const isa::Type type = instruction.info().dst;
  const u32 width = width_of(type);

  const auto exact = compute_exactly(operation, numbers);
  if (!exact) return {truncate(static_cast<u64>(compute_wrapping(operation, numbers)), width)};
  const bool carry = ((*exact >> width) & 1) != 0;
  if (instruction.clamp && (instruction.traits().clamps_wide_integers || width == 16))
    return {saturated_bits(*exact, width, isa::is_signed(type)), carry};
  return {truncate(static_cast<u64>(*exact), width), carry};
}

}  // namespace relane::interp
