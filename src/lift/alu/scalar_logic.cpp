// Scalar moves, selects and bitwise logic. Their operands may be numbers or lane masks, and the
// result gets each view that the operands have, so that a mask is never turned into a ballot unless
// the program reads it as a number.
#include "lift/families.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;
using isa::Logic;
using isa::Opcode;

/// A scalar operand of one or two dwords.
struct ScalarPair {
  std::array<RegisterState, 2> states;
  u32 size = 1;
};

ScalarPair scalar_pair(Context& context, const isa::Instruction& instruction,
                       const isa::Operand& operand, u32 size) {
  ScalarPair pair{.size = size};
  for (u32 i = 0; i < size; ++i) {
    pair.states[i] = operand.is_sgpr()
                         ? context.registers[operand.index + i]
                         : RegisterState{.value = context.read(instruction, operand, i)};
  }
  return pair;
}

void store_pair(Context& context, const isa::Operand& operand, const ScalarPair& pair) {
  if (!operand.is_sgpr()) return;
  for (u32 i = 0; i < pair.size; ++i) context.registers.set(operand.index + i, pair.states[i]);
}

bool is_all_or_none(const Context& context, const RegisterState& state) {
  return context.b.function().is_constant(state.value, 0) ||
         context.b.function().is_constant(state.value, ~0U);
}

/// `apply` takes two Bools or two B32s.
template <typename Apply>
ScalarPair combine_pairs(Context& context, const ScalarPair& x, const ScalarPair& y,
                         bool wants_mask, Apply apply) {
  Registers& registers = context.registers;
  ScalarPair result{.size = x.size};
  const u32 unit = std::min(x.size, registers.mask_size());
  for (u32 first = 0; first < x.size; first += unit) {
    const u32 last = first + unit - 1;
    const std::array<const RegisterState*, 4> states{&x.states[first], &y.states[first],
                                                     &x.states[last], &y.states[last]};
    const RegisterState* masked = nullptr;
    bool numbers = true;
    for (const RegisterState* state : states) {
      if (state->mask && (masked == nullptr || !state->value)) masked = state;
      numbers &= static_cast<bool>(state->value);
    }
    Value mask;
    const u32 half = masked != nullptr && unit == 1 ? masked->half : 0;
    if (masked != nullptr || (wants_mask && unit == registers.mask_size())) {
      const auto view = [&](const ScalarPair& pair) {
        return unit == 2 ? registers.mask(pair.states[0], pair.states[1])
                         : registers.half_mask(pair.states[first], half);
      };
      const Value x_mask = view(x);
      mask = context.masks.canonical(apply(x_mask, view(y)));
    }
    for (u32 i = first; i <= last; ++i) {
      RegisterState& state = result.states[i];
      state = {.mask = mask, .half = static_cast<u8>(mask ? half + i - first : 0)};
      if (numbers) {
        state.value = apply(x.states[i].value, y.states[i].value);
      } else if (const auto bit = context.b.function().constant(mask)) {
        state.value = context.b.constant(0 - *bit);
      }
    }
  }
  return result;
}

Value apply_logic(ir::Builder& b, Logic logic, Value x, Value y) {
  switch (logic) {
    case Logic::And: return b.bit_and(x, y);
    case Logic::Or: return b.bit_or(x, y);
    case Logic::Xor: return b.bit_xor(x, y);
    case Logic::Nand: return b.bit_not(b.bit_and(x, y));
    case Logic::Nor: return b.bit_not(b.bit_or(x, y));
    case Logic::Xnor: return b.bit_not(b.bit_xor(x, y));
    case Logic::AndN1: return b.bit_and(b.bit_not(x), y);
    case Logic::AndN2: return b.bit_and(x, b.bit_not(y));
    case Logic::OrN1: return b.bit_or(b.bit_not(x), y);
    case Logic::OrN2: break;
  }
  return b.bit_or(x, b.bit_not(y));
}

ScalarPair logic_of(Context& context, Logic logic, const ScalarPair& x, const ScalarPair& y) {
  return combine_pairs(context, x, y, false,
                       [&](Value p, Value q) { return apply_logic(context.b, logic, p, q); });
}

