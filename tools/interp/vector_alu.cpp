// Gathers each lane's sources, and scatters the results. The arithmetic is in lane_*.cpp.

#include <cmath>

#include "interp/integers.hpp"
#include "interp/lane_operation.hpp"
#include "interp/operands.hpp"
#include "interp/units.hpp"

namespace relane::interp {
namespace {

u64 modify_source(u64 bits, const isa::Operand& operand, isa::Select select, bool negate) {
  if (select != isa::Select::Dword) {
    const u32 width = isa::select_width(select);
    bits = bit_field(bits, isa::select_shift(select), width);
    if (operand.sext) bits = to_signed(bits, width);
  }
  const u32 width = width_of(operand.type);
  const u64 sign = u64{1} << (width - 1);
  if (operand.abs) bits &= ~sign;
  if (negate) bits ^= sign;
  return truncate(bits, width);
}

u64 lane_source(u64 bits, const isa::Operand& operand, u32 lane) {
  if (operand.type == isa::Type::Mask) return test_bit(bits, lane);
  const u64 low = modify_source(bits, operand, operand.select, operand.neg);
  if (!isa::is_packed(operand.type)) return low;
  return low | modify_source(bits, operand, operand.select_hi, operand.neg_hi) << 16;
}

/// Nothing, if DPP disables the lane.
std::optional<LaneOperation> gather_sources(const Wave& wave, const isa::Instruction& instruction,
                                            u32 lane) {
  LaneOperation operation{instruction, isa::Mode{wave.mode}, lane};
  for (u32 i = 0; i < instruction.src.size() && instruction.src[i].present(); ++i) {
    u64 bits = read_operand(wave, instruction, instruction.src[i], lane);
    if (instruction.extension >= isa::Extension::Dpp && i == instruction.moved_source()) {
      const auto moved = read_through_dpp(wave, instruction, lane);
      if (!moved) return std::nullopt;
      bits = *moved;
    }
    operation.sources[i] = lane_source(bits, instruction.src[i], lane);
  }
  return operation;
}

LaneResult compute_lane(const LaneOperation& operation) {
  const isa::OpcodeInfo& info = operation.instruction.info();
  const bool is_float = isa::is_float(info.dst) || isa::is_float(info.src[0]);
  const auto compute = is_float ? compute_float : compute_integer;
  if (!isa::is_packed(info.dst)) return compute(operation);

  LaneOperation high = operation;
  for (u64& source : high.sources) source >>= 16;
  return {compute(operation).bits | compute(high).bits << 16};
}

u64 chosen_result(const Machine& machine, const Wave& wave, const LaneOperation& operation,
                  u64 bits) {
  const Freedom* freedom = machine.freedom;
  if (freedom == nullptr || !freedom->choose) return bits;
  const Leeway leeway =
      leeway_of(operation, bits,
                freedom->strict_floats || machine.shader.float_policy == FloatPolicy::Strict);
  if (leeway.kind == Leeway::Kind::None) return bits;
  return freedom->choose(wave, operation.instruction, operation.lane, leeway);
}

void swap_registers(Wave& wave, const isa::Instruction& instruction) {
  if (!instruction.dst.is_vgpr()) return;
  wave.for_each_active_lane([&](u32 lane) {
    const u64 old = read_operand(wave, instruction, instruction.dst, lane);
    write_operand(wave, instruction.dst, read_operand(wave, instruction, instruction.src[0], lane),
                  lane);
    write_operand(wave, instruction.src[0], old, lane);
  });
}

/// v_mqsad_u32_u8, the one operation on 128 bits.
void sum_four_windows(Wave& wave, const isa::Instruction& instruction) {
  wave.for_each_active_lane([&](u32 lane) {
    const u64 bytes = read_operand(wave, instruction, instruction.src[0], lane);
    const u32 reference = low_half(read_operand(wave, instruction, instruction.src[1], lane));
    std::array<u64, 4> sums{};
    for (u32 i = 0; i < sums.size(); ++i) {
      sums[i] = u64{read_dword(wave, instruction.src[2], i, lane)} +
                byte_differences(low_half(bytes >> (8 * i)), reference, true);
      if (instruction.clamp && instruction.traits().clamps_wide_integers && high_half(sums[i]) != 0)
        sums[i] = ~0U;
    }
    for (u32 i = 0; i < sums.size(); ++i)
      write_dword(wave, instruction.dst, i, lane, low_half(sums[i]));
  });
}

/// The bit that stands for a number in v_cmp_class's second source.
u32 float_class(const FloatUnit& unit, double value) {
  if (std::isnan(value)) return is_signalling(value) ? 0 : 1;
  const u32 size = value == 0 ? 0 : unit.is_denormal(value) ? 1 : std::isinf(value) ? 3 : 2;
  return std::signbit(value) ? 5 - size : 6 + size;
}

bool compare_lane(const LaneOperation& operation) {
  const isa::OpcodeInfo& info = operation.instruction.info();
  const isa::Type type = info.src[0];
  const u64 a = operation.sources[0];
  const u64 b = operation.sources[1];
  if (!isa::is_float(type))
    return holds(info.condition, integer_value(a, type), integer_value(b, type));

  const FloatUnit unit = FloatUnit::from_mode(width_of(type), operation.mode);
  if (info.condition != isa::Condition::Class)
    return holds(info.condition, unit.unpack(a), unit.unpack(b));
  return test_bit(b, float_class(unit, unit.with_denormals(true).unpack(a)));
}

}  // namespace

void execute_vector_alu(const Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  switch (instruction.opcode) {
    case isa::Opcode::v_swap_b32:
    case isa::Opcode::v_swaprel_b32: swap_registers(wave, instruction); return;
    case isa::Opcode::v_mqsad_u32_u8: sum_four_windows(wave, instruction); return;
    default: break;
  }

  // Under DPP a lane reads another's register, so nothing is written until all have read.
  std::array<u64, kMaxLanes> results{};
  u64 written = 0;
  u64 carries = 0;
  wave.for_each_active_lane([&](u32 lane) {
    const auto operation = gather_sources(wave, instruction, lane);
    if (!operation) return;
    const LaneResult result = compute_lane(*operation);
    results[lane] = chosen_result(machine, wave, *operation, result.bits);
    written |= u64{1} << lane;
    carries |= u64{result.carry} << lane;
  });
  for (u32 lane = 0; lane < wave.size; ++lane) {
    if (test_bit(written, lane)) write_result(wave, instruction, lane, results[lane]);
  }
  write_operand(wave, instruction.sdst, carries);
}

void execute_vector_compare(Wave& wave, const isa::Instruction& instruction) {
  u64 passed = 0;
  wave.for_each_active_lane([&](u32 lane) {
    const auto operation = gather_sources(wave, instruction, lane);
    if (operation && compare_lane(*operation)) passed |= u64{1} << lane;
  });
  write_operand(wave, instruction.sdst, passed);
  if (instruction.info().has(isa::kWritesExec)) wave.set_mask(Wave::kExec, passed);
}

}  // namespace relane::interp
