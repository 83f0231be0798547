// What a thread is told of its primitive, and what it says of those that it makes.
#include "lift/stages/stage.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::SystemValue;
using ir::Value;

Value system_input(ir::Builder& b, SystemValue which) {
  return b.op_imm(Op::System, static_cast<u32>(which));
}

Value ring_address(ir::Builder& b, isa::Ring ring, Value place) {
  return b.op_imm(Op::RingAddress, static_cast<u32>(ring), place);
}

bool has_workgroup(Context& context) {
  return context.b.header().grouping == ir::Grouping::Workgroup;
}

Value thread_in_group(Context& context) {
  return has_workgroup(context) ? context.b.op(Op::LocalIndex) : context.b.constant(0);
}

Value wave_in_group(Context& context) {
  return context.launch.waves_per_group() > 1 ? context.b.op(Op::WaveId) : context.b.constant(0);
}

Value threads_in_half(Context& context, u32 half) {
  const auto& threads = context.placement.threads;
  return threads ? context.b.constant((*threads)[half]) : context.b.op_imm(Op::GroupThreads, half);
}

/// `first + step * x`, for a launch value that the ISA's tables give for each x.
Value linear(ir::Builder& b, Value x, u32 at_zero, u32 at_one) {
  return b.add(b.mul(x, at_one - at_zero), at_zero);
}

Value wave_info(Context& context) {
  ir::Builder& b = context.b;
  const isa::Launch& launch = context.launch;
  const Value wave = wave_in_group(context);
  const Value before = b.mul(wave, launch.wave_size);
  const u32 waves = launch.waves_per_group();
  Value info =
      linear(b, wave, isa::merged_wave_info(0, 0, 0, waves), isa::merged_wave_info(0, 0, 1, waves));
  for (u32 half = 0; half < 2; ++half) {
    const Value left = b.sub(b.op(Op::MaxU, threads_in_half(context, half), before), before);
    info = b.bit_or(info, b.shl(b.op(Op::MinU, left, b.constant(launch.wave_size)), 8 * half));
  }
  return info;
}

Value hull_ids(Context& context) {
  ir::Builder& b = context.b;
  const Value thread = thread_in_group(context);
  // With counts that are fixed there is one patch.
  if (context.placement.threads) return b.shl(b.bit_and(thread, 0xff), 8);
  const Value points = b.constant(context.launch.graphics.tessellation->output_points);
  return b.bit_or(b.op(Op::DivU, thread, points), b.shl(b.op(Op::RemU, thread, points), 8));
}

}  // namespace

Value initial_primitive_value(Context& context, const isa::StageInput& input) {
  using isa::InputKind;
  ir::Builder& b = context.b;
  const isa::Launch& launch = context.launch;
  const isa::GeometryState& geometry = launch.graphics.geometry;
  const std::optional<u32> stream = context.placement.stream;
  switch (input.kind) {
    case InputKind::PrimitiveId: {
      // A merged shader has the primitive's in v2, and further on its vertex's patch's.
      const bool of_vertex = launch.graphics.tessellation && input.index > 2;
      return system_input(b, of_vertex ? SystemValue::PatchId : SystemValue::PrimitiveId);
    }
    case InputKind::RingOffset:
      return ring_address(b, static_cast<isa::Ring>(input.argument), b.constant(0));
    case InputKind::ControlPointInGroup:
      return has_workgroup(context) ? thread_in_group(context)
                                    : system_input(b, SystemValue::ControlPointInGroup);
    case InputKind::HullIds: return hull_ids(context);
    case InputKind::HullGroupSize: {
      const Value wave = wave_in_group(context);
      const u32 second = launch.group_size_value(1);
      return b.select(b.eq(wave, 0), b.constant(launch.group_size_value(0)),
                      linear(b, b.add(wave, ~0U), second, launch.group_size_value(2)));
    }
    case InputKind::PatchInGroup: return system_input(b, SystemValue::PatchInGroup);
    case InputKind::DomainCoordinate:
      return system_input(b, input.argument == 0 ? SystemValue::TessU : SystemValue::TessV);
    case InputKind::CornerOffset:
      return ring_address(b, isa::Ring::EsGs, b.constant(input.argument));
    case InputKind::CornerPair:
      return linear(b, thread_in_group(context), isa::corner_pair(geometry, 0, input.argument),
                    isa::corner_pair(geometry, geometry.corners, input.argument));
    case InputKind::GeometryInstance: return system_input(b, SystemValue::InvocationId);
    case InputKind::CopyOffset:
      // Sixteen threads' dwords lie side by side in the ring.
      return ring_address(b, isa::Ring::GsVs, b.shl(system_input(b, SystemValue::CopiedVertex), 4));
    case InputKind::StreamConfig:
      return b.constant(stream ? isa::stream_config(*stream, 1)
                               : isa::stream_config(launch.graphics.streams.rasterised, 0));
    case InputKind::StreamIndex:
      return stream ? system_input(b, SystemValue::StreamIndex) : b.constant(0);
    case InputKind::NggGroupInfo:
      if (geometry.has_shader) {
        const u32 made =
            isa::GivenRegisters(context.shader)
                .get(isa::fields::GE_NGG_SUBGRP_CNTL::PRIM_AMP_FACTOR, geometry.most_vertices);
        return b.mul(threads_in_half(context, 1),
                     isa::ngg_group_info(geometry.most_vertices, made));
      }
      return b.bit_or(b.mul(threads_in_half(context, 0), isa::ngg_group_info(1, 0)),
                      b.mul(threads_in_half(context, 1), isa::ngg_group_info(0, 1)));
    case InputKind::MergedWaveInfo: return wave_info(context);
    default: return b.constant(0);
  }
}