/// The short way for what compilers do with EXEC: logic on two whole masks, of which one has no
/// number. Nothing for any other operands.
Value logic_of_masks(Context& context, Logic logic, const isa::Operand& x, const isa::Operand& y) {
  const Registers& registers = context.registers;
  const u32 size = registers.mask_size();
  const auto is_mask = [&](const isa::Operand& operand) {
    return operand.is_sgpr() && operand.size == size &&
           registers.holds_mask(registers[operand.index], registers[operand.index + size - 1]);
  };
  if (!is_mask(x) || !is_mask(y) || (registers[x.index].value && registers[y.index].value))
    return {};
  return context.masks.canonical(
      apply_logic(context.b, logic, registers[x.index].mask, registers[y.index].mask));
}

/// SCC's state for "some bit of `pair` is set".
RegisterState any_bit_of(Context& context, const ScalarPair& pair) {
  ir::Builder& b = context.b;
  const RegisterState& low = pair.states[0];
  const RegisterState& high = pair.states[pair.size - 1];
  if (low.value && high.value) return {.value = b.bit_or(low.value, high.value)};
  Registers& registers = context.registers;
  if (pair.size == registers.mask_size()) return {.mask = registers.mask(low, high)};
  if (pair.size == 1) {
    return {.mask = b.bit_and(low.mask, b.eq(b.shr(b.op(Op::LaneId), 5), low.half))};
  }
  const Value low_mask = registers.half_mask(low, 0);
  return {.mask = b.bit_or(low_mask, registers.half_mask(high, 0))};
}

std::optional<Logic> logic_in(Opcode opcode) {
  switch (opcode) {
    using enum Opcode;
    case s_and_b32:
    case s_and_b64: return Logic::And;
    case s_or_b32:
    case s_or_b64: return Logic::Or;
    case s_xor_b32:
    case s_xor_b64: return Logic::Xor;
    case s_nand_b32:
    case s_nand_b64:
    case s_not_b32:
    case s_not_b64: return Logic::Nand;
    case s_nor_b32:
    case s_nor_b64: return Logic::Nor;
    case s_xnor_b32:
    case s_xnor_b64: return Logic::Xnor;
    case s_andn2_b32:
    case s_andn2_b64: return Logic::AndN2;
    case s_orn2_b32:
    case s_orn2_b64: return Logic::OrN2;
    default: return std::nullopt;
  }
}

bool is_scalar_move(Opcode opcode) {
  return opcode == Opcode::s_mov_b32 || opcode == Opcode::s_mov_b64 || opcode == Opcode::s_movk_i32;
}

bool is_scalar_select(Opcode opcode) {
  return opcode == Opcode::s_cselect_b32 || opcode == Opcode::s_cselect_b64 ||
         opcode == Opcode::s_cmov_b32 || opcode == Opcode::s_cmov_b64 ||
         opcode == Opcode::s_cmovk_i32;
}

bool is_whole_quad(Opcode opcode) {
  return opcode == Opcode::s_wqm_b32 || opcode == Opcode::s_wqm_b64;
}

/// Bit 0 of each group of four says whether any of the four is set.
Value any_in_nibbles(ir::Builder& b, Value bits) {
  const Value pairs = b.bit_or(bits, b.shr(bits, 1));
  return b.bit_and(b.bit_or(pairs, b.shr(pairs, 2)), 0x11111111);
}

Value whole_quads_of(Context& context, Value mask) {
  ir::Builder& b = context.b;
  if (context.b.header().grouping != ir::Grouping::Quad) return b.op(Op::QuadAny, mask);
  // Our wave is one quad, and it was launched for the sake of some lane.
  const Value quad = b.op(Op::Launched);
  if (!context.masks.implies(mask, quad)) return b.op(Op::QuadAny, mask);
  return context.masks.implies(context.initial_exec, mask)
             ? quad
             : b.bit_and(quad, b.op(Op::QuadAny, mask));
}

ScalarPair whole_quads(Context& context, const ScalarPair& source) {
  ScalarPair result{.size = source.size};
  for (u32 i = 0; i < source.size; ++i) {
    const RegisterState& state = source.states[i];
    if (state.value) {
      result.states[i].value = context.b.mul(any_in_nibbles(context.b, state.value), 15);
    } else {
      result.states[i] = {.mask = context.masks.canonical(whole_quads_of(context, state.mask)),
                          .half = state.half};
    }
  }
  return result;
}

