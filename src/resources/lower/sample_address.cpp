#include "resources/lower/sample_address.hpp"

#include "resources/lower/cube_direction.hpp"

namespace relane::resources {

using ir::Op;
using ir::Value;

namespace {

/// What a vector was composed of at `index`, or none.
Value composed_part(const ir::Function& function, Value vector, u32 index) {
  if (function[vector].type.count == 1) return index == 0 ? vector : Value{};
  if (function[vector].op != Op::Compose) return {};
  for (const Value part : function[vector].args) {
    const u32 count = function[part].type.count;
    if (index < count) return composed_part(function, part, index);
    index -= count;
  }
  return {};
}

}  // namespace

// A host's own LOD is an estimate, and NVIDIA's is 3/64 too high. So where the guest asks for the
// number itself, the shader works it out, unless anisotropy has a say in it.
bool SampleAddress::measures_quad(const BoundAccess& bound, Filtering filtering) {
  const bool is_asked =
      bound.access.verb == isa::ImageVerb::QueryLod && !bound.sampler_key().anisotropic;
  return (is_asked || filtering == Filtering::ByHand) &&
         bound.host.features.has(Feature::SubgroupQuads);
}

bool SampleAddress::has_offsets(const BoundAccess& bound) {
  return bound.access.offset &&
         !bound.b.function().is_constant(bound.b.component(bound.address, 0), 0);
}

bool SampleAddress::has_host_offsets(const BoundAccess& bound) {
  if (!has_offsets(bound)) return true;
  const auto packed = bound.b.function().constant(bound.b.component(bound.address, 0));
  return packed && ir::SampleMode::takes_offsets(*packed) &&
         (!bound.access.gathers() || bound.host.features.has(Feature::ImageGatherExtended));
}

SampleAddress::SampleAddress(const BoundAccess& bound, Value image, Filtering filtering)
    : axes(isa::axis_count(bound.type())),
      bound_(bound),
      b_(bound.b),
      image_(image),
      filtering_(filtering),
      parts_(isa::image_address(bound.access, bound.type())),
      unnormalized_(bound.is_unnormalized()) {
  mode.compares = bound.access.compare && filtering == Filtering::ByHost;
  reference = bound.float_part(parts_.reference);
  if (bound.key().clamps_reference()) reference = b_.op(Op::Saturate, reference);
  read_position();
  read_lod();
  read_offsets();
}

void SampleAddress::read_position() {
  const SamplerKey sampler = bound_.sampler_key();
  for (u32 axis = 0; axis < axes; ++axis) position[axis] = bound_.float_part(parts_.position[axis]);
  if (isa::has_layers(bound_.type())) layer_ = bound_.float_part(parts_.position[2]);
  if (bound_.type() == isa::ImageType::Cube) {
    face_.emplace(b_, layer_);
    direction_ = guest_direction();
    layer_ = bound_.key().is_cube_array() ? face_->cube() : Value{};
    // The guest stays on the face that it is given, where a direction on the edge might not.
    constexpr float kMargin = 0x1p-20F;
    for (u32 axis = 0; axis < axes; ++axis) {
      const Value above =
          b_.op(Op::FMax, b_.op(Op::FSub, position[axis], b_.f32(1)), b_.f32(kMargin));
      position[axis] = b_.op(Op::FMin, above, b_.f32(1 - kMargin));
    }
  } else if (layer_) {
    // Vulkan lets a host round a half either way.
    layer_ = b_.op(sampler.truncates ? Op::Floor : Op::RoundEven, layer_);
  }
  if (!unnormalized_) return;

  // Vulkan's own unnormalised samplers can do too little. Dividing may round a texel's very edge
  // into its neighbour, so a point sample that needs no derivative aims at the centre instead.
  const bool aims = bound_.access.verb == isa::ImageVerb::Sample && !bound_.access.uses_quad() &&
                    ((sampler.point && !sampler.linear_z) || bound_.is_integer());
  const ThreeValues size = extent(b_.constant(0));
  for (u32 axis = 0; axis < axes; ++axis) {
    if (aims) position[axis] = texel_centre(position[axis]);
    position[axis] = b_.op(Op::FDiv, position[axis], size[axis]);
  }
}

std::optional<ThreeValues> SampleAddress::guest_direction() const {
  const ir::Function& source = bound_.rewriter->source();
  ThreeValues address;
  for (u32 i = 0; i < address.size(); ++i) {
    if (parts_.position[i].place != isa::AddressPart::Whole) return std::nullopt;
    address[i] = composed_part(source, bound_.unspecialised_address, parts_.position[i].dword);
  }
  auto direction = direction_behind(source, address);
  for (u32 i = 0; direction && i < direction->size(); ++i) {
    (*direction)[i] = bound_.rewriter->mapped((*direction)[i]);
  }
  return direction;
}

Value SampleAddress::texel_centre(Value texels) const {
  if (!bound_.sampler_key().truncates) texels = b_.op(Op::FAdd, texels, b_.f32(kHalfSubTexel));
  return b_.op(Op::FAdd, b_.op(Op::Floor, texels), b_.f32(0.5F));
}

void SampleAddress::read_lod() {
  const isa::ImageAccess access = bound_.access;
  const ir::Grouping grouping = b_.header().grouping;
  least_lod = access.clamp ? bound_.float_part(parts_.lod) : b_.f32(0);
  lod_or_bias =
      bound_.float_part(access.lod == isa::LodSource::Explicit ? parts_.lod : parts_.bias);
  mode.clamps_lod = access.clamp;
  mode.lod = ir::LodMode::Explicit;

  if (access.lod == isa::LodSource::Gradients) {
    mode.lod = ir::LodMode::Gradients;
    for (u32 direction = 0; direction < 2; ++direction) {
      for (u32 axis = 0; axis < axes; ++axis) {
        Value step = bound_.float_part(parts_.gradients[direction][axis]);
        if (access.coarse && grouping != ir::Grouping::Lane) step = from_quad_lane(step, 0);
        if (unnormalized_) step = b_.op(Op::FDiv, step, extent(b_.constant(0))[axis]);
        gradients[direction][axis] = step;
      }
    }
  } else if (access.uses_quad() && b_.header().stage == ir::HostStage::Fragment &&
             !measures_quad(bound_, filtering_)) {
    mode.lod = parts_.bias.present() ? ir::LodMode::Bias : ir::LodMode::Implicit;
  } else if (access.uses_quad() && grouping != ir::Grouping::Lane) {
    take_gradients_from_quad();
  }
  // Which vertices share a quad is unspecified, so theirs is the first level, plus any bias.
}

void SampleAddress::take_gradients_from_quad() {
  const ThreeValues own = face_ ? face_->direction(position[0], position[1]) : position;
  const Value scale = b_.op(Op::Exp2, lod_or_bias);
  for (u32 direction = 0; direction < 2; ++direction) {
    ThreeValues& step = gradients[direction];
    for (u32 axis = 0; axis < (face_ ? 3 : axes); ++axis) {
      step[axis] =
          b_.op(Op::FSub, from_quad_lane(own[axis], 1 + direction), from_quad_lane(own[axis], 0));
      if (parts_.bias.present()) step[axis] = b_.op(Op::FMul, step[axis], scale);
    }
    if (face_) step = face_->face_step(position[0], position[1], step);
  }
  mode.lod = ir::LodMode::Gradients;
  lod_or_bias = b_.f32(0);
}

Value SampleAddress::from_quad_lane(Value value, u32 lane) const {
  return b_.op_imm(Op::QuadRead, lane, value);
}

void SampleAddress::read_offsets() {
  const Value packed = bound_.unsigned_part(parts_.offset);
  if (filtering_ == Filtering::ByHost && has_host_offsets(bound_)) {
    mode.offsets = b_.function().constant(packed).value_or(0) & low_mask(8 * axes) & 0x3f3f3f;
    return;
  }
  offsets.emplace();
  for (u32 axis = 0; axis < axes; ++axis) {
    (*offsets)[axis] = b_.make(
        {.op = Op::SToFloat, .type = ir::kB32, .args = {b_.signed_field(packed, 8 * axis, 6)}});
  }
}

Value SampleAddress::coordinates(const ThreeValues& at, bool with_layer) const {
  // Gradients are scaled for a direction of our own length.
  const bool is_guests = direction_ && at == position && mode.lod != ir::LodMode::Gradients;
  const ThreeValues spatial = is_guests ? *direction_ : face_ ? face_->direction(at[0], at[1]) : at;
  FourValues all{spatial[0], spatial[1], spatial[2]};
  u32 count = face_ ? 3 : axes;
  if (layer_ && with_layer) all[count++] = layer_;
  return b_.compose(std::span(all).first(count));
}

Value SampleAddress::host_gradient(u32 direction) const {
  const ThreeValues& step = gradients[direction];
  if (face_) return b_.compose(face_->direction_step(step[0], step[1]));
  return b_.compose(std::span(step).first(axes));
}

ThreeValues SampleAddress::extent(Value level) const {
  const FourValues size = bound_.size(image_, level);
  ThreeValues floats;
  for (u32 axis = 0; axis < axes; ++axis) {
    floats[axis] = b_.make({.op = Op::UToFloat, .type = ir::kB32, .args = {size[axis]}});
  }
  return floats;
}

}  // namespace relane::resources
