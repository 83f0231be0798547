#include <algorithm>
#include <bit>
#include <limits>
#include <type_traits>

#include "ir/fold/fold.hpp"

namespace relane::ir {
namespace {

/// The operations that both widths have.
template <typename Word>
std::optional<Word> evaluate_any_width(Op op, Word x, Word y) {
  using Signed = std::make_signed_t<Word>;
  const Word count = y % std::numeric_limits<Word>::digits;
  switch (op) {
    case Op::And: return x & y;
    case Op::Or: return x | y;
    case Op::Xor: return x ^ y;
    case Op::Not: return ~x;
    case Op::Add: return x + y;
    case Op::Sub: return x - y;
    case Op::Mul: return x * y;
    case Op::Shl: return x << count;
    case Op::ShrU: return x >> count;
    case Op::ShrS: return static_cast<Word>(static_cast<Signed>(x) >> count);
    case Op::Eq: return x == y;
    case Op::Ne: return x != y;
    case Op::LtU: return x < y;
    case Op::LeU: return x <= y;
    case Op::LtS: return static_cast<Signed>(x) < static_cast<Signed>(y);
    case Op::LeS: return static_cast<Signed>(x) <= static_cast<Signed>(y);
    default: return std::nullopt;
  }
}

u32 reversed_bits(u32 x) {
  u32 reversed = 0;
  for (u32 i = 0; i < 32; ++i) reversed |= bit_field(x, i, 1) << (31 - i);
  return reversed;
}

u32 highest_set_bit(u32 x) { return static_cast<u32>(31 - std::countl_zero(x)); }

bool fits_in_word(u32 first, u32 count) { return first <= 32 && count <= 32 - first; }

}  // namespace

[[gnu::noinline]] std::optional<u32> evaluate(Op op, const std::array<u32, 4>& args) {
  const auto [x, y, z, w] = args;
  const i64 sx = static_cast<i32>(x);
  const i64 sy = static_cast<i32>(y);
  switch (op) {
    case Op::Carry: return x + y < x;
    case Op::MulHighU: return high_half(u64{x} * y);
    case Op::MulHighS: return high_half(static_cast<u64>(sx * sy));
    case Op::DivU: return y == 0 ? std::nullopt : std::optional(x / y);
    case Op::DivS: return y == 0 ? std::nullopt : std::optional(static_cast<u32>(sx / sy));
    case Op::RemU: return y == 0 ? std::nullopt : std::optional(x % y);
    case Op::MinU: return std::min(x, y);
    case Op::MaxU: return std::max(x, y);
    case Op::MinS: return sx < sy ? x : y;
    case Op::MaxS: return sx < sy ? y : x;
    case Op::BitCount: return static_cast<u32>(std::popcount(x));
    case Op::BitReverse: return reversed_bits(x);
    case Op::FindLsb: return highest_set_bit(x & (0 - x));
    case Op::FindMsbU: return highest_set_bit(x);
    case Op::FindMsbS: return highest_set_bit(sx < 0 ? ~x : x);
    case Op::ExtractU:
      if (!fits_in_word(y, z)) return std::nullopt;
      return bit_field(x, y, z);
    case Op::ExtractS:
      if (!fits_in_word(y, z)) return std::nullopt;
      return z == 0 ? 0 : static_cast<u32>(sign_extend(bit_field(x, y, z), z));
    case Op::Insert: {
      if (!fits_in_word(z, w)) return std::nullopt;
      const u32 field = low_half(u64{low_mask(w)} << z);
      return (x & ~field) | (low_half(u64{y} << z) & field);
    }
    default: return evaluate_any_width(op, x, y);
  }
}

std::optional<u64> evaluate64(Op op, u64 x, u64 y) { return evaluate_any_width(op, x, y); }

}  // namespace relane::ir
