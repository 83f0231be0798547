#include "resources/lower/sampled_view.hpp"

#include "resources/lower/field.hpp"

namespace relane::resources {

using ir::LodMode;
using ir::Op;
using ir::Value;

namespace {

bool picks_levels(const BoundAccess& bound) {
  switch (bound.access.verb) {
    case isa::ImageVerb::Sample: return !SampleAddress::has_host_offsets(bound);
    case isa::ImageVerb::Gather: return bound.access.lod != isa::LodSource::Zero;
    case isa::ImageVerb::QueryLod: return SampleAddress::measures_quad(bound, Filtering::ByHost);
    default: return false;
  }
}

}  // namespace

SampledView::SampledView(const BoundAccess& bound, TexelView view, BorderChoice border,
                         Filtering filtering)
    : bound_(bound),
      b_(bound.b),
      sampler_(bound.sampler_key()),
      view_(view),
      border_(border),
      by_hand_(filtering == Filtering::ByHand),
      unswizzled_(view <= TexelView::Srgb &&
                  (sampler_.black_border || sampler_.custom_border || bound.access.compare)),
      picks_levels_(by_hand_ || (bound.key().has_levels() && picks_levels(bound))),
      image_(bind(bound.key().is_cube_array())),
      address_(bound, image_, filtering) {}

Value SampledView::bind(bool cube_array) const {
  const bool cube = bound_.type() == isa::ImageType::Cube;
  return bound_.sampled_image(ImageViewKind{.texels = view_,
                                            .cube = cube,
                                            .cube_array = cube && cube_array,
                                            .unswizzled = unswizzled_,
                                            .no_min_lod = picks_levels_});
}

isa::Swizzle SampledView::selects_on_host() const {
  return host_swizzle(bound_.format(), bound_.key().swizzle());
}

Value SampledView::sampler_field(isa::Bits field) const {
  const bool is_extra = bound_.extra && (field.dword == 1 || field.dword == 2);
  const Value dword = is_extra ? b_.component(bound_.extra, field.dword - 1)
                               : bound_.word_of(bound_.sampler, field.dword);
  return field_of(b_, dword, field);
}

Value SampledView::from_fixed_lod(Value fixed) const {
  return b_.op(Op::FMul, from_signed(fixed), b_.f32(1.0F / isa::SamplerDescriptor::kLodOne));
}

Value SampledView::sampler_bias() const {
  const isa::Bits bias = isa::ssharp::LOD_BIAS;
  return from_fixed_lod(b_.signed_field(sampler_field(bias), 0, bias.width));
}

Value SampledView::sampler_limit(isa::Bits field) const {
  const Value limit = sampler_field(field);
  Value rounds_first = ir::Builder::boolean(sampler_.rounds_before_clamp);
  if (by_hand_) {
    const Value is_point =
        b_.eq(sampler_field(isa::ssharp::MIP_FILTER), static_cast<u32>(isa::MipFilter::Point));
    rounds_first = b_.bit_and(is_point, b_.ne(sampler_field(isa::ssharp::MIP_POINT_PRECLAMP), 0));
  }
  const Value below_half = b_.bit_or(b_.bit_and(limit, ~0xffU), b_.constant(0x7f));
  return from_fixed_lod(b_.select(rounds_first, b_.op(Op::MinU, limit, below_half), limit));
}

Value SampledView::last_level() const {
  return from_signed(b_.add(b_.op(Op::ImageLevels, image_), ~0U));
}

FourValues SampledView::host_lod() const {
  // Mesa 22's lavapipe gets a cube's LOD right only if it is an array.
  const Value image = bind(bound_.host.features.has(Feature::ImageCubeArray));
  const Value source = bound_.texture(image, SamplerKind{.compares = address_.mode.compares});
  return bound_.split(b_.make(
      {.op = Op::ImageLod,
       .type = ir::vector_of(ir::kB32, 2),
       .args = {bound_.predicate, source, address_.coordinates(address_.position, false)}}));
}

Value SampledView::squared_length(const ThreeValues& gradient) const {
  const ThreeValues size = address_.extent(b_.constant(0));
  Value squared = b_.f32(0);
  for (u32 axis = 0; axis < address_.axes; ++axis) {
    const Value texels = b_.op(Op::FMul, gradient[axis], size[axis]);
    squared = b_.op(Op::FMad, texels, texels, squared);
  }
  // Some hosts have no logarithm of zero.
  return b_.op(Op::FMax, b_.f32(0x1p-120F), squared);
}

Value SampledView::biased_lod() const {
  const LodMode mode = address_.mode.lod;
  if (mode <= LodMode::Bias) return add(host_lod()[1], address_.lod_or_bias);
  if (mode == LodMode::Explicit) return add(address_.lod_or_bias, sampler_bias());
  const Value across = squared_length(address_.gradients[0]);
  const Value longest = b_.op(Op::FMax, across, squared_length(address_.gradients[1]));
  const Value twice = b_.op(Op::Log2, longest);
  return b_.op(Op::FMad, twice, b_.f32(0.5F), sampler_bias());
}

Value SampledView::clamped_lod(Value lod) const {
  if (address_.mode.clamps_lod) lod = b_.op(Op::FMax, lod, address_.least_lod);
  const Value least = sampler_min_lod();
  return clamp(lod, least, sampler_max_lod());
}

Value SampledView::within_image(Value lod) const {
  if (picks_levels_) {
    const auto field = [&](isa::Bits bits) {
      return field_of(b_, bound_.word_of(bound_.image, bits.dword), bits);
    };
    const Value base = b_.mul(field(isa::tsharp::BASE_LEVEL), isa::SamplerDescriptor::kLodOne);
    lod = b_.op(Op::FMax, lod, from_fixed_lod(b_.sub(field(isa::tsharp::MIN_LOD), base)));
  }
  return b_.op(Op::FMin, lod, last_level());
}

Value SampledView::nearest_level(Value lod) const {
  return add(b_.op(Op::Ceil, add(within_image(lod), 0.5F)), -1);
}

Value SampledView::texture(SamplerKind kind) const {
  kind.compares = address_.mode.compares;
  kind.border = border_;
  return bound_.texture(image_, kind);
}

Value SampledView::host_sample(Op op, Value texture_value, const ThreeValues& at,
                               ir::SampleMode mode, Value lod) const {
  const bool gradients = mode.lod == LodMode::Gradients;
  // Vulkan leaves the outcome open if the least LOD is above the sampler's greatest.
  const Value least_lod =
      mode.clamps_lod ? b_.op(Op::FMin, address_.least_lod, sampler_max_lod()) : b_.f32(0);
  const Value operands = b_.op(Op::ImageOperands, address_.reference, least_lod,
                               gradients ? address_.host_gradient(0) : lod,
                               gradients ? address_.host_gradient(1) : Value{});
  const bool scalar = mode.compares && op != Op::ImageGather;
  return b_.make({.op = op,
                  .type = ir::vector_of(ir::kB32, scalar ? 1 : 4),
                  .imm = mode.pack(),
                  .args = {bound_.predicate, texture_value, address_.coordinates(at), operands}});
}

FourValues SampledView::sample_at_lod(Value texture_value, const ThreeValues& at, Value lod) const {
  ir::SampleMode mode = address_.mode;
  mode.lod = LodMode::Explicit;
  mode.clamps_lod = false;
  return bound_.split(host_sample(Op::ImageSample, texture_value, at, mode, lod));
}

}  // namespace relane::resources
