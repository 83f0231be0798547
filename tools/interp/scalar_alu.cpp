#include <algorithm>
#include <bit>
#include <optional>

#include "interp/integers.hpp"
#include "interp/operands.hpp"
#include "interp/units.hpp"

namespace relane::interp {
namespace {

struct ScalarResult {
  template <typename Integer>
  ScalarResult(Integer result, std::optional<bool> condition = {})
      : value(static_cast<u64>(result)), scc(condition) {}

  u64 value;
  /// Unless given, SCC says whether the value is not zero.
  std::optional<bool> scc;
};

ScalarResult with_carry(u64 sum) { return {sum, high_half(sum) != 0}; }
ScalarResult with_overflow(i64 sum) { return {sum, sum != static_cast<i32>(sum)}; }

/// Turns each group of `from` bits into `to` bits, all set if any of the group was.
u64 regroup(u64 bits, u32 from, u32 to) {
  u64 result = 0;
  for (u32 group = 0; group < 64 / std::max(from, to); ++group) {
    if (bit_field(bits, group * from, from) != 0) result |= u64{low_mask(to)} << (group * to);
  }
  return result;
}

/// `value` is already extended to 64 bits, so a field that passes its top bit needs no care.
u64 extract_field(u64 value, u64 field, isa::Type type) {
  const u32 first = field % width_of(type);
  const u32 width = std::min(bit_field(field, 16, 7), 64U);
  if (width == 0) return 0;
  if (isa::is_signed(type)) return to_signed(static_cast<i64>(value) >> first, width);
  return truncate(value >> first, width);
}

/// `a` and `b` are extended to 64 bits as their types say.
ScalarResult compute_scalar(const isa::Instruction& instruction, u64 a, u64 b, bool scc) {
  const isa::OpcodeInfo& info = instruction.info();
  const u32 width = width_of(info.src[0]);
  const u32 dst_width = width_of(info.dst);
  const auto x = static_cast<i64>(a);
  const auto y = static_cast<i64>(b);
  switch (instruction.opcode) {
    using enum isa::Opcode;
      // clang-format off
    case s_add_u32: return with_carry(a + b);
    case s_sub_u32: return with_carry(a - b);
    case s_addc_u32: return with_carry(a + b + scc);
    case s_subb_u32: return with_carry(a - b - scc);
    case s_lshl1_add_u32: return with_carry((a << 1) + b);
    case s_lshl2_add_u32: return with_carry((a << 2) + b);
    case s_lshl3_add_u32: return with_carry((a << 3) + b);
    case s_lshl4_add_u32: return with_carry((a << 4) + b);
    case s_add_i32: case s_addk_i32: return with_overflow(x + y);
    case s_sub_i32: return with_overflow(x - y);
    case s_mul_i32: case s_mulk_i32: return a * b;
    case s_mul_hi_u32: case s_mul_hi_i32: return high_half(a * b);
    case s_min_i32: case s_min_u32: return {std::min(x, y), x < y};
    case s_max_i32: case s_max_u32: return {std::max(x, y), x > y};
    case s_abs_i32: return std::abs(x);
    case s_absdiff_i32: return std::abs(to_signed(a - b, 32));

    case s_cselect_b32: case s_cselect_b64:
    case s_cmov_b32: case s_cmov_b64: case s_cmovk_i32: return scc ? a : b;

    case s_not_b32: case s_not_b64: return ~a;
    case s_and_b32: case s_and_b64: return a & b;
    case s_or_b32: case s_or_b64: return a | b;
    case s_xor_b32: case s_xor_b64: return a ^ b;
    case s_andn2_b32: case s_andn2_b64: return a & ~b;
    case s_orn2_b32: case s_orn2_b64: return a | ~b;
    case s_nand_b32: case s_nand_b64: return ~(a & b);
    case s_nor_b32: case s_nor_b64: return ~(a | b);
    case s_xnor_b32: case s_xnor_b64: return ~(a ^ b);

    case s_lshl_b32: case s_lshl_b64: return a << (b % width);
    case s_lshr_b32: case s_lshr_b64: return a >> (b % width);
    case s_ashr_i32: case s_ashr_i64: return x >> (b % width);
    case s_bfm_b32: case s_bfm_b64: return ((u64{1} << (a % dst_width)) - 1) << (b % dst_width);
    case s_bfe_u32: case s_bfe_i32:
    case s_bfe_u64: case s_bfe_i64: return extract_field(a, b, info.dst);
    case s_sext_i32_i8: return to_signed(a, 8);
    case s_sext_i32_i16: return to_signed(a, 16);
    case s_pack_ll_b32_b16: return (a & 0xffff) | b << 16;
    case s_pack_lh_b32_b16: return (a & 0xffff) | (b & 0xffff0000);
    case s_pack_hh_b32_b16: return a >> 16 | (b & 0xffff0000);

    case s_bitset0_b32: case s_bitset0_b64: return b & ~(u64{1} << (a % dst_width));
    case s_bitset1_b32: case s_bitset1_b64: return b | u64{1} << (a % dst_width);
    case s_bitcmp0_b32: case s_bitcmp0_b64: return !test_bit(a, b % width);
    case s_bitcmp1_b32: case s_bitcmp1_b64: return test_bit(a, b % width);
    case s_brev_b32: case s_brev_b64: return reverse_bits(a, width);
    case s_bcnt0_i32_b32: case s_bcnt0_i32_b64: return width - std::popcount(a);
    case s_bcnt1_i32_b32: case s_bcnt1_i32_b64: return std::popcount(a);
    case s_ff0_i32_b32: case s_ff0_i32_b64: return first_one_from_low(truncate(~a, width));
    case s_ff1_i32_b32: case s_ff1_i32_b64: return first_one_from_low(a);
    case s_flbit_i32_b32: case s_flbit_i32_b64: return first_one_from_high(a, width);
    case s_flbit_i32: case s_flbit_i32_i64: return first_unlike_sign(a, width);
    case s_wqm_b32: case s_wqm_b64: return regroup(a, 4, 4);
    case s_quadmask_b32: case s_quadmask_b64: return regroup(a, 4, 1);
    case s_bitreplicate_b64_b32: return regroup(a, 1, 2);
    // clang-format on
    default: return a;  // The moves.
  }
}

u64 combine_masks(isa::Logic logic, u64 source, u64 exec) {
  switch (logic) {
    case isa::Logic::And: return source & exec;
    case isa::Logic::Or: return source | exec;
    case isa::Logic::Xor: return source ^ exec;
    case isa::Logic::Nand: return ~(source & exec);
    case isa::Logic::Nor: return ~(source | exec);
    case isa::Logic::Xnor: return ~(source ^ exec);
    case isa::Logic::AndN1: return ~source & exec;
    case isa::Logic::AndN2: return source & ~exec;
    case isa::Logic::OrN1: return ~source | exec;
    case isa::Logic::OrN2: break;
  }
  return source | ~exec;
}

__int128_t scalar_source(const Wave& wave, const isa::Instruction& instruction, u32 index) {
  const isa::Operand& source = instruction.src[index];
  return integer_value(read_operand(wave, instruction, source), source.type);
}

}  // namespace

void execute_scalar_alu(Wave& wave, const isa::Instruction& instruction) {
  const isa::OpcodeInfo& info = instruction.info();
  const auto a = static_cast<u64>(scalar_source(wave, instruction, 0));
  const auto b = static_cast<u64>(scalar_source(wave, instruction, 1));
  const ScalarResult result = compute_scalar(instruction, a, b, wave.scc);
  write_operand(wave, instruction.dst, result.value);
  if (info.has(isa::kWritesScc)) {
    wave.scc = result.scc.value_or(truncate(result.value, width_of(info.dst)) != 0);
  }
}

void execute_scalar_compare(Wave& wave, const isa::Instruction& instruction) {
  wave.scc = holds(instruction.info().condition, scalar_source(wave, instruction, 0),
                   scalar_source(wave, instruction, 1));
}

void execute_save_exec(Wave& wave, const isa::Instruction& instruction) {
  const isa::OpcodeInfo& info = instruction.info();
  const u32 width = width_of(info.dst);
  const isa::Operand exec{
      .kind = isa::OperandKind::Sgpr, .index = isa::kExecLo, .size = static_cast<u8>(width / 32)};
  const u64 before = read_operand(wave, instruction, exec);
  const u64 source = read_operand(wave, instruction, instruction.src[0]);
  const u64 after = truncate(combine_masks(info.logic, source, before), width);
  write_operand(wave, instruction.dst, info.has(isa::kResultToDst) ? after : before);
  write_operand(wave, exec, after);
  wave.scc = after != 0;
}

}  // namespace relane::interp
