// Lowers samples, gathers and LOD queries. Most become one host operation. Vulkan can't offset a
// sample at run time, gather from another level than the first, gather in 1D, or filter z in a way
// of its own; for those, the shader works out the level itself and reads it through a sampler that
// leaves the LOD alone.
#include <algorithm>

#include "isa/descriptors/image_components.hpp"
#include "resources/lower/field.hpp"
#include "resources/lower/sample_address.hpp"
#include "support/error.hpp"

namespace relane::resources {
namespace {

using ir::LodMode;
using ir::Op;
using ir::Value;

isa::Swizzle selects_on_host(const BoundAccess& bound) {
  return host_swizzle(bound.format(), bound.key().swizzle());
}

class Sampling {
 public:
  Sampling(const BoundAccess& bound, TexelView view, BorderChoice border = BorderChoice::Guest)
      : bound_(bound),
        b_(bound.b),
        sampler_(bound.sampler_key()),
        view_(view),
        border_(border),
        unswizzled_(view <= TexelView::Srgb && (sampler_.black_border || sampler_.custom_border)),
        splits_filter_(sampler_.splits_filter && bound.type() == isa::ImageType::D3 &&
                       !bound.is_integer()),
        image_(bind(bound.key().is_cube_array())),
        address_(bound, image_),
        has_levels_(bound.key().has_levels() && sampler_.mip_filter() != isa::MipFilter::None) {}

  Result<FourValues> lower() {
    if (bound_.type() == isa::ImageType::Cube && (address_.offsets || address_.mode.offsets != 0)) {
      return fail(ErrorKind::Unsupported, "a sample of a cube can't take a texel offset");
    }
    if (bound_.access.verb == isa::ImageVerb::QueryLod) return query_lod();
    if (bound_.access.verb == isa::ImageVerb::GatherRow) return gather_row();
    if (bound_.access.verb == isa::ImageVerb::Gather) return gather();
    if (splits_filter_) return sample_with_z_filter();

    if (!address_.offsets || !has_levels_) return from_texel(sample(shifted(b_.constant(0))));
    if (sampler_.anisotropic && address_.mode.lod != LodMode::Explicit) {
      return fail(ErrorKind::Unsupported,
                  "an anisotropic sample of a mipmapped image needs a constant offset of -8 to 7");
    }
    return from_texel(sample_level_by_level());
  }

 private:
  Value bind(bool cube_array) const {
    const bool cube = bound_.type() == isa::ImageType::Cube;
    return bound_.sampled_image(ImageViewKind{.texels = view_,
                                              .cube = cube,
                                              .cube_array = cube && cube_array,
                                              .unswizzled = unswizzled_});
  }

  Value add(Value a, Value b) const { return b_.op(Op::FAdd, a, b); }
  Value add(Value a, float b) const { return add(a, b_.f32(b)); }
  Value clamp(Value value, Value least, Value most) const {
    return b_.op(Op::FMin, b_.op(Op::FMax, value, least), most);
  }
  Value from_signed(Value value) const {
    return b_.make({.op = Op::SToFloat, .type = ir::kB32, .args = {value}});
  }

  Value from_fixed_lod(Value fixed) const {
    return b_.op(Op::FMul, from_signed(fixed), b_.f32(1.0F / isa::SamplerDescriptor::kLodOne));
  }
  Value sampler_bias() const {
    const isa::Bits bias = isa::ssharp::LOD_BIAS;
    return from_fixed_lod(b_.signed_field(b_.component(bound_.extra, 1), bias.first, bias.width));
  }
  Value sampler_limit(isa::Bits field) const {
    const Value limit = field_of(b_, b_.component(bound_.extra, 0), field);
    if (!sampler_.rounds_before_clamp) return from_fixed_lod(limit);
    const Value below_half = b_.bit_or(b_.bit_and(limit, ~0xffU), b_.constant(0x7f));
    return from_fixed_lod(b_.op(Op::MinU, limit, below_half));
  }
  Value sampler_min_lod() const { return sampler_limit(isa::ssharp::MIN_LOD); }
  Value sampler_max_lod() const { return sampler_limit(isa::ssharp::MAX_LOD); }
  Value last_level() const { return from_signed(b_.add(b_.op(Op::ImageLevels, image_), ~0U)); }

