#include <algorithm>
#include <bit>

#include "usc/ir_forms.hpp"
#include "usc/stage_selector.hpp"

namespace relane::usc {
namespace {

struct Input {
  ir::Varying varying;
  ir::Value value;
};

/// By location, then by how they are interpolated.
std::vector<Input> sorted_inputs(const ir::Function& function) {
  std::vector<Input> inputs;
  for (ir::Value value{1}; value.id < function.size(); ++value.id) {
    if (function[value].op != ir::Op::LoadInput && function[value].op != ir::Op::PlaneTerm)
      continue;
    inputs.push_back({ir::Varying::unpack(function[value].imm), value});
  }
  const auto key = [](const Input& input) {
    return std::pair(u32{input.varying.location}, input.varying.interpolation);
  };
  std::sort(inputs.begin(), inputs.end(),
            [&](const Input& a, const Input& b) { return key(a) < key(b); });
  return inputs;
}

/// Calls `visit(inputs, mask of components)` for each run that one placement serves.
template <typename Visit>
void for_each_location(std::span<const Input> inputs, const Visit& visit) {
  while (!inputs.empty()) {
    u32 size = 0;
    u32 mask = 0;
    for (; size < inputs.size() && inputs[size].varying.location == inputs[0].varying.location &&
           inputs[size].varying.interpolation == inputs[0].varying.interpolation;
         ++size) {
      mask |= 1U << inputs[size].varying.component;
    }
    visit(inputs.first(size), mask);
    inputs = inputs.subspan(size);
  }
}

/// For `count` components of a location, from `first`.
Placement planes_for(ir::Varying varying, u32 first, u32 count) {
  constexpr std::array kContents{Content::SmoothVarying, Content::LinearVarying,
                                 Content::FlatVarying};
  Placement planes{
      .file = RegisterFile::Coefficient, .count = count * kPlaneSize, .component = first};
  if (varying.location < kClipLocation) {
    planes.content = kContents[static_cast<u32>(varying.interpolation)];
    planes.location = varying.location;
  } else if (varying.location < kPointCoordLocation) {
    planes.content = varying.location < kCullLocation ? Content::ClipDistancePlanes
                                                      : Content::CullDistancePlanes;
    planes.component += varying.location % 2 * 4;
  } else {
    planes.content =
        varying.location == kPointCoordLocation ? Content::PointCoordPlanes : Content::WPlane;
  }
  return planes;
}

bool reads_system_value(const ir::Function& function, ir::SystemValue which) {
  return std::any_of(function.code.begin(), function.code.end(), [&](const ir::Inst& inst) {
    return inst.op == ir::Op::System && inst.imm == static_cast<u32>(which);
  });
}

}  // namespace

void StageSelector::begin() {
  if (s_.program.stage == Stage::Vertex) load_attributes();
  if (s_.program.stage == Stage::Pixel) iterate_varyings();
  prepare_outputs();
}

void StageSelector::load_attributes() {
  for_each_location(sorted_inputs(s_.function), [&](std::span<const Input> inputs, u32 mask) {
    const Register first = s_.place({RegisterFile::VertexInput, 0, u32(std::bit_width(mask)),
                                     Content::Attribute, inputs[0].varying.location});
    for (const Input& input : inputs) s_.define(input.value, first + input.varying.component);
  });
}

Register StageSelector::iterate(Register planes, u32 count, ir::SampleAt at,
                                std::optional<Register> w_plane) {
  constexpr std::array kPositions{Position::Pixel, Position::Centroid, Position::Sample};
  const Register result = s_.code.new_range(count);
  Operation operation(Opcode::Iterate, {{Field::Count, count},
                                        {Field::Position, kPositions[static_cast<u32>(at)]},
                                        {Field::Perspective, w_plane.has_value()}});
  if (!s_.options.direct_iterators) {
    s_.emit(make_group(Shape::BackEnd, operation, {.s0 = planes, .s2 = w_plane, .s3 = result}));
    return result;
  }
  operation.opcode = Opcode::DirectIterate;
  operation.set(Field::Plane, planes.index / kPlaneSize);
  operation.set(Field::WPlane, w_plane ? w_plane->index / kPlaneSize : 0);
  s_.emit(make_group(Shape::Control, operation, {.s3 = result}));
  return result;
}

void StageSelector::iterate_position() {
  using enum ir::SystemValue;
  const ir::SampleAt own = sees_samples_ ? ir::SampleAt::Sample : ir::SampleAt::Centre;
  // The hardware puts the two planes first, in this order.
  for (const ir::SystemValue which : {FragCoordZ, CentreZ, FragCoordW, CentreW}) {
    if (!reads_system_value(s_.function, which)) continue;
    const bool is_depth = which == FragCoordZ || which == CentreZ;
    const Register plane = s_.place({RegisterFile::Coefficient, 0, kPlaneSize,
                                     is_depth ? Content::DepthPlane : Content::WPlane});
    iterated_[which] =
        iterate(plane, 1, which < CentreX ? own : ir::SampleAt::Centre, std::nullopt);
  }
}

void StageSelector::iterate_varyings() {
  using ir::Interpolation;
  const std::vector<Input> all = sorted_inputs(s_.function);
  const auto plane = [&](Content content) {
    return s_.place({RegisterFile::Coefficient, 0, kPlaneSize, content});
  };
  s_.program.per_sample |= reads_system_value(s_.function, ir::SystemValue::SampleId);
  sees_samples_ = s_.program.per_sample;
  iterate_position();
  for (const Input& input : all) {
    if (input.varying.interpolation == Interpolation::Perspective) plane(Content::WPlane);
  }

  for_each_location(all, [&](std::span<const Input> inputs, u32 mask) {
    const Interpolation kind = inputs[0].varying.interpolation;
    s_.current = inputs[0].value;
    if (kind == Interpolation::PerVertex) return s_.refuse("a varying's value at one vertex");
    const u32 first = std::countr_zero(mask);
    const u32 count = std::bit_width(mask) - first;
    const Register planes = s_.place(planes_for(inputs[0].varying, first, count));
    std::optional<Register> w_plane;
    if (kind == Interpolation::Perspective) w_plane = plane(Content::WPlane);
    std::array<std::optional<Register>, 3> iterated;
    for (const auto& [varying, value] : inputs) {
      const u32 component = varying.component - first;
      if (const bool is_term = s_.function[value].op == ir::Op::PlaneTerm;
          is_term || kind == Interpolation::Flat) {
        s_.define(value, planes + (component * kPlaneSize + (is_term ? varying.vertex : 2)));
        continue;
      }
      std::optional<Register>& values = iterated[static_cast<u32>(varying.at)];
      if (!values) values = iterate(planes, count, varying.at, w_plane);
      s_.define(value, *values + component);
    }
  });
}

std::optional<Register> StageSelector::system_value(ir::SystemValue which) {
  using enum ir::SystemValue;
  const auto loaded = [&](Content content) {
    return s_.place({RegisterFile::VertexInput, 0, 1, content});
  };
  switch (which) {
    case VertexIndex: return loaded(Content::VertexIndex);
    case InstanceIndex: return loaded(Content::InstanceIndex);
    case BaseVertex: return loaded(Content::BaseVertex);
    case BaseInstance: return loaded(Content::BaseInstance);
    case DrawIndex: return loaded(Content::DrawIndex);
    case FragCoordX: return s_.variable(sees_samples_ ? kSampleX : kPixelX);
    case FragCoordY: return s_.variable(sees_samples_ ? kSampleY : kPixelY);
    case CentreX: return s_.variable(kPixelX);
    case CentreY: return s_.variable(kPixelY);
    case FragCoordZ:
    case FragCoordW:
    case CentreZ:
    case CentreW: return iterated_[which];
    case SampleMask: return s_.compute(Shape::BackEnd, Opcode::SaveCoverage, {});
    case Layer: return s_.variable(kRenderLayer);
    case SampleId: return s_.variable(kSampleNumber);
    default: return std::nullopt;
  }
}

bool StageSelector::select_input(ir::Value value) {
  const ir::Inst& inst = s_.function[value];
  std::optional<Register> word;
  switch (inst.op) {
    case ir::Op::LoadInput:
    case ir::Op::PlaneTerm: return true;
    case ir::Op::LocalIndex:
      word = s_.place({RegisterFile::VertexInput, 0, 1, Content::LocalInvocationIndex});
      break;
    case ir::Op::GroupId:
      word = s_.place({RegisterFile::Coefficient, 0, 3, Content::WorkgroupId}) + inst.imm;
      break;
    case ir::Op::GroupCount:
      word = s_.place({RegisterFile::Coefficient, 0, 3, Content::WorkgroupCount}) + inst.imm;
      break;
    case ir::Op::IsHelper:
      word = s_.compute(Shape::Compare,
                        {{}, {{Field::Test, Test::Equal}, {Field::TestType, TestType::S32}}},
                        {.s0 = s_.compute(Shape::BackEnd, Opcode::SaveCoverage, {}), .s3 = kZero});
      break;
    case ir::Op::System:
      word = system_value(static_cast<ir::SystemValue>(inst.imm));
      if (!word) s_.refuse("the primitive id, which the hardware lacks");
      break;
    default: return false;
  }
  s_.define(value, word.value_or(kZero));
  return true;
}

}  // namespace relane::usc
