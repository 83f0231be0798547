#include <algorithm>

#include "ir/draw_value.hpp"
#include "ir/liveness.hpp"
#include "lift/stages/stage.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::SystemValue;
using ir::Value;
using isa::InputKind;

Value system_value(ir::Builder& b, SystemValue first, u32 offset = 0) {
  return b.op_imm(Op::System, static_cast<u32>(first) + offset);
}

Value vertex_weight(Context& context, ir::Interpolation how, isa::PixelLocation where, u32 vertex) {
  ir::Varying weight{.vertex = static_cast<u16>(vertex), .interpolation = how};
  if (where == isa::PixelLocation::Centroid) weight.at = ir::SampleAt::Centroid;
  if (where == isa::PixelLocation::Sample && context.launch.graphics.pixel.per_sample) {
    weight.at = ir::SampleAt::Sample;
  }
  return context.b.op_imm(Op::Barycentric, weight.pack());
}

/// From the pixel's centre to its first covered sample, at Vulkan's standard places, unless all are
/// covered or none.
Value centroid_offset(ir::Builder& b, u32 samples, u32 axis) {
  // For 2, 4, 8 and 16 samples, a digit for each in sixteenths of a pixel. The first is lowest.
  constexpr u64 kPlaces[4][2] = {{0x4c, 0x4c},
                                 {0xa2e6, 0xea62},
                                 {0xfb135d79, 0x1f7d39b5},
                                 {0x1ef02486bda3c579, 0xf48c21e3bd67a59}};
  const u64 places = kPlaces[std::countr_zero(samples) - 1][axis];
  const Value covered = b.bit_and(system_value(b, SystemValue::SampleMask), low_mask(samples));
  const Value first = b.op(Op::FindLsb, covered);
  const Value word =
      b.select(b.below(first, 8), b.constant(low_half(places)), b.constant(high_half(places)));
  const Value place = b.bit_and(b.op(Op::ShrU, word, b.shl(first, 2)), 15);
  const Value is_partial = b.below(b.add(covered, ~0U), low_mask(samples) - 1);
  const Value steps =
      b.make({.op = Op::SToFloat, .type = ir::kB32, .args = {b.add(place, 0U - 8)}});
  return b.select(is_partial, b.op(Op::FMul, steps, b.f32(1.0F / 16)), b.f32(0));
}

/// Each component of the host's position is linear across the screen.
Value at_centroid(ir::Builder& b, u32 samples, u32 component, Value centre) {
  if (component < 2) return b.op(Op::FAdd, centre, centroid_offset(b, samples, component));
  Value value = centre;
  for (u32 axis = 0; axis < 2; ++axis) {
    const auto step_of = [&](Value x) {
      return b.op(Op::FSub, b.op_imm(Op::QuadSwap, 1 + axis, x), x);
    };
    // The neighbour is one pixel away, on either side.
    const Value side = step_of(system_value(b, SystemValue::FragCoordX, axis));
    const Value distance = b.op(Op::FMul, side, centroid_offset(b, samples, axis));
    value = b.op(Op::FAdd, value, b.op(Op::FMul, step_of(centre), distance));
  }
  return value;
}

Value pixel_position(Context& context, u32 component) {
  ir::Builder& b = context.b;
  Value coordinate =
      system_value(b,
                   context.launch.graphics.pixel.centre_positions ? SystemValue::CentreX
                                                                  : SystemValue::FragCoordX,
                   component);
  if (const u32 samples = context.launch.graphics.pixel.centroid_samples; samples > 1)
    coordinate = at_centroid(b, samples, component, coordinate);
  if (component == 3) return b.op(Op::FDiv, b.f32(1), coordinate);
  const bool corner = component < 2 && context.launch.graphics.pixel.corner_positions;
  return corner ? b.op(Op::FSub, coordinate, b.f32(0.5F)) : coordinate;
}

