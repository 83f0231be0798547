// Input and output variables: their locations, interpolation and built-ins.
#include "ir/stage.hpp"
#include "spirv_reader/context.hpp"
#include "usc/ir_forms.hpp"

namespace relane::spirv_reader {
namespace {

using spv::BuiltIn;

constexpr u32 kMostDistances = 8;

/// What the decorations say of one scalar, or of one half of a wide one.
struct InterfaceScalar {
  std::optional<BuiltIn> built_in;
  /// Within a built-in, `component` counts all its scalars.
  u32 location = 0;
  u32 component = 0;
  ir::Interpolation interpolation = ir::Interpolation::Perspective;
  ir::SampleAt at = ir::SampleAt::Centre;
  ir::NumberType type = ir::NumberType::Float;
  bool second_source = false;
  /// It joins the one before.
  bool is_high_half = false;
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
    const u32 halves = number.scalar == ir::kB64 ? 2 : 1;
    if (!scalar.built_in) {
      // Three or four wide components run on into a second location.
      const u32 room = halves == 2 && scalar.component == 0 ? 8 : 4;
      const u32 words = type.size * halves;
      scalar.location = location_;
      location_ += divide_up(words, 4U);
      c_.require(scalar.location < kLocations && location_ <= kLocations &&
                     u64{scalar.component} + words <= room,
                 "a location or a component is out of range");
    }
    for (u32 i = 0; i < type.size * halves; ++i) {
      scalar.is_high_half = i % halves == 1;
      scalars_.push_back(scalar);
      if (++scalar.component == 4 && !scalar.built_in) {
        scalar.component = 0;
        ++scalar.location;
      }
    }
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
  const bool is_fragment = c.is(ir::HostStage::Fragment);
  const auto distance = [&](u32 first_location) {
    const ir::Varying input{u16(first_location + component / 4), u16(component % 4)};
    return is_fragment && component < kMostDistances ? c.b.op_imm(Op::LoadInput, input.pack())
                                                     : Value{};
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
    case BuiltIn::SampleMask: return system(ir::HostStage::Fragment, ir::SystemValue::SampleMask);
    case BuiltIn::Layer: return system(ir::HostStage::Fragment, ir::SystemValue::Layer);
    case BuiltIn::PrimitiveId: return system(ir::HostStage::Fragment, ir::SystemValue::PrimitiveId);
    case BuiltIn::PointCoord:
      return system(ir::HostStage::Fragment, ir::SystemValue::PointCoordX, 2);
    case BuiltIn::SamplePosition:
      if (!is_fragment || component >= 2) return {};
      return sample_position(c, usc::system_value(c.b, ir::SystemValue::SampleId), component);
    case BuiltIn::ClipDistance: return distance(usc::kClipLocation);
    case BuiltIn::CullDistance: return distance(usc::kCullLocation);
    case BuiltIn::ViewIndex:
      return usc::state_word(c.b, c.shader.registers.place_shared(usc::Content::ViewIndex, 1));
    case BuiltIn::FrontFacing: return is_fragment ? c.b.op(Op::FrontFacing) : Value{};
    case BuiltIn::HelperInvocation: return is_fragment ? c.b.op(Op::IsHelper) : Value{};
    default: return {};
  }
}

Value built_in_input(Context& c, BuiltIn built_in, u32 component) {
  if (built_in == BuiltIn::DeviceIndex) return c.b.constant(0);
  if (const Value value = subgroup_built_in(c, built_in, component)) return value;
  return c.is(ir::HostStage::Compute) ? compute_built_in(c, built_in, component)
                                      : graphics_built_in(c, built_in, component);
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
    case BuiltIn::ClipDistance: return ir::OutputKind::ClipDistance;
    case BuiltIn::CullDistance: return ir::OutputKind::CullDistance;
    case BuiltIn::Layer: return ir::OutputKind::Layer;
    case BuiltIn::ViewportIndex: return ir::OutputKind::Viewport;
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
      values.push_back(built_in_input(c, *scalar.built_in, scalar.component));
      if (!values.back()) refuse_built_in(c, *scalar.built_in);
      continue;
    }
    c.require(!compute, "a compute shader has an input");
    if (scalar.at == ir::SampleAt::Sample) c.b.header().pixel.per_sample = true;
    const ir::Varying varying{.location = static_cast<u16>(scalar.location),
                              .component = static_cast<u16>(scalar.component),
                              .interpolation = scalar.interpolation,
                              .at = scalar.at};
    const Value word = c.b.op_imm(Op::LoadInput, varying.pack());
    if (scalar.is_high_half) {
      values.back() = c.b.pack(values.back(), word);
    } else {
      values.push_back(word);
    }
  }
  return values;
}

void store_output(Context& c, Id variable) {
  const Place place = *c.entry(variable).place;
  u32 next_cell = place.cells[0];
  for (const InterfaceScalar& scalar : ScalarLister(c).list(variable, place.pointee)) {
    const u32 cell = scalar.is_high_half ? next_cell - 1 : next_cell++;
    if (!c.stored[cell]) continue;
    const Values words = split_into_words(c, {c.cells[cell]});
    const Value value = scalar.is_high_half ? words.back() : words.front();
    const std::optional<ir::OutputKind> kind = output_kind(scalar);
    if (!kind) return refuse_built_in(c, *scalar.built_in);
    const bool is_distance =
        kind == ir::OutputKind::ClipDistance || kind == ir::OutputKind::CullDistance;
    const u32 most = is_distance ? kMostDistances : *kind <= ir::OutputKind::Position ? 4 : 1;
    if (!c.require(!c.is(ir::HostStage::Compute) && c.b.type_of(value) == ir::kB32 &&
                       scalar.component < most,
                   "an output cannot have this type in this stage")) {
      return;
    }
    const ir::Output output{*kind, u8(scalar.location), u8(scalar.component), scalar.type};
    c.b.op_imm(Op::StoreOutput, output.pack(), ir::Builder::kTrue, value);
  }
}

}  // namespace relane::spirv_reader