  FourValues host_lod() const {
    // Mesa 22's lavapipe gets a cube's LOD right only if it is an array.
    const Value image = bind(bound_.host.features.has(Feature::ImageCubeArray));
    const Value source = bound_.texture(image, SamplerKind{.compares = bound_.access.compare});
    return bound_.split(b_.make(
        {.op = Op::ImageLod,
         .type = ir::vector_of(ir::kB32, 2),
         .args = {bound_.predicate, source, address_.coordinates(address_.position, false)}}));
  }

  /// With both biases, before any clamp.
  Value biased_lod() const {
    const LodMode mode = address_.mode.lod;
    if (mode <= LodMode::Bias) return add(host_lod()[1], address_.lod_or_bias);
    if (mode == LodMode::Explicit) return add(address_.lod_or_bias, sampler_bias());

    const ThreeValues size = address_.extent(b_.constant(0));
    // Some hosts have no logarithm of zero.
    Value longest = b_.f32(0x1p-120F);
    for (const ThreeValues& gradient : address_.gradients) {
      Value squared = b_.f32(0);
      for (u32 axis = 0; axis < address_.axes; ++axis) {
        const Value texels = b_.op(Op::FMul, gradient[axis], size[axis]);
        squared = b_.op(Op::FMad, texels, texels, squared);
      }
      longest = b_.op(Op::FMax, longest, squared);
    }
    return b_.op(Op::FMad, b_.op(Op::Log2, longest), b_.f32(0.5F), sampler_bias());
  }

  /// Within the access's and the sampler's limits, which keep it from being negative.
  Value clamped_lod() const {
    Value lod = biased_lod();
    if (address_.mode.clamps_lod) lod = b_.op(Op::FMax, lod, address_.least_lod);
    return clamp(lod, sampler_min_lod(), sampler_max_lod());
  }

  Value nearest_level(Value lod) const {
    return b_.op(Op::FMin, add(b_.op(Op::Ceil, add(lod, 0.5F)), -1), last_level());
  }

  FourValues query_lod() const {
    if (address_.mode.lod == LodMode::Implicit) return host_lod();
    return {b_.op(Op::FMin, clamped_lod(), last_level()), biased_lod(), b_.f32(0), b_.f32(0)};
  }

  Value texture(SamplerKind kind) const {
    kind.compares = bound_.access.compare;
    kind.border = border_;
    return bound_.texture(image_, kind);
  }