Value initial_stage_value(Context& context, const isa::StageInput& input) {
  using enum ir::Interpolation;
  ir::Builder& b = context.b;
  const auto where = static_cast<isa::PixelLocation>(input.argument);
  switch (input.kind) {
    case InputKind::Constant: return b.constant(input.argument);
    case InputKind::Unset: return b.op_imm(Op::Unset, input.index);
    case InputKind::VertexIndex: return system_value(b, SystemValue::VertexIndex);
    case InputKind::InstanceIndex: {
      const Value instance = b.sub(system_value(b, SystemValue::InstanceIndex),
                                   system_value(b, SystemValue::BaseInstance));
      return input.argument == 1 ? instance : b.op(Op::DivU, instance, b.constant(input.argument));
    }
    case InputKind::DrawRegister:
      return ir::draw_register(
          b, Register{input.argument},
          isa::GivenRegisters(context.shader).constant(Register{input.argument}));

    case InputKind::PerspectiveI: return vertex_weight(context, Perspective, where, 1);
    case InputKind::PerspectiveJ: return vertex_weight(context, Perspective, where, 2);
    case InputKind::LinearI: return vertex_weight(context, Linear, where, 1);
    case InputKind::LinearJ: return vertex_weight(context, Linear, where, 2);
    case InputKind::PullModel: {
      const Value over_w =
          system_value(b, context.launch.graphics.pixel.per_sample ? SystemValue::CentreW
                                                                   : SystemValue::FragCoordW);
      if (input.argument == 2) return over_w;
      return b.op(
          Op::FMul, over_w,
          vertex_weight(context, Perspective, isa::PixelLocation::Centre, input.argument + 1));
    }
    case InputKind::Position: return pixel_position(context, input.argument);
    case InputKind::FixedPosition: {
      const Value x = b.op(Op::FloatToU, system_value(b, SystemValue::FragCoordX));
      const Value y = b.op(Op::FloatToU, system_value(b, SystemValue::FragCoordY));
      return b.bit_or(x, b.shl(y, 16));
    }
    case InputKind::FrontFace:
      return input.argument != 0 ? b.select(b.op(Op::FrontFacing), b.constant(1), b.constant(0))
                                 : b.select(b.op(Op::FrontFacing), b.f32(1), b.f32(-1));
    case InputKind::Ancillary: {
      const Value layer = b.bit_or(b.shl(system_value(b, SystemValue::Layer), 16), input.argument);
      // Merely reading SampleId would make the host shade every sample.
      if (!context.launch.graphics.pixel.per_sample) return layer;
      return b.bit_or(layer, b.shl(system_value(b, SystemValue::SampleId), 8));
    }
    case InputKind::Coverage: return system_value(b, SystemValue::SampleMask);
    default: return initial_primitive_value(context, input);
  }
}

/// The first instruction that is needed and has an Unset operand. Phis don't count: compilers leave
/// in a register whatever was there, on the paths where it will not be read.
Value first_unset_read(const ir::Function& function, Value& unset) {
  std::optional<ir::Liveness> live;
  for (Value user{1}; user.id < function.size(); ++user.id) {
    const ir::Inst& inst = function[user];
    for (const Value arg : inst.args) {
      if (function[arg].op != Op::Unset || inst.op == Op::Phi || inst.op == Op::LoopPhi) continue;
      if (!live) live = ir::find_live(function);
      unset = arg;
      if ((*live)[user] != 0) return user;
    }
  }
  return {};
}

}  // namespace

Result<void> settle_unset_inputs(ir::Function& function, const isa::Launch& launch) {
  if (!function.uses(Op::Unset)) return {};
  Value unset;
  if (const Value user = first_unset_read(function, unset)) {
    const auto input =
        std::ranges::find(launch.graphics.sgprs, function[unset].imm, &isa::StageInput::index);
    return tl::unexpected(
        Error{ErrorKind::InvalidInput, isa::why_unset(*input), function.offsets[user.id]});
  }
  for (ir::Inst& inst : function.code) {
    if (inst.op == Op::Unset) inst = {.op = Op::Const, .type = ir::kB32};
  }
  return {};
}

void start_graphics_wave(Context& context) {
  ir::Builder& b = context.b;
  const isa::GraphicsLaunch& graphics = context.launch.graphics;
  for (const isa::StageInput& input : graphics.sgprs) {
    context.set_scalar(input.index, initial_stage_value(context, input));
  }
  for (const isa::StageInput& input : graphics.vgprs) {
    context.set_vector(input.index, initial_stage_value(context, input), ir::Builder::kTrue);
  }
  context.initial_exec = initial_lanes(context);
  if (context.launch.stage == isa::HardwareStage::Ps) {
    context.initial_exec = b.bit_and(context.initial_exec, b.bit_not(b.op(Op::IsHelper)));
    b.header().pixel = {.early_tests = graphics.pixel.early_tests,
                        .prefers_early_tests = graphics.pixel.prefers_early_tests,
                        .per_sample = graphics.pixel.per_sample,
                        .depth_bound = static_cast<ir::DepthBound>(graphics.pixel.depth_bound)};
  }
  context.registers.set_mask(isa::kExecLo, context.initial_exec);
}

}  // namespace relane::lift
