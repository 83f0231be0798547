#include "spirv/stages/inputs.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <bit>

namespace relane::spirv {
namespace {

using ir::Interpolation;
using ir::SampleAt;
using ir::SystemValue;
using ir::Varying;

template <typename Enum>
constexpr u32 bit_for(Enum value) {
  return 1U << static_cast<u32>(value);
}

void use_barycentrics(Emitter& e) {
  e.require(Feature::Barycentrics);
  e.writer.extension("SPV_KHR_fragment_shader_barycentric");
  e.writer.capability(spv::CapabilityFragmentBarycentricKHR);
}

void use_sample_shading(Emitter& e, spv::Capability capability) {
  e.require(Feature::SampleRateShading);
  e.writer.capability(capability);
}

bool is_float(SystemValue which) {
  return (which >= SystemValue::FragCoordX && which <= SystemValue::PointCoordY) ||
         which == SystemValue::TessU || which == SystemValue::TessV;
}

}  // namespace

StageInputs::StageInputs(Emitter& e, const ir::Liveness& live) : e_(e) {
  if (e.function.header.stage != ir::HostStage::Fragment) return;
  for (ir::Value value{1}; value.id < e.function.size(); ++value.id) {
    const ir::Inst& inst = e.function[value];
    if (ir::info(inst.op).immediate == ir::Immediate::Varying && live[value] != 0) {
      note(inst.op, Varying::unpack(inst.imm));
    }
  }
}

void StageInputs::note(ir::Op op, Varying varying) {
  if (op == ir::Op::InterpolateI || op == ir::Op::InterpolateJ)
    varying.interpolation = Interpolation::PerVertex;
  if (varying.interpolation <= Interpolation::Linear)
    weights_for(varying).places |= bit_for(varying.at);
  if (op == ir::Op::Barycentric) return;
  Input& input = inputs_[varying.location % inputs_.size()];
  input.interpolations |= bit_for(varying.interpolation);
  input.places |= bit_for(varying.at);
}

StageInputs::Input& StageInputs::weights_for(Varying varying) {
  return weights_[varying.interpolation == Interpolation::Linear ? 1 : 0];
}

bool StageInputs::is_per_vertex(const Input& input) const {
  return input.interpolations == bit_for(Interpolation::PerVertex) ||
         !std::has_single_bit(input.interpolations);
}

/// Whether a decoration can say where the input is taken. Under sample shading, a driver may
/// take every input at the sample, however it is decorated.
bool StageInputs::has_own_place(const Input& input) const {
  if (input.interpolations == bit_for(Interpolation::Flat)) return true;
  return std::has_single_bit(input.places) &&
         (input.places == bit_for(SampleAt::Sample) || !e_.function.header.pixel.per_sample);
}

void StageInputs::decorate_place(const Input& input) {
  if (!has_own_place(input)) return;
  if (input.places == bit_for(SampleAt::Centroid)) {
    e_.writer.decorate(input.variable, spv::DecorationCentroid);
  } else if (input.places == bit_for(SampleAt::Sample)) {
    use_sample_shading(e_, spv::CapabilitySampleRateShading);
    e_.writer.decorate(input.variable, spv::DecorationSample);
  }
}

Id StageInputs::declare(Input& input, u32 location) {
  if (input.variable != 0) return input.variable;
  Writer& writer = e_.writer;
  Id type = e_.float_type(4);
  if (is_per_vertex(input)) type = writer.type(spv::OpTypeArray, {type, e_.uint_constant(3)});
  input.variable = writer.variable(spv::StorageClassInput, type);
  writer.decorate(input.variable, spv::DecorationLocation, {location});
  e_.module.stage.input_locations |= 1U << location;
  if (is_per_vertex(input)) {
    use_barycentrics(e_);
    writer.decorate(input.variable, spv::DecorationPerVertexKHR);
    return input.variable;
  }
  if (input.interpolations == bit_for(Interpolation::Flat)) {
    writer.decorate(input.variable, spv::DecorationFlat);
  } else if (input.interpolations == bit_for(Interpolation::Linear)) {
    writer.decorate(input.variable, spv::DecorationNoPerspective);
  }
  decorate_place(input);
  return input.variable;
}

Id StageInputs::element(Id variable, Words indices) {
  const Id pointer = e_.writer.pointer(spv::StorageClassInput, e_.float_type());
  return e_.writer.op(spv::OpAccessChain, pointer, {variable}, indices);
}

Id StageInputs::load(const Input& input, Id pointer, SampleAt at) {
  Writer& writer = e_.writer;
  const Id type = e_.float_type();
  if (has_own_place(input) || (at == SampleAt::Centre && !e_.function.header.pixel.per_sample)) {
    return writer.op(spv::OpLoad, type, {pointer});
  }
  use_sample_shading(e_, spv::CapabilityInterpolationFunction);
  if (at == SampleAt::Centroid)
    return writer.glsl(GLSLstd450InterpolateAtCentroid, type, {pointer});
  if (at == SampleAt::Sample) {
    return writer.glsl(GLSLstd450InterpolateAtSample, type,
                       {pointer, load_system(SystemValue::SampleId)});
  }
  return writer.glsl(GLSLstd450InterpolateAtOffset, type,
                     {pointer, writer.constant(spv::OpConstantNull, e_.float_type(2))});
}

Id StageInputs::load_vertex(Varying varying, u32 vertex) {
  const u32 location = varying.location % inputs_.size();
  const Id pointer = element(declare(inputs_[location], location),
                             {e_.uint_constant(vertex), e_.uint_constant(varying.component)});
  return e_.writer.op(spv::OpLoad, e_.float_type(), {pointer});
}

Id StageInputs::load_weight(Varying varying, u32 vertex) {
  Input& weights = weights_for(varying);
  if (weights.variable == 0) {
    use_barycentrics(e_);
    weights.variable = e_.writer.variable(spv::StorageClassInput, e_.float_type(3));
    e_.writer.decorate(
        weights.variable, spv::DecorationBuiltIn,
        {varying.interpolation == Interpolation::Linear ? spv::BuiltInBaryCoordNoPerspKHR
                                                        : spv::BuiltInBaryCoordKHR});
    decorate_place(weights);
  }
  return load(weights, element(weights.variable, {e_.uint_constant(vertex)}), varying.at);
}

/// `from + weight * (the value at vertex - the value at the first)`
Id StageInputs::step(Id from, Id weight, Varying varying, u32 vertex) {
  const Id type = e_.float_type();
  const Id slope =
      e_.writer.op(spv::OpFSub, type, {load_vertex(varying, vertex), load_vertex(varying, 0)});
  return e_.writer.glsl(GLSLstd450Fma, type, {slope, weight, from});
}

Id StageInputs::load_input(Varying varying) {
  const u32 location = varying.location % inputs_.size();
  Input& input = inputs_[location];
  if (!is_per_vertex(input)) {
    return load(input, element(declare(input, location), {e_.uint_constant(varying.component)}),
                varying.at);
  }
  Id value = load_vertex(varying, varying.vertex);
  for (u32 vertex = 1; vertex < 3 && varying.interpolation <= Interpolation::Linear; ++vertex) {
    value = step(value, load_weight(varying, vertex), varying, vertex);
  }
  return value;
}

/// Under sample shading. Depth is linear across the screen, so its slopes lead from wherever the
/// driver takes it to the other place.
Id StageInputs::load_position(u32 component, bool centre) {
  Writer& writer = e_.writer;
  const Id type = e_.float_type();
  const Id position = e_.load_builtin(spv::BuiltInFragCoord, e_.float_type(4));
  const auto at_sample = [&](u32 index) {
    return writer.op(spv::OpCompositeExtract, type, {position, index});
  };
  const auto at_centre = [&](u32 axis) {
    const Id half = writer.constant(spv::OpConstant, type, {std::bit_cast<u32>(0.5F)});
    return writer.op(spv::OpFAdd, type,
                     {writer.glsl(GLSLstd450Floor, type, {at_sample(axis)}), half});
  };
  if (component < 2) return at_centre(component);
  if (component == 3) {
    // Drivers differ: lavapipe takes it at the centre, and RADV at the sample.
    e_.refuse(
        "Vulkan has no W at the pixel's centre when each sample is shaded (see "
        "SPI_BARYC_CNTL.POS_FLOAT_LOCATION and SPI_PS_INPUT_ENA.PERSP_PULL_MODEL_ENA)");
  }
  Id value = at_sample(component);
  const bool given_at_centre = e_.rely_on(Feature::DepthAtCentre);
  if (!given_at_centre) e_.require(Feature::DepthAtSample);
  if (given_at_centre == centre) return value;
  for (u32 axis = 0; axis < 2; ++axis) {
    const Id slope = writer.op(axis == 0 ? spv::OpDPdx : spv::OpDPdy, type, {at_sample(component)});
    const Id middle = at_centre(axis);
    const Id sample = at_sample(axis);
    const Id distance =
        writer.binary(spv::OpFSub, type, centre ? middle : sample, centre ? sample : middle);
    value = writer.glsl(GLSLstd450Fma, type, {slope, distance, value});
  }
  return value;
}

Id StageInputs::load_system(SystemValue which) {
  const auto word = [&](spv::BuiltIn builtin) { return e_.load_builtin(builtin, e_.uint_type()); };
  const auto part = [&](spv::BuiltIn builtin, u32 count, SystemValue first) {
    return e_.writer.op(spv::OpCompositeExtract, e_.float_type(),
                        {e_.load_builtin(builtin, e_.float_type(count)),
                         static_cast<u32>(which) - static_cast<u32>(first)});
  };
  const auto draw_parameter = [&](spv::BuiltIn builtin) {
    e_.require(Feature::DrawParameters);
    e_.writer.capability(spv::CapabilityDrawParameters);
    return word(builtin);
  };
  switch (which) {
    case SystemValue::VertexIndex: return word(spv::BuiltInVertexIndex);
    case SystemValue::InstanceIndex: return word(spv::BuiltInInstanceIndex);
    case SystemValue::PrimitiveId: return word(spv::BuiltInPrimitiveId);
    case SystemValue::InvocationId: return word(spv::BuiltInInvocationId);
    case SystemValue::TessU:
    case SystemValue::TessV: return part(spv::BuiltInTessCoord, 3, SystemValue::TessU);
    case SystemValue::BaseVertex: return draw_parameter(spv::BuiltInBaseVertex);
    case SystemValue::DrawIndex: return draw_parameter(spv::BuiltInDrawIndex);
    case SystemValue::BaseInstance:
      if (e_.host.features.has(Feature::DrawParameters))
        return draw_parameter(spv::BuiltInBaseInstance);
      e_.module.stage.needs_first_instance_zero = true;
      return e_.uint_constant(0);
    case SystemValue::CentreX:
    case SystemValue::CentreY:
    case SystemValue::CentreZ:
    case SystemValue::CentreW:
      return load_position(static_cast<u32>(which) - static_cast<u32>(SystemValue::CentreX), true);
    case SystemValue::FragCoordZ:
      if (e_.function.header.pixel.per_sample) return load_position(2, false);
      return part(spv::BuiltInFragCoord, 4, SystemValue::FragCoordX);
    case SystemValue::PointCoordX:
    case SystemValue::PointCoordY: return part(spv::BuiltInPointCoord, 2, SystemValue::PointCoordX);
    case SystemValue::SampleId:
      use_sample_shading(e_, spv::CapabilitySampleRateShading);
      return word(spv::BuiltInSampleId);
    case SystemValue::SampleMask: {
      const Id array = e_.writer.type(spv::OpTypeArray, {e_.uint_type(), e_.uint_constant(1)});
      return e_.writer.op(spv::OpCompositeExtract, e_.uint_type(),
                          {e_.load_builtin(spv::BuiltInSampleMask, array), 0});
    }
    case SystemValue::Layer:
      e_.require(Feature::VertexLayerAndViewport);
      e_.writer.capability(spv::CapabilityShaderLayer);
      return word(spv::BuiltInLayer);
    default: return part(spv::BuiltInFragCoord, 4, SystemValue::FragCoordX);
  }
}

void StageInputs::emit(ir::Value value) {
  const ir::Inst& inst = e_.function[value];
  const Varying varying = Varying::unpack(inst.imm);
  const auto operand = [&](u32 index) { return e_.get(inst.args[index], View::Float); };
  switch (inst.op) {
    case ir::Op::System: {
      const auto which = static_cast<SystemValue>(inst.imm);
      return e_.define(value, load_system(which), is_float(which) ? View::Float : View::Uint);
    }
    case ir::Op::FrontFacing:
      return e_.define(value, e_.load_builtin(spv::BuiltInFrontFacing, e_.bool_type()));
    case ir::Op::IsHelper:
      return e_.define(value, e_.load_builtin(spv::BuiltInHelperInvocation, e_.bool_type()));
    case ir::Op::Barycentric:
      return e_.define(value, load_weight(varying, varying.vertex), View::Float);
    case ir::Op::InterpolateI:
      return e_.define(value, step(load_vertex(varying, 0), operand(0), varying, 1), View::Float);
    case ir::Op::InterpolateJ:
      return e_.define(value, step(operand(0), operand(1), varying, 2), View::Float);
    default: return e_.define(value, load_input(varying), View::Float);
  }
}

}  // namespace relane::spirv
