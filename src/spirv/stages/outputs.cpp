#include "spirv/stages/outputs.hpp"

#include <algorithm>

namespace relane::spirv {
namespace {

using ir::Output;
using ir::OutputKind;

bool holds_integer(Output output) {
  return output.type != ir::NumberType::Float || output.kind == OutputKind::Layer ||
         output.kind == OutputKind::Viewport || output.kind >= OutputKind::Stencil;
}

bool has_elements(OutputKind kind) {
  return kind <= OutputKind::Position || kind == OutputKind::ClipDistance ||
         kind == OutputKind::CullDistance || kind == OutputKind::SampleMask;
}

}  // namespace

StageOutputs::StageOutputs(Emitter& e, const ir::Liveness& live) : e_(e) {
  if (e.function.header.stage != ir::HostStage::Vertex) return;
  for (ir::Value value{1}; value.id < e.function.size(); ++value.id) {
    if (e.function[value].op != ir::Op::StoreOutput || live[value] == 0) continue;
    const Output output = Output::unpack(e.function[value].imm);
    const u32 count = output.component + 1;
    if (output.kind == OutputKind::ClipDistance) clip_distances_ = std::max(clip_distances_, count);
    if (output.kind == OutputKind::CullDistance) cull_distances_ = std::max(cull_distances_, count);
  }
}

Id StageOutputs::scalar_type(Output output) {
  if (output.type == ir::NumberType::Sint) return e_.writer.type(spv::OpTypeInt, {32, 1});
  return holds_integer(output) ? e_.uint_type() : e_.float_type();
}

Id StageOutputs::declare_builtin(spv::BuiltIn builtin, Id type) {
  const Id variable = e_.writer.variable(spv::StorageClassOutput, type);
  e_.writer.decorate(variable, spv::DecorationBuiltIn, {static_cast<u32>(builtin)});
  return variable;
}

Id StageOutputs::declare(Output output) {
  Writer& writer = e_.writer;
  StageInterface& reflected = e_.module.stage;
  const Id scalar = scalar_type(output);
  const auto array = [&](u32 count) {
    return writer.type(spv::OpTypeArray, {scalar, e_.uint_constant(count)});
  };
  const auto optional = [&](Feature feature, spv::Capability capability, spv::BuiltIn builtin,
                            Id type) {
    e_.require(feature);
    writer.capability(capability);
    return declare_builtin(builtin, type);
  };
  switch (output.kind) {
    case OutputKind::Position: {
      // The guest's arithmetic is fixed, so two passes over one mesh must meet exactly.
      const Id variable = declare_builtin(spv::BuiltInPosition, e_.float_type(4));
      writer.decorate(variable, spv::DecorationInvariant);
      return variable;
    }
    case OutputKind::PointSize:
      reflected.writes_point_size = true;
      return declare_builtin(spv::BuiltInPointSize, scalar);
    case OutputKind::ClipDistance:
      return optional(Feature::ClipDistance, spv::CapabilityClipDistance, spv::BuiltInClipDistance,
                      array(clip_distances_));
    case OutputKind::CullDistance:
      return optional(Feature::CullDistance, spv::CapabilityCullDistance, spv::BuiltInCullDistance,
                      array(cull_distances_));
    case OutputKind::Layer:
      return optional(Feature::VertexLayerAndViewport, spv::CapabilityShaderLayer,
                      spv::BuiltInLayer, scalar);
    case OutputKind::Viewport:
      return optional(Feature::VertexLayerAndViewport, spv::CapabilityShaderViewportIndex,
                      spv::BuiltInViewportIndex, scalar);
    case OutputKind::Depth:
      reflected.writes_depth = true;
      return declare_builtin(spv::BuiltInFragDepth, scalar);
    case OutputKind::Stencil:
      writer.extension("SPV_EXT_shader_stencil_export");
      writer.execution_mode(spv::ExecutionModeStencilRefReplacingEXT);
      return optional(Feature::StencilExport, spv::CapabilityStencilExportEXT,
                      spv::BuiltInFragStencilRefEXT, scalar);
    case OutputKind::SampleMask: return declare_builtin(spv::BuiltInSampleMask, array(1));
    case OutputKind::Location:
    case OutputKind::SecondSource: break;
  }
  const Id variable =
      writer.variable(spv::StorageClassOutput, writer.type(spv::OpTypeVector, {scalar, 4}));
  writer.decorate(variable, spv::DecorationLocation, {output.location});
  reflected.output_locations |= 1U << output.location % 32;
  if (output.kind == OutputKind::SecondSource) {
    writer.decorate(variable, spv::DecorationIndex, {1});
    reflected.dual_source = true;
  }
  return variable;
}

Id StageOutputs::variable_for(Output output) {
  for (const Variable& variable : variables_) {
    if (variable.kind == output.kind && variable.location == output.location) return variable.id;
  }
  variables_.push_back({output.kind, output.location, declare(output)});
  return variables_.back().id;
}

void StageOutputs::emit(ir::Value value) {
  Writer& writer = e_.writer;
  const ir::Inst& inst = e_.function[value];
  if (inst.op == ir::Op::Demote) {
    // The guest's lane runs on, and may yet store or help its quad. So it dies only at the end.
    if (discarded_ == 0) {
      discarded_ = writer.variable(spv::StorageClassPrivate, e_.bool_type(),
                                   writer.constant(spv::OpConstantFalse, e_.bool_type()));
    }
    return writer.effect(spv::OpStore,
                         {discarded_, writer.constant(spv::OpConstantTrue, e_.bool_type())});
  }

  const Output output = Output::unpack(inst.imm);
  const Id scalar = scalar_type(output);
  Id stored = e_.get(inst.args[1], holds_integer(output) ? View::Uint : View::Float);
  if (output.type == ir::NumberType::Sint) stored = writer.op(spv::OpBitcast, scalar, {stored});
  Id pointer = variable_for(output);
  if (has_elements(output.kind)) {
    pointer = writer.op(spv::OpAccessChain, writer.pointer(spv::StorageClassOutput, scalar),
                        {pointer, e_.uint_constant(output.component)});
  }
  writer.effect(spv::OpStore, {pointer, stored});
}

}  // namespace relane::spirv
