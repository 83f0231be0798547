#include "lift/register_arrays.hpp"

#include <algorithm>

#include "ir/known_bits/possible_bits.hpp"
#include "lift/context.hpp"

namespace relane::lift {
namespace {

using ir::Builder;
using ir::Value;
using isa::RegisterSet;

bool is_indexed(const isa::Instruction& instruction) {
  return (instruction.info().traits & (isa::kIndexedSrc | isa::kIndexedDst)) != 0;
}

u32 first_of_file(const isa::Operand& operand) { return operand.is_vgpr() ? kFirstVgpr : 0; }

bool is_inside_file(const isa::RegisterFiles& files, const isa::Operand& operand) {
  return (operand.is_vgpr() || operand.is_sgpr()) &&
         u32{operand.index} + operand.size <= files.size_for(operand);
}

/// Calls `visit(operand, is_written)`.
template <typename Visit>
void for_each_indexed_operand(const isa::Instruction& instruction, Visit visit) {
  if (instruction.info().has(isa::kIndexedDst)) visit(instruction.dst, true);
  if (instruction.info().has(isa::kIndexedSrc)) {
    visit(instruction.src[0], instruction.opcode == isa::Opcode::v_swaprel_b32);
  }
}

}  // namespace

std::optional<ArrayPlan> plan_register_arrays(const FlowGraph& graph, const isa::Launch& launch) {
  constexpr u64 kMostSelects = 2048;
  if (!graph.repertoire.has(isa::kIndexedSrc) && !graph.repertoire.has(isa::kIndexedDst))
    return std::nullopt;
  std::vector<const isa::Instruction*> moves;
  for (const Block& block : graph.blocks) {
    for (const isa::Instruction& instruction : graph.code_of(block)) {
      if (is_indexed(instruction)) moves.push_back(&instruction);
    }
  }
  if (moves.empty()) return std::nullopt;

  ArrayPlan plan{.files = isa::register_files_of(launch)};
  const auto for_each_operand = [&](auto visit) {
    for (const isa::Instruction* move : moves) {
      for_each_indexed_operand(*move, [&](const isa::Operand& operand, bool is_written) {
        if (is_inside_file(plan.files, operand)) visit(operand, is_written);
      });
    }
  };
  std::array<u64, 2> selects{};
  for_each_operand([&](const isa::Operand& operand, bool) {
    selects[operand.is_vgpr() ? 1 : 0] += u64{plan.files.reach_of(operand)} * operand.size;
  });
  for_each_operand([&](const isa::Operand& operand, bool is_written) {
    if (selects[operand.is_vgpr() ? 1 : 0] <= kMostSelects) return;
    // A write to a VGPR that two lanes share reaches beyond EXEC, which the array can't follow.
    if (operand.is_vgpr() && launch.first_shared_vgpr < plan.files.vgprs) return;
    const u32 first = first_of_file(operand) + operand.index;
    const u32 count = plan.files.size_for(operand) - operand.index;
    if (is_written) plan.written_by_index.add(first, count);
    plan.copied.add(first, count);
    plan.copied.add(first_of_file(operand), operand.size);
  });
  if (!plan.copied.any()) return std::nullopt;
  return plan;
}

RegisterArrays::RegisterArrays(Context& context, const ArrayPlan& plan)
    : context_(context), b_(context.b), plan_(plan) {
  plan.copied.for_each([&](u32 reg) {
    const RegisterState& state = context.registers[reg];
    if (state.depth == 0 && b_.function().is_constant(state.value, 0)) return;
    unsaved_.add(reg);
  });
  // In a graphics stage, only the lanes that are launched start with anything.
  lanes_ = context.b.header().grouping == ir::Grouping::Workgroup ? Builder::kTrue
                                                                  : b_.op(ir::Op::Launched);
  end_block();
}

ir::PrivateArray RegisterArrays::array_of(u32 reg) const {
  using Kind = ir::PrivateArray::Kind;
  ir::PrivateArray array{.kind = is_vgpr(reg) ? Kind::Vgprs : Kind::Sgprs};
  array.dwords = is_vgpr(reg) ? plan_.files.vgprs : plan_.files.sgprs;
  return array;
}

Value RegisterArrays::load(u32 reg, Value lanes) {
  return ir::load(b_, array_of(reg), lanes, b_.constant(is_vgpr(reg) ? reg - kFirstVgpr : reg));
}

void RegisterArrays::flush() {
  Registers& registers = context_.registers;
  unsaved_.for_each([&](u32 reg) {
    if (!is_vgpr(reg)) {
      const Value number = context_.scalar(reg);
      return ir::store(b_, array_of(reg), Builder::kTrue, b_.constant(reg), number);
    }
    const Value lanes = unsaved_in_all_lanes_.has(reg) ? Builder::kTrue : lanes_;
    const Value value = registers.read(registers[reg], lanes);
    ir::store(b_, array_of(reg), lanes, b_.constant(reg - kFirstVgpr), value);
  });
  unsaved_ = unsaved_in_all_lanes_ = {};
}

void RegisterArrays::end_block() {
  flush();
  loaded_ = {};
  lanes_ = {};
}

void RegisterArrays::follow_exec() {
  if (context_.exec() == lanes_) return;
  end_block();
  lanes_ = context_.exec();
}

void RegisterArrays::end_if() {
  stale_ |= other_arms_.back();
  other_arms_.pop_back();
}

LoopFacts RegisterArrays::begin_loop(LoopFacts facts) {
  // An indexed write counts as writing the rest of its file, so it shows in the last register.
  RegisterSet at_risk;
  for (const auto& [first, size] :
       {std::pair{0U, plan_.files.sgprs}, {kFirstVgpr, plan_.files.vgprs}}) {
    if (facts.written.has(first + size - 1)) at_risk.add(first, size);
  }
  (at_risk &= facts.written) &= plan_.written_by_index;
  stale_ |= at_risk;
  facts.written -= at_risk;
  return facts;
}

void RegisterArrays::will_read(u32 reg) {
  if (!plan_.copied.has(reg)) return;
  if (is_vgpr(reg)) follow_exec();
  if (!stale_.has(reg) || loaded_.has(reg)) return;
  if (is_vgpr(reg)) {
    context_.registers.write(reg, load(reg, lanes_), lanes_);
  } else {
    context_.set_scalar(reg, load(reg, Builder::kTrue));
  }
  if (is_vgpr(reg) && lanes_ != Builder::kTrue) {
    loaded_.add(reg);
  } else {
    stale_.assign(reg, false);
  }
}

/// The instruction may keep some of the register's bits or lanes, so it is loaded all the same.
void RegisterArrays::will_write(u32 reg) {
  will_read(reg);
  if (plan_.copied.has(reg)) unsaved_.add(reg);
}

void RegisterArrays::begin_instruction(const isa::Instruction& instruction) {
  if (is_indexed(instruction)) return;
  RegisterSet reads;
  RegisterSet writes;
  isa::add_reads(instruction, context_.launch.wave_size, reads);
  isa::add_writes(instruction, context_.launch.wave_size, writes);
  // All are read first, since that may flush, which must not pass over this instruction's writes.
  ((reads |= writes) &= plan_.copied).for_each([&](u32 reg) { will_read(reg); });
  unsaved_ |= writes &= plan_.copied;
  if (instruction.opcode != isa::Opcode::v_writelane_b32) return;
  writes.for_each([&](u32 reg) {
    context_.registers.write(reg, read_in_all_lanes(reg), Builder::kTrue);
    stale_.assign(reg, false);
    unsaved_in_all_lanes_.add(reg);
  });
}

Value RegisterArrays::read_in_all_lanes(u32 reg) {
  Registers& registers = context_.registers;
  if (!stale_.has(reg)) return registers.read(registers[reg], Builder::kTrue);
  const Value saved = load(reg, Builder::kTrue);
  if (!unsaved_.has(reg)) return saved;
  return b_.select(lanes_, registers.read(registers[reg], lanes_), saved);
}

bool RegisterArrays::holds(const isa::Operand& operand) const {
  return is_inside_file(plan_.files, operand) && plan_.copied.has(first_of_file(operand));
}

Value RegisterArrays::read(const isa::Operand& operand, Value distance, u32 dword) {
  flush();
  const Value inside = b_.below(distance, plan_.files.reach_of(operand));
  const Value index = b_.add(distance, operand.index + dword);
  const Value lanes = operand.is_vgpr() ? context_.exec() : Builder::kTrue;
  return ir::load(b_, array_of(first_of_file(operand)), lanes,
                  b_.select(inside, index, b_.constant(dword)));
}

void RegisterArrays::write(const isa::Operand& operand, Value distance, u32 dword, Value value) {
  flush();
  const Value inside = b_.below(distance, plan_.files.reach_of(operand));
  const Value predicate = operand.is_vgpr() ? b_.bit_and(context_.exec(), inside) : inside;
  ir::store(b_, array_of(first_of_file(operand)), predicate,
            b_.add(distance, operand.index + dword), value);
  RegisterSet hit;
  const u32 furthest =
      std::min(plan_.files.reach_of(operand) - 1, ir::possible_bits(b_.function(), distance));
  hit.add(first_of_file(operand) + operand.index, furthest + operand.size);
  stale_ |= hit;
  loaded_ -= hit;
}

}  // namespace relane::lift