Value initial_lanes(Context& context) {
  ir::Builder& b = context.b;
  const isa::Launch& launch = context.launch;
  if (!has_workgroup(context) || launch.threads_per_group() % launch.wave_size != 0)
    return b.op(Op::Launched);
  // A merged shader makes its own EXEC from its counts.
  if (isa::traits_of(launch.arch).merges_stages) return ir::Builder::kTrue;
  return b.below(thread_in_group(context), threads_in_half(context, 1));
}

void lift_primitive_export(Context& context, Value word) {
  if (!word) return;
  if (has_workgroup(context)) {
    context.b.op_imm(Op::StoreOutput, ir::Output{ir::OutputKind::Primitive}.pack(), context.exec(),
                     word);
    return;
  }
  const u32 corners = context.launch.graphics.geometry.corners;
  const u32 heeded =
      (low_mask(10 * (corners == 0 ? 3 : corners)) | isa::kNggNullPrimitive) & ~isa::kNggEdgeFlags;
  const std::optional<u32> exported = context.b.function().constant(word);
  const u32 untouched = isa::ngg_exported_primitive(isa::kNggLonePrimitive);
  if (exported && ((*exported ^ untouched) & heeded) == 0) return;
  context.refuse("the NGG shader culls or changes primitives");
}

void lift_message(Context& context, const isa::Instruction& instruction) {
  ir::Builder& b = context.b;
  const auto fields = static_cast<u32>(instruction.immediate);
  const u32 message = bit_field(fields, 0, 4);
  const isa::HardwareStage stage = context.launch.stage;
  if (message == isa::kNggAllocateMessage && stage == isa::HardwareStage::Ngg) {
    if (has_workgroup(context) ||
        b.function().is_constant(context.scalar(isa::kM0), isa::ngg_allocation(1, 1)))
      return;
    return context.refuse("the NGG shader culls or adds vertices or primitives");
  }
  // The others, such as an interrupt, ask for nothing that a shader can observe.
  if (message != isa::kGeometryMessage && message != isa::kGeometryDoneMessage) return;
  if (stage == isa::HardwareStage::Cs || (fields & (isa::kEmitsVertex | isa::kCutsStrip)) == 0)
    return;
  if (stage != isa::HardwareStage::Gs) {
    return context.refuse("only a classic geometry shader can emit vertices",
                          ErrorKind::InvalidInput);
  }
  const u32 stream = bit_field(fields, 8, 2);
  if ((fields & isa::kEmitsVertex) != 0) b.op_imm(Op::EmitVertex, stream, context.exec());
  if ((fields & isa::kCutsStrip) != 0) b.op_imm(Op::EndPrimitive, stream, context.exec());
}

}  // namespace relane::lift
