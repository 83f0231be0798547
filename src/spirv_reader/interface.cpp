// Input and output variables: their locations, interpolation and built-ins.
#include "ir/stage.hpp"
#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {
namespace {

using spv::BuiltIn;

/// What the decorations say of one scalar.
struct InterfaceScalar {
  std::optional<BuiltIn> built_in;
  /// Within a built-in, `component` counts all its scalars.
  u32 location = 0;
  u32 component = 0;
  ir::Interpolation interpolation = ir::Interpolation::Perspective;
  ir::SampleAt at = ir::SampleAt::Centre;
  ir::NumberType type = ir::NumberType::Float;
  bool second_source = false;
};

class ScalarLister {
 public:
  explicit ScalarLister(Context& c) : c_(c) {}

  std::vector<InterfaceScalar> list(Id variable, Id type) {
    c_.scalars_of(type);  // Refuses what is too large to walk.
    if (!c_.failed()) append(type, decorated({}, variable, Module::kWhole));
    return std::move(scalars_);
  }

 private:
  InterfaceScalar decorated(InterfaceScalar scalar, Id id, u32 member) {
    using enum spv::Decoration;
    const auto find = [&](spv::Decoration kind) { return c_.module.decoration(id, kind, member); };
    if (const auto built_in = find(BuiltIn)) scalar.built_in = static_cast<spv::BuiltIn>(*built_in);
    location_ = find(Location).value_or(location_);
    scalar.component = find(Component).value_or(0);
    if (find(Flat)) scalar.interpolation = ir::Interpolation::Flat;
    if (find(NoPerspective)) scalar.interpolation = ir::Interpolation::Linear;
    if (find(Centroid)) scalar.at = ir::SampleAt::Centroid;
    if (find(Sample)) scalar.at = ir::SampleAt::Sample;
    scalar.second_source |= find(Index).value_or(0) != 0;
    return scalar;
  }

  void append(Id id, InterfaceScalar scalar) {
    const Type& type = c_.type(id);
    if (type.kind == spv::Op::OpTypeStruct) {
      for (u32 i = 0; i < type.count; ++i) append(type.part(i), decorated(scalar, id, i));
    } else if (type.is_scalar() || type.kind == spv::Op::OpTypeVector || scalar.built_in) {
      append_components(type, scalar);
    } else {
      for (u32 i = 0; i < type.count; ++i) append(type.element, scalar);
    }
  }

  void append_components(const Type& type, InterfaceScalar scalar) {
    constexpr u32 kLocations = 32;
    const Type& number = type.is_scalar() ? type : c_.type(type.element);
    if (!number.is_float)
      scalar.type = number.is_signed ? ir::NumberType::Sint : ir::NumberType::Uint;
    if (!scalar.built_in) {
      scalar.location = location_++;
      c_.require(scalar.location < kLocations && u64{scalar.component} + type.size <= 4,
                 "a location or a component is out of range");
    }
    for (u32 i = 0; i < type.size; ++i, ++scalar.component) scalars_.push_back(scalar);
  }

