// f16 arithmetic in the mode that shaders run in, which a host may have too. In any other mode
// FloatUnit does it in f32.
#include "ir/halves.hpp"

#include <algorithm>

#include "ir/float_math.hpp"
#include "ir/known_bits/possible_bits.hpp"
#include "lift/alu/alu.hpp"

namespace relane::lift {

using ir::Op;
using ir::Value;
using isa::Opcode;

namespace {

Op operation_on_halves(Opcode opcode) {
  switch (opcode) {
    case Opcode::v_add_f16:
    case Opcode::v_sub_f16:
    case Opcode::v_subrev_f16:
    case Opcode::v_pk_add_f16: return Op::FAdd;
    case Opcode::v_mul_f16:
    case Opcode::v_pk_mul_f16: return Op::FMul;
    case Opcode::v_fma_f16:
    case Opcode::v_fmac_f16:
    case Opcode::v_fmaak_f16:
    case Opcode::v_fmamk_f16:
    case Opcode::v_pk_fma_f16:
    case Opcode::v_pk_fmac_f16: return Op::Fma;
    case Opcode::v_min_f16:
    case Opcode::v_pk_min_f16: return Op::FMin;
    case Opcode::v_max_f16:
    case Opcode::v_pk_max_f16: return Op::FMax;
    default: return Op::None;
  }
}

bool is_in_plain_mode(const Operands& operands, Op op) {
  const ModeView mode = operands.context.mode();
  const isa::Instruction& instruction = operands.instruction;
  // In IEEE mode a signalling NaN wins.
  const bool ranks = op == Op::FMin || op == Op::FMax;
  return instruction.omod == isa::OutputModifier::None &&
         mode.rounding16_64() == isa::Rounding::NearestEven && mode.keeps_input_denormals16_64() &&
         mode.keeps_output_denormals16_64() && !mode.f16_saturates() && !(ranks && mode.ieee()) &&
         (!instruction.clamp || mode.dx10_clamp());
}

class HalvesLifter {
 public:
  HalvesLifter(Operands& operands, Op op)
      : operands_(operands),
        b_(operands.b),
        is_single_(!isa::is_packed(operands.instruction.dst.type)) {
    how_.op = static_cast<u8>(op);
    how_.is_single = is_single_ ? 1 : 0;
  }

  Value result() {
    const isa::Instruction& instruction = operands_.instruction;
    const bool wants_high = operands_.high_half;
    ir::Inst inst{.op = Op::Halves};
    for (u32 i = 0; i < (how_.operation() == Op::Fma ? 3U : 2U); ++i) inst.args[i] = source(i);
    operands_.high_half = wants_high;
    if (instruction.opcode == Opcode::v_sub_f16) how_.negated ^= 2;
    if (instruction.opcode == Opcode::v_subrev_f16) how_.negated ^= 1;
    inst.imm = how_.pack();
    Value pair = b_.make(inst);
    if (instruction.clamp) pair = bounded(Op::FMin, bounded(Op::FMax, pair, 0), kOne);
    return wants_high ? b_.shr(pair, 16) : pair;
  }

 private:
  static constexpr u32 kOne = 0x3c00;

  struct Half {
    ir::FieldSource place;
    bool is_negated;
  };

  Half half_of(u32 i, bool high) {
    operands_.high_half = high;
    const Value bits = operands_.selected(i);
    const ir::FieldSource place = ir::source_of_field(b_.function(), bits, 0, 16);
    return {place.first % 16 == 0 ? place : ir::FieldSource{bits, 0}, operands_.negated(i)};
  }

  Value source(u32 i) {
    const u32 bit = 1U << i;
    const bool is_absolute = operands_.instruction.src[i].abs;
    const Half low = half_of(i, false);
    const Half high = is_single_ ? low : half_of(i, true);
    if (low.place.value == high.place.value && low.is_negated == high.is_negated) {
      how_.low_from_high |= low.place.first != 0 ? bit : 0;
      how_.high_from_high |= high.place.first != 0 ? bit : 0;
      how_.absolute |= is_absolute ? bit : 0;
      how_.negated |= low.is_negated ? bit : 0;
      return low.place.value;
    }
    const auto bits_of = [&](const Half& half) {
      const Value bits = b_.shr(half.place.value, half.place.first);
      const Value size = is_absolute ? b_.bit_and(bits, ~ir::kF16.sign()) : bits;
      return half.is_negated ? b_.bit_xor(size, ir::kF16.sign()) : size;
    };
    how_.high_from_high |= bit;
    const Value low_bits = bits_of(low);
    const Value high_bits = bits_of(high);
    const Value width = b_.constant(16);
    return b_.op(Op::Insert, low_bits, high_bits, width, width);
  }

  Value bounded(Op op, Value pair, u32 bound) const {
    ir::HalvesOp how;
    how.op = static_cast<u8>(op);
    how.high_from_high = 1;
    how.is_single = how_.is_single;
    return b_.op_imm(Op::Halves, how.pack(), pair, b_.constant(bound));
  }

  Operands& operands_;
  ir::Builder& b_;
  bool is_single_;
  ir::HalvesOp how_;
};

}  // namespace

Value halves_result(Operands& operands) {
  const Op op = operation_on_halves(operands.instruction.opcode);
  if (op == Op::None || !is_in_plain_mode(operands, op)) return {};
  return HalvesLifter(operands, op).result();
}

}  // namespace relane::lift
