#include "lift/alu/float_unit.hpp"
#include "lift/stages/stage.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;
using isa::AttributeSource;

/// One channel of an attribute, as the three parameters that the guest's LDS would hold.
class ChannelParameters {
 public:
  ChannelParameters(ir::Builder& builder, const isa::Instruction& instruction,
                    isa::AttributeChannel attribute)
      : b_(builder),
        attribute_(attribute),
        varying_{.location = attribute_.parameter, .component = instruction.attribute_channel},
        half_(instruction.high ? 1 : 0) {}

  bool has_halves() const { return attribute_.packed_halves || !varies(); }

  /// P0, P10 or P20, for a vertex of 0, 1 or 2.
  Value parameter(u32 vertex) const {
    if (vertex == 0) return first_vertex();
    if (!varies()) return b_.constant(0);
    return is_difference() ? b_.op(Op::FSub, at_vertex(vertex), at_vertex(0)) : at_vertex(vertex);
  }

  /// Likewise of one 16-bit half, widened.
  Value half_parameter(u32 vertex) const {
    if (!attribute_.has_parameter()) return parameter(vertex);
    if (!varies()) return vertex == 0 ? widen(first_vertex()) : b_.constant(0);
    const Value value = widen(at_vertex(vertex));
    return vertex != 0 && is_difference() ? b_.op(Op::FSub, value, widen(at_vertex(0))) : value;
  }

  Value first_step(Value i) const {
    if (is_difference()) return b_.op_imm(Op::InterpolateI, varying_.pack(), i);
    return varies() ? b_.op(Op::FMad, parameter(1), i, parameter(0)) : parameter(0);
  }

  Value second_step(Value partial, Value j) const {
    if (is_difference()) return b_.op_imm(Op::InterpolateJ, varying_.pack(), partial, j);
    return varies() ? b_.op(Op::FMad, parameter(2), j, partial) : partial;
  }

 private:
  bool is_difference() const { return attribute_.source == AttributeSource::Interpolated; }
  bool varies() const { return attribute_.varies(); }
  Value widen(Value halves) const { return b_.op_imm(Op::HalfToFloat, half_, halves); }

  Value load(ir::Interpolation how, u32 vertex) const {
    ir::Varying input = varying_;
    input.interpolation = how;
    input.vertex = vertex;
    return b_.op_imm(Op::LoadInput, input.pack());
  }
  Value at_vertex(u32 vertex) const { return load(ir::Interpolation::PerVertex, vertex); }

  Value first_vertex() const {
    const auto sprite = [&](ir::SystemValue axis) {
      return b_.op_imm(Op::System, static_cast<u32>(axis));
    };
    switch (attribute_.source) {
      case AttributeSource::Zero: return b_.f32(0);
      case AttributeSource::One: return b_.f32(1);
      case AttributeSource::SpriteRight: return sprite(ir::SystemValue::PointCoordX);
      case AttributeSource::SpriteDown: return sprite(ir::SystemValue::PointCoordY);
      case AttributeSource::SpriteUp:
        return b_.op(Op::FSub, b_.f32(1), sprite(ir::SystemValue::PointCoordY));
      case AttributeSource::PerVertex: return at_vertex(0);
      default: return load(ir::Interpolation::Flat, 0);
    }
  }

  ir::Builder& b_;
  isa::AttributeChannel attribute_;
  ir::Varying varying_;
  u32 half_;
};

Value interpolation_source(Context& context, const isa::Instruction& instruction, u32 index) {
  const isa::Operand& operand = instruction.src[index];
  Value value = context.read(instruction, operand);
  if (operand.type == isa::Type::F16) {
    value = context.b.op_imm(Op::HalfToFloat, operand.select == isa::Select::Word1 ? 1 : 0, value);
  }
  if (operand.abs) value = context.b.op(Op::FAbs, value);
  return operand.neg ? context.b.op(Op::FNeg, value) : value;
}

Value interpolated(Context& context, const isa::Instruction& instruction,
                   const ChannelParameters& channel) {
  using enum isa::Opcode;
  const auto source = [&](u32 index) { return interpolation_source(context, instruction, index); };
  // The operand names P10, P20 and P0, in that order.
  if (instruction.opcode == v_interp_mov_f32) {
    return channel.parameter((static_cast<u32>(instruction.immediate) + 1) % 3);
  }
  const Value weight = source(0);
  if (instruction.opcode == v_interp_p1_f32) return channel.first_step(weight);
  if (instruction.opcode == v_interp_p2_f32) return channel.second_step(source(1), weight);

  if (!channel.has_halves()) context.refuse("SPI_PS_INPUT_CNTL does not set FP16_INTERP_MODE");
  const Value slope = channel.half_parameter(instruction.opcode == v_interp_p2_f16 ? 2 : 1);
  const Value base =
      instruction.opcode == v_interp_p1ll_f16 ? channel.half_parameter(0) : source(1);
  return context.b.op(Op::FMad, slope, weight, base);
}

/// The bits for the destination. Without a modifier they are left alone: they may be an integer's.
Value with_modifiers(Context& context, const isa::Instruction& instruction, Value result) {
  if (instruction.omod != isa::OutputModifier::None) {
    Operands operands(context, instruction);
    return context.modes.select(
        [&] { return FloatUnit(operands, instruction.dst.type).finish(result); });
  }
  if (instruction.clamp) result = context.b.op(Op::Saturate, result);
  const bool narrows = instruction.opcode == isa::Opcode::v_interp_p2_f16;
  return narrows ? context.b.op(Op::FloatToHalf, result) : result;
}

}  // namespace

void lift_interpolation(Context& context, const isa::Instruction& instruction) {
  if (context.launch.stage != isa::HardwareStage::Ps) {
    return context.refuse("only a pixel shader can interpolate", ErrorKind::InvalidInput);
  }
  if (instruction.attribute >= isa::kAttributeCount) {
    return context.refuse("there are only 32 attributes", ErrorKind::InvalidInput);
  }
  const auto attribute = isa::find_attribute(context.shader, instruction.attribute,
                                             instruction.attribute_channel, instruction.high);
  if (!attribute) return context.refuse(attribute.error().message);
  ir::Builder& b = context.b;
  Value result = with_modifiers(context, instruction,
                                interpolated(context, instruction, {b, instruction, *attribute}));
  if (instruction.opcode == isa::Opcode::v_interp_p2_f16) {
    const u32 shift = isa::select_shift(instruction.dst.select);
    const Value kept = b.bit_and(context.vector(instruction.dst.index), 0xffff0000 >> shift);
    result = b.bit_or(kept, b.shl(result, shift));
  }
  context.write(instruction.dst, result);
}

}  // namespace relane::lift