  Context& c_;
  u32 location_ = 0;
  std::vector<InterfaceScalar> scalars_;
};

Value compute_built_in(Context& c, BuiltIn built_in, u32 axis) {
  ir::Builder& b = c.b;
  if (axis >= 3) return {};
  switch (built_in) {
    case BuiltIn::NumWorkgroups: return b.op_imm(Op::GroupCount, axis);
    case BuiltIn::WorkgroupId: return b.op_imm(Op::GroupId, axis);
    case BuiltIn::LocalInvocationId: return b.op_imm(Op::LocalId, axis);
    case BuiltIn::LocalInvocationIndex: return b.op(Op::LocalIndex);
    case BuiltIn::GlobalInvocationId:
      return b.add(b.mul(b.op_imm(Op::GroupId, axis), b.header().workgroup_size[axis]),
                   b.op_imm(Op::LocalId, axis));
    default: return {};
  }
}

Value graphics_built_in(Context& c, BuiltIn built_in, u32 component) {
  const auto system = [&](ir::HostStage stage, ir::SystemValue first, u32 count = 1) {
    const bool fits = c.b.header().stage == stage && component < count;
    return fits ? c.b.op_imm(Op::System, static_cast<u32>(first) + component) : Value{};
  };
  switch (built_in) {
    case BuiltIn::VertexIndex: return system(ir::HostStage::Vertex, ir::SystemValue::VertexIndex);
    case BuiltIn::InstanceIndex:
      return system(ir::HostStage::Vertex, ir::SystemValue::InstanceIndex);
    case BuiltIn::BaseVertex: return system(ir::HostStage::Vertex, ir::SystemValue::BaseVertex);
    case BuiltIn::BaseInstance: return system(ir::HostStage::Vertex, ir::SystemValue::BaseInstance);
    case BuiltIn::DrawIndex: return system(ir::HostStage::Vertex, ir::SystemValue::DrawIndex);
    case BuiltIn::FragCoord: return system(ir::HostStage::Fragment, ir::SystemValue::FragCoordX, 4);
    case BuiltIn::SampleId: return system(ir::HostStage::Fragment, ir::SystemValue::SampleId);
    case BuiltIn::FrontFacing: return c.b.op(Op::FrontFacing);
    case BuiltIn::HelperInvocation: return c.b.op(Op::IsHelper);
    default: return {};
  }
}

void refuse_built_in(Context& c, BuiltIn built_in) {
  c.refuse(fmt::format("built-in {} in this stage", static_cast<u32>(built_in)));
}

std::optional<ir::OutputKind> output_kind(const InterfaceScalar& scalar) {
  if (!scalar.built_in) {
    return scalar.second_source ? ir::OutputKind::SecondSource : ir::OutputKind::Location;
  }
  switch (*scalar.built_in) {
    case BuiltIn::Position: return ir::OutputKind::Position;
    case BuiltIn::PointSize: return ir::OutputKind::PointSize;
    case BuiltIn::FragDepth: return ir::OutputKind::Depth;
    case BuiltIn::SampleMask: return ir::OutputKind::SampleMask;
    default: return std::nullopt;
  }
}

}  // namespace

Values load_input(Context& c, Id variable, Id type) {
  const bool compute = c.b.header().stage == ir::HostStage::Compute;
  Values values;
  for (const InterfaceScalar& scalar : ScalarLister(c).list(variable, type)) {
    if (scalar.built_in) {
      values.push_back(compute ? compute_built_in(c, *scalar.built_in, scalar.component)
                               : graphics_built_in(c, *scalar.built_in, scalar.component));
      if (!values.back()) refuse_built_in(c, *scalar.built_in);
      continue;
    }
    c.require(!compute, "a compute shader has an input");
    if (scalar.at == ir::SampleAt::Sample) c.b.header().pixel.per_sample = true;
    const ir::Varying varying{.location = static_cast<u16>(scalar.location),
                              .component = static_cast<u16>(scalar.component),
                              .interpolation = scalar.interpolation,
                              .at = scalar.at};
    values.push_back(c.b.op_imm(Op::LoadInput, varying.pack()));
  }
  return values;
}

void store_output(Context& c, Id variable) {
  const Place place = *c.entry(variable).place;
  u32 cell = place.cells[0];
  for (const InterfaceScalar& scalar : ScalarLister(c).list(variable, place.pointee)) {
    const Value value = c.cells[cell];
    if (!c.stored[cell++]) continue;
    const std::optional<ir::OutputKind> kind = output_kind(scalar);
    if (!kind) return refuse_built_in(c, *scalar.built_in);
    if (!c.require(c.b.header().stage != ir::HostStage::Compute && c.b.type_of(value) == ir::kB32 &&
                       scalar.component < 4,
                   "an output cannot have this type in this stage")) {
      return;
    }
    const ir::Output output{*kind, u8(scalar.location), u8(scalar.component), scalar.type};
    c.b.op_imm(Op::StoreOutput, output.pack(), ir::Builder::kTrue, value);
  }
}

}  // namespace relane::spirv_reader