  Value host_sample(Op op, Value texture_value, const ThreeValues& at, ir::SampleMode mode,
                    Value lod) const {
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

  FourValues sample_at_lod(Value texture_value, const ThreeValues& at, Value lod) const {
    ir::SampleMode mode = address_.mode;
    mode.lod = LodMode::Explicit;
    mode.clamps_lod = false;
    return bound_.split(host_sample(Op::ImageSample, texture_value, at, mode, lod));
  }

  /// The position, moved by any offsets that the host can't apply, in texels of `level`.
  ThreeValues shifted(Value level) const {
    ThreeValues at = address_.position;
    for (u32 axis = 0; address_.offsets && axis < address_.axes; ++axis) {
      at[axis] =
          add(at[axis], b_.op(Op::FDiv, (*address_.offsets)[axis], address_.extent(level)[axis]));
    }
    return at;
  }

  FourValues sample(const ThreeValues& at) const {
    ir::SampleMode mode = address_.mode;
    const bool clamps_itself = mode.clamps_lod && (mode.lod == LodMode::Explicit ||
                                                   !bound_.host.features.has(Feature::ImageMinLod));
    if (clamps_itself) mode.clamps_lod = false;
    const Op op = mode.lod <= LodMode::Bias ? Op::ImageQuadSample : Op::ImageSample;
    FourValues texel =
        bound_.split(host_sample(op, texture(SamplerKind{}), at, mode, address_.lod_or_bias));
    if (!clamps_itself) return texel;

    const Value too_fine = b_.op(Op::FLt, biased_lod(), address_.least_lod);
    const FourValues clamped = sample_at_lod(texture(SamplerKind{}), at,
                                             b_.op(Op::FSub, address_.least_lod, sampler_bias()));
    for (u32 i = 0; i < 4; ++i) texel[i] = b_.select(too_fine, clamped[i], texel[i]);
    return texel;
  }

  /// An offset counts texels of each level that is read, so each level takes its own sample.
  FourValues sample_level_by_level() const {
    const Value lod = clamped_lod();
    // A little above a whole level still reads that level, but with the minifying filter.
    const Value minifies = b_.select(b_.op(Op::FLt, b_.f32(0), lod), b_.f32(0.25F), b_.f32(0));
    return from_levels(lod, [&](Value level) {
      return sample_at_lod(texture(SamplerKind{.exact_level = true}),
                           shifted(b_.op(Op::FloatToU, level)), add(level, minifies));
    });
  }

  /// Vulkan filters every axis alike. A linear filter that aims at a centre is a point filter.
  Result<FourValues> sample_with_z_filter() const {
    const bool needs_lod = has_levels_ || sampler_.linear_mag != sampler_.linear_min;
    if (needs_lod &&
        (!bound_.extra || (sampler_.anisotropic && address_.mode.lod != LodMode::Explicit))) {
      return fail(ErrorKind::Unsupported,
                  "a Z_FILTER that differs from the XY filters is not translated in an S# that is "
                  "anisotropic or in a table, where the LOD matters");
    }
    const Value lod = needs_lod ? clamped_lod() : b_.f32(0);
    const Value minifies = b_.op(Op::FLt, b_.f32(0), lod);
    const auto read = [&](Value level) {
      const ThreeValues size = address_.extent(b_.op(Op::FloatToU, level));
      ThreeValues at = shifted(b_.op(Op::FloatToU, level));
      for (u32 axis = 0; axis < 3; ++axis) {
        const Value centre = b_.op(
            Op::FDiv, address_.texel_centre(b_.op(Op::FMul, at[axis], size[axis])), size[axis]);
        const auto aim = [&](bool linear_xy) {
          return (axis == 2 ? sampler_.linear_z != 0 : linear_xy) ? at[axis] : centre;
        };
        at[axis] = b_.select(minifies, aim(sampler_.linear_min), aim(sampler_.linear_mag));
      }
      return sample_at_lod(texture(SamplerKind{.exact_level = true, .linear = true}), at, level);
    };
    return from_texel(has_levels_ ? from_levels(lod, read) : read(b_.f32(0)));
  }

  /// The mip filter, over what `read` gives for a whole level.
  template <typename Read>
  FourValues from_levels(Value lod, Read read) const {
    const bool blends = sampler_.mip_filter() == isa::MipFilter::Linear && !bound_.is_integer();
    if (!blends) return read(nearest_level(lod));

    const Value within = b_.op(Op::FMin, lod, last_level());
    const Value finer = b_.op(Op::Floor, within);
    const Value weight = b_.op(Op::FSub, within, finer);
    FourValues texel = read(finer);
    const FourValues coarser = read(b_.op(Op::Ceil, within));
    for (u32 i = 0; i < 4; ++i) {
      const isa::Reduction reduction = sampler_.reduces_by();
      const Value blend =
          reduction == isa::Reduction::Blend
              ? b_.op(Op::FMad, b_.op(Op::FSub, coarser[i], texel[i]), weight, texel[i])
              : b_.op(reduction == isa::Reduction::Min ? Op::FMin : Op::FMax, coarser[i], texel[i]);
      texel[i] = b_.select(b_.op(Op::FLt, b_.f32(0), weight), blend, texel[i]);
    }
    return texel;
  }

  FourValues from_texel(const FourValues& texel) const {
    if (view_ == TexelView::Bits) return bound_.swizzled(bound_.unpacked(texel));
    return view_ == TexelView::Depth || unswizzled_
               ? bound_.swizzled(texel, selects_on_host(bound_))
               : texel;
  }

  Result<FourValues> gather() {
    const bool cube = bound_.type() == isa::ImageType::Cube;
    const bool first_level = !has_levels_ || bound_.access.lod == isa::LodSource::Zero;
    const bool shifts = isa::traits_of(bound_.arch).shifts_integer_gathers;
    const float half_texel = bound_.is_integer() && shifts && !cube ? 0.5F : 0;
    if (first_level && address_.axes == 2) return host_gather(half_texel);
    if (cube && sampler_.cube_seams) {
      return fail(ErrorKind::Unsupported, "a gather from a cube with seams needs its first level");
    }

    const Value level = first_level ? b_.f32(0) : nearest_level(clamped_lod());
    const ThreeValues size = address_.extent(b_.op(Op::FloatToU, level));
    const ThreeValues at = shifted(b_.op(Op::FloatToU, level));
    constexpr std::array<std::array<float, 2>, 4> kCorners{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
    FourValues gathered;
    for (u32 i = 0; i < 4; ++i) {
      ThreeValues corner;
      for (u32 axis = 0; axis < address_.axes; ++axis) {
        corner[axis] = add(texel_index(at[axis], size[axis], half_texel - 0.5F), kCorners[i][axis]);
      }
      gathered[i] = read_texel(corner, size, level);
    }
    return gathered;
  }

  /// Columns -1 to 2 of the bilinear footprint, clamped to the edge whatever the sampler says. Only
  /// rows below the image are zero.
  FourValues gather_row() const {
    const ThreeValues size = address_.extent(b_.constant(0));
    FourValues gathered;
    for (u32 i = 0; i < 4; ++i) {
      ThreeValues index;
      for (u32 axis = 0; axis < address_.axes; ++axis) {
        const float shift = axis == 0 ? static_cast<float>(i) - 1.5F : 0;
        index[axis] = clamp(texel_index(address_.position[axis], size[axis], shift), b_.f32(0),
                            add(size[axis], -1));
      }
      gathered[i] = read_texel(index, size, b_.f32(0));
      if (address_.axes == 1) continue;
      const Value below = b_.op(Op::FLe, size[1], texel_index(address_.position[1], size[1], 0));
      gathered[i] = b_.select(below, b_.constant(0), gathered[i]);
    }
    return gathered;
  }

  Value texel_index(Value coordinate, Value size, float shift) const {
    return b_.op(Op::Floor, b_.op(Op::FMad, coordinate, size, b_.f32(shift + kHalfSubTexel)));
  }

  /// The gathered component of one texel, through the sampler's address modes and comparison.
  Value read_texel(ThreeValues index, const ThreeValues& size, Value level) const {
    for (u32 axis = 0; axis < address_.axes; ++axis) {
      index[axis] = b_.op(Op::FDiv, add(index[axis], 0.5F), size[axis]);
    }
    const FourValues texel =
        sample_at_lod(texture(SamplerKind{.point = true, .exact_level = true}), index, level);
    return from_texel(texel)[bound_.access.gathered_component()];
  }

  FourValues host_gather(float half_texel) const {
    ThreeValues at = shifted(b_.constant(0));
    for (u32 axis = 0; half_texel != 0 && axis < 2; ++axis) {
      at[axis] =
          add(at[axis], b_.op(Op::FDiv, b_.f32(half_texel), address_.extent(b_.constant(0))[axis]));
    }
    const u32 wanted = bound_.access.gathered_component();
    const ir::SampleMode mode{.compares = address_.mode.compares,
                              .component = view_component(wanted),
                              .offsets = address_.mode.offsets};
    FourValues gathered =
        bound_.split(host_sample(Op::ImageGather, texture(SamplerKind{}), at, mode, b_.f32(0)));
    for (Value& value : gathered) value = from_texel({value, value, value, value})[wanted];
    return gathered;
  }

  /// Which of the view's components holds what the swizzle puts at `position`.
  u32 view_component(u32 position) const {
    if (unswizzled_) return isa::component_of(selects_on_host(bound_)[position]);
    if (view_ <= TexelView::Srgb) return position;
    const u32 component = isa::component_of(bound_.read_swizzle()[position]);
    return isa::element_layout(bound_.format().data).first_bit[component] / 32U;
  }

  const BoundAccess& bound_;
  ir::Builder& b_;
  SamplerKey sampler_;
  TexelView view_;
  BorderChoice border_;
  bool unswizzled_;
  bool splits_filter_;
  Value image_;
  SampleAddress address_;
  /// Known only for an access that may need it.
  bool has_levels_;
};

TexelView sampled_view(const BoundAccess& bound) {
  if (bound.access.compare) return TexelView::Depth;
  if (is_sampled_as_bits(bound.key())) return TexelView::Bits;
  // An integer format that has a twin is keyed exactly, and has already been replaced by it.
  if (bound.sampler_key().force_srgb && !bound.is_integer()) return TexelView::Srgb;
  return bound.sampler_key().skip_srgb ? TexelView::Linear : TexelView::Typed;
}

/// Why Vulkan can't express the sample, if it can't.
const char* inexpressible_sample(const BoundAccess& bound, TexelView view) {
  const SamplerKey sampler = bound.sampler_key();
  const isa::ImageType type = bound.type();
  if (const char* why = isa::refusal_of(sampler.refused, bound.access)) return why;
  if (isa::is_multisampled(type)) return "a multisampled image can't be sampled";
  if (type == isa::ImageType::D3 && (bound.access.gathers() || bound.access.compare)) {
    return "a 3D image can't be gathered from or compared with";
  }
  if (host_format(bound.format(), view).vk == 0) {
    return view == TexelView::Depth
               ? "only 16-bit unorm and 32-bit float images can be compared with"
               : "the host has no format to sample this image in";
  }
  if (type != isa::ImageType::Cube && (sampler.odd_axes & low_mask(isa::axis_count(type))) != 0) {
    return "Vulkan lacks the half-border and mirror-once-to-border address modes";
  }
  const bool filters = bound.access.verb == isa::ImageVerb::Sample;
  if (filters && sampler.reduction != 0 && (bound.access.compare || bound.is_integer())) {
    return "Vulkan has no minimum or maximum FILTER_MODE for comparisons or integers";
  }
  if (view != TexelView::Bits) return nullptr;
  if (filters && !bound.is_integer() &&
      (!sampler.point || (sampler.linear_z && type == isa::ImageType::D3))) {
    return "the host lacks this image's format, so only a point filter can sample it";
  }
  return sampler.coloured_border
             ? "the host lacks this image's format, so its border must be transparent black"
             : nullptr;
}

/// Opaque black whose alpha is not in the host's alpha: the component that has it is read with a
/// white border, and the others with a transparent one.
Result<FourValues> with_moved_alpha(const BoundAccess& bound, TexelView view) {
  const u32 alpha =
      static_cast<u32>(bound.key().border_order()) - static_cast<u32>(BorderOrder::AlphaInRed);
  const isa::Swizzle selects = selects_on_host(bound);
  std::array<BorderChoice, 4> borders{};
  for (u32 i = 0; i < 4; ++i) {
    const isa::ComponentSelect select =
        selects[bound.access.gathers() ? bound.access.gathered_component() : i];
    const bool is_alpha = isa::selects_component(select) && isa::component_of(select) == alpha;
    borders[i] = is_alpha ? BorderChoice::White : BorderChoice::TransparentBlack;
  }
  FourValues result;
  for (const BorderChoice border : {BorderChoice::TransparentBlack, BorderChoice::White}) {
    if (std::ranges::count(borders, border) == 0) continue;
    Result<FourValues> values = Sampling(bound, view, border).lower();
    if (!values) return values;
    for (u32 i = 0; i < 4; ++i) {
      if (borders[i] == border) result[i] = (*values)[i];
    }
  }
  return result;
}

}  // namespace

Result<FourValues> lower_sampling(const BoundAccess& bound) {
  const TexelView view = sampled_view(bound);
  if (const char* why = inexpressible_sample(bound, view)) {
    return fail(ErrorKind::Unsupported, "{}", why);
  }
  if (bound.access.verb == isa::ImageVerb::Sample || bound.access.verb == isa::ImageVerb::Gather) {
    const BorderOrder order = bound.key().border_order();
    if (bound.sampler_key().custom_border && order != BorderOrder::Same) {
      return fail(ErrorKind::Unsupported, "{}", isa::refusal_of({isa::ImageField::BorderOrder}));
    }
    if (bound.sampler_key().black_border && order > BorderOrder::ColoursMoved) {
      return with_moved_alpha(bound, view);
    }
  }
  return Sampling(bound, view).lower();
}

}  // namespace relane::resources