ScalarPair quad_mask(Context& context, const ScalarPair& source) {
  ir::Builder& b = context.b;
  Value packed = b.constant(0);
  for (u32 i = 0; i < source.size; ++i) {
    Value bits = any_in_nibbles(b, context.registers.number(source.states[i]));
    bits = b.bit_and(b.bit_or(bits, b.shr(bits, 3)), 0x03030303);
    bits = b.bit_and(b.bit_or(bits, b.shr(bits, 6)), 0x000f000f);
    bits = b.bit_and(b.bit_or(bits, b.shr(bits, 12)), 0xff);
    packed = b.bit_or(packed, b.shl(bits, 8 * i));
  }
  return {{RegisterState{.value = packed}, RegisterState{.value = b.constant(0)}}, source.size};
}

}  // namespace

bool carries_masks(Opcode opcode) {
  return is_scalar_move(opcode) || is_scalar_select(opcode) || is_whole_quad(opcode) ||
         logic_in(opcode).has_value();
}

bool lift_scalar_logic(Context& context, const isa::Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  if (const auto logic = logic_in(opcode); logic && instruction.dst.is_sgpr()) {
    if (const Value mask =
            logic_of_masks(context, *logic, instruction.src[0], instruction.src[1])) {
      context.registers.set_canonical_mask(instruction.dst.index, mask);
      context.set_scc_any(mask);
      return true;
    }
  }
  const bool quads = opcode == Opcode::s_quadmask_b32 || opcode == Opcode::s_quadmask_b64;
  if (!quads && !carries_masks(opcode)) return false;

  const u32 size = is_64_bit(instruction.info().dst) ? 2 : 1;
  const ScalarPair x = scalar_pair(context, instruction, instruction.src[0], size);
  const ScalarPair y = instruction.src[1].present()
                           ? scalar_pair(context, instruction, instruction.src[1], size)
                           : x;
  ScalarPair result = x;
  if (const auto logic = logic_in(opcode)) {
    result = logic_of(context, *logic, x, y);
  } else if (is_scalar_select(opcode)) {
    const Value scc = context.scc();
    const bool flag = is_all_or_none(context, x.states[0]) && is_all_or_none(context, y.states[0]);
    result = combine_pairs(context, x, y, flag,
                           [&](Value p, Value q) { return context.b.select(scc, p, q); });
  } else if (!is_scalar_move(opcode)) {
    result = quads ? quad_mask(context, x) : whole_quads(context, x);
  }
  store_pair(context, instruction.dst, result);
  if (instruction.info().has(isa::kWritesScc)) {
    context.registers.set(isa::kScc, any_bit_of(context, result));
  }
  return true;
}

void lift_save_exec(Context& context, const isa::Instruction& instruction) {
  const isa::OpcodeInfo& info = instruction.info();
  const u32 size = is_64_bit(info.dst) ? 2 : 1;
  const isa::Operand exec{
      .kind = isa::OperandKind::Sgpr, .index = isa::kExecLo, .size = static_cast<u8>(size)};
  if (instruction.dst.is_sgpr() && !info.has(isa::kResultToDst)) {
    if (const Value mask = logic_of_masks(context, info.logic, instruction.src[0], exec)) {
      context.registers.set_canonical_mask(instruction.dst.index, context.exec());
      context.registers.set_canonical_mask(isa::kExecLo, mask);
      return context.set_scc_any(mask);
    }
  }
  const ScalarPair source = scalar_pair(context, instruction, instruction.src[0], size);
  const ScalarPair before = scalar_pair(context, instruction, exec, size);
  const ScalarPair after = logic_of(context, info.logic, source, before);
  store_pair(context, instruction.dst, info.has(isa::kResultToDst) ? after : before);
  store_pair(context, exec, after);
  context.registers.set(isa::kScc, any_bit_of(context, after));
}

bool lift_mask_test(Context& context, const isa::Instruction& instruction) {
  const isa::Condition condition = instruction.info().condition;
  const isa::Operand& tested = instruction.src[0];
  const isa::Operand& zero = instruction.src[1];
  if ((condition != isa::Condition::Eq && condition != isa::Condition::Lg) || !tested.is_sgpr() ||
      context.registers[tested.index].value || !zero.is_constant() ||
      instruction.constant(zero) != 0) {
    return false;
  }
  const Value any = context.condition_in(
      any_bit_of(context, scalar_pair(context, instruction, tested, tested.size)));
  context.set_scc(condition == isa::Condition::Lg ? any : context.b.bit_not(any));
  return true;
}

}  // namespace relane::lift
