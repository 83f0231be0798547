#include "spirv/stages/outputs.hpp"

#include <algorithm>

namespace relane::spirv {
namespace {

using ir::Output;
using ir::OutputKind;

bool holds_integer(Output output) {
  return output.type != ir::NumberType::Float || output.kind == OutputKind::Layer ||
         output.kind == OutputKind::Viewport || output.kind == OutputKind::Stencil ||
         output.kind == OutputKind::SampleMask;
}

bool has_elements(OutputKind kind) {
  return kind <= OutputKind::Position || kind == OutputKind::ClipDistance ||
         kind == OutputKind::CullDistance || kind >= OutputKind::SampleMask;
}

}  // namespace

StageOutputs::StageOutputs(Emitter& e, const ir::Liveness& live) : e_(e) {
  const ir::HostStage stage = e.function.header.stage;
  if (stage == ir::HostStage::Compute || stage == ir::HostStage::Fragment) return;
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

Id StageOutputs::declare_variable(Id type, bool per_primitive) {
  const ir::Header& header = e_.function.header;
  if (header.stage != ir::HostStage::Mesh) return e_.writer.variable(spv::StorageClassOutput, type);
  const Id length = e_.uint_constant(per_primitive ? header.primitives.output_primitives
                                                   : header.primitives.output_vertices);
  return e_.writer.variable(spv::StorageClassOutput,
                            e_.writer.type(spv::OpTypeArray, {type, length}));
}

Id StageOutputs::declare_builtin(spv::BuiltIn builtin, Id type) {
  const bool per_primitive = e_.function.header.stage == ir::HostStage::Mesh &&
                             (builtin == spv::BuiltInLayer || builtin == spv::BuiltInViewportIndex);
  const Id variable = declare_variable(type, per_primitive);
  if (per_primitive) e_.writer.decorate(variable, spv::DecorationPerPrimitiveEXT);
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
      if (e_.function.header.stage == ir::HostStage::TessEval)
        writer.capability(spv::CapabilityTessellationPointSize);
      if (e_.function.header.stage == ir::HostStage::Geometry)
        writer.capability(spv::CapabilityGeometryPointSize);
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
    case OutputKind::TessOuter:
    case OutputKind::TessInner: {
      const bool outer = output.kind == OutputKind::TessOuter;
      const Id variable = declare_builtin(
          outer ? spv::BuiltInTessLevelOuter : spv::BuiltInTessLevelInner, array(outer ? 4 : 2));
      writer.decorate(variable, spv::DecorationPatch);
      return variable;
    }
    case OutputKind::Primitive: {
      const u32 corners = e_.function.header.primitives.output_corners;
      const Id variable = declare_variable(e_.uint_type(corners), true);
      writer.decorate(variable, spv::DecorationBuiltIn,
                      {spv::BuiltInPrimitivePointIndicesEXT + corners - 1});
      return variable;
    }
    case OutputKind::Location:
    case OutputKind::SecondSource: break;
  }
  const Id variable = declare_variable(writer.type(spv::OpTypeVector, {scalar, 4}), false);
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

void StageOutputs::store_primitive(const ir::Inst& inst) {
  Writer& writer = e_.writer;
  const u32 count = e_.function.header.primitives.output_corners;
  const Id type = e_.uint_type(count);
  const Id pointer = writer.op(spv::OpAccessChain, writer.pointer(spv::StorageClassOutput, type),
                               {variable_for({OutputKind::Primitive}), e_.get(inst.args[2])});
  writer.effect(spv::OpStore, {pointer, e_.get(inst.args[1])});
}

void StageOutputs::declare_locations(u32 locations) {
  for (u8 location = 0; location < 32; ++location) {
    if (test_bit(locations, location)) variable_for({.location = location});
  }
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

  if (inst.op == ir::Op::EmitVertex) return writer.effect(spv::OpEmitVertex, {});
  if (inst.op == ir::Op::EndPrimitive) return writer.effect(spv::OpEndPrimitive, {});

  const Output output = Output::unpack(inst.imm);
  if (output.kind == OutputKind::Primitive) return store_primitive(inst);
  const Id scalar = scalar_type(output);
  Id stored = e_.get(inst.args[1], holds_integer(output) ? View::Uint : View::Float);
  if (output.type == ir::NumberType::Sint) stored = writer.op(spv::OpBitcast, scalar, {stored});
  Id pointer = variable_for(output);
  SmallVector<Id, 2> path;
  if (inst.args[2]) path.push_back(e_.get(inst.args[2]));
  if (has_elements(output.kind)) path.push_back(e_.uint_constant(output.component));
  if (!path.empty()) {
    pointer = writer.op(spv::OpAccessChain, writer.pointer(spv::StorageClassOutput, scalar),
                        {pointer}, path);
  }
  writer.effect(spv::OpStore, {pointer, stored});
}

}  // namespace relane::spirv
