// The movrel family. A register number known only at run time becomes a choice among all the
// registers that it could be; past the end of the file, a read gives zero and a write is lost.
#include "lift/families.hpp"

namespace relane::lift {
namespace {

using ir::Value;

/// Calls `visit(index, chosen)` for each register that `operand` plus `distance` may be.
template <typename Visit>
void for_each_candidate(Context& context, const isa::Operand& operand, Value distance,
                        Visit visit) {
  const u32 end = operand.is_vgpr() ? isa::kVectorRegisters : isa::kVccLo;
  if (const auto known = context.b.function().constant(distance)) {
    if (*known == 0 || u64{operand.index} + *known + operand.size <= end) {
      visit(operand.index + *known, ir::Builder::kTrue);
    }
    return;
  }
  for (u32 index = operand.index; index == operand.index || index + operand.size <= end; ++index) {
    visit(index, context.b.eq(distance, index - operand.index));
  }
}

Value register_at(Context& context, const isa::Operand& file, u32 index) {
  return file.is_vgpr() ? context.vector(index) : context.scalar(index);
}

Value read_indexed(Context& context, const isa::Instruction& instruction,
                   const isa::Operand& operand, Value distance, u32 dword) {
  if (context.b.function().is_constant(distance, 0) || (!operand.is_vgpr() && !operand.is_sgpr())) {
    return context.read(instruction, operand, dword);
  }
  Value value = context.b.constant(0);
  for_each_candidate(context, operand, distance, [&](u32 index, Value chosen) {
    value = context.b.select(chosen, register_at(context, operand, index + dword), value);
  });
  return value;
}

void write_indexed(Context& context, const isa::Operand& operand, Value distance, u32 dword,
                   Value value) {
  if (!operand.is_vgpr() && !operand.is_sgpr()) return;
  for_each_candidate(context, operand, distance, [&](u32 index, Value chosen) {
    const Value merged =
        context.b.select(chosen, value, register_at(context, operand, index + dword));
    context.write(operand, merged, index - operand.index + dword);
  });
}

}  // namespace

void lift_indexed_move(Context& context, const isa::Instruction& instruction) {
  using isa::Opcode;
  ir::Builder& b = context.b;
  const isa::OpcodeInfo& info = instruction.info();
  const isa::Operand& source = instruction.src[0];
  if (instruction.extension != isa::Extension::None || source.neg || source.abs) {
    return context.refuse("an indexed move with SDWA, DPP or a modifier is not supported");
  }
  const bool swaps = instruction.opcode == Opcode::v_swaprel_b32;
  const bool two_indices = swaps || instruction.opcode == Opcode::v_movrelsd_2_b32 ||
                           instruction.opcode == Opcode::s_movrelsd_2_b32;
  const Value m0 = context.scalar(isa::kM0);
  const auto distance = [&](isa::Trait indexed, u32 first_bit) {
    if (!info.has(indexed)) return b.constant(0);
    return two_indices ? b.field(m0, first_bit, 10) : m0;
  };
  const Value from = distance(isa::kIndexedSrc, 0);
  const Value to = distance(isa::kIndexedDst, 16);

  std::array<Value, 2> moved{};
  const u32 size = is_64_bit(info.dst) ? 2 : 1;
  for (u32 i = 0; i < size; ++i) moved[i] = read_indexed(context, instruction, source, from, i);
  if (swaps) {
    write_indexed(context, source, from, 0,
                  read_indexed(context, instruction, instruction.dst, to, 0));
  }
  for (u32 i = 0; i < size; ++i) write_indexed(context, instruction.dst, to, i, moved[i]);
}

}  // namespace relane::lift
