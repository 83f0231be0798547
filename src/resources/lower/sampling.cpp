// Lowers samples, gathers and LOD queries. Most become one host operation. Vulkan can't offset a
// sample at run time, gather from another level than the first, gather in 1D, or filter z in a way
// of its own; for those, the shader works out the level itself and reads it through a sampler that
// leaves the LOD alone. What even that can't do goes to filter_by_hand.
#include <algorithm>

#include "isa/descriptors/image_components.hpp"
#include "resources/lower/sampled_view.hpp"
#include "support/error.hpp"

namespace relane::resources {
namespace {

using ir::LodMode;
using ir::Op;
using ir::Value;

bool splits_filter(const BoundAccess& bound) {
  return bound.sampler_key().splits_filter && bound.type() == isa::ImageType::D3 &&
         !bound.is_integer();
}

class Sampling : SampledView {
 public:
  Sampling(const BoundAccess& bound, TexelView view, BorderChoice border)
      : SampledView(bound, view, border, Filtering::ByHost),
        has_levels_(bound.key().has_levels() && sampler_.mip_filter() != isa::MipFilter::None) {}

  FourValues lower() {
    if (bound_.access.verb == isa::ImageVerb::QueryLod) return query_lod();
    if (bound_.access.verb == isa::ImageVerb::GatherRow) return gather_row();
    if (bound_.access.verb == isa::ImageVerb::Gather) return gather();
    if (splits_filter(bound_)) return sample_with_z_filter();
    if (!address_.offsets || !has_levels_) return from_texel(sample(shifted(b_.constant(0))));
    return from_texel(sample_level_by_level());
  }

 private:
  Value clamped_lod() const { return SampledView::clamped_lod(biased_lod()); }

  FourValues query_lod() const {
    if (address_.mode.lod == LodMode::Implicit) return host_lod();
    return {within_image(clamped_lod()), biased_lod(), b_.f32(0), b_.f32(0)};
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
  FourValues sample_with_z_filter() const {
    const bool needs_lod = has_levels_ || sampler_.linear_mag != sampler_.linear_min;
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

    const Value within = within_image(lod);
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
    return view_ == TexelView::Depth || unswizzled_ ? bound_.swizzled(texel, selects_on_host())
                                                    : texel;
  }

  FourValues gather() {
    const bool cube = bound_.type() == isa::ImageType::Cube;
    const bool first_level = !has_levels_ || bound_.access.lod == isa::LodSource::Zero;
    const bool shifts = isa::traits_of(bound_.arch).shifts_integer_gathers;
    const float half_texel = bound_.is_integer() && shifts && !cube ? 0.5F : 0;
    if (first_level && address_.axes == 2) return host_gather(half_texel);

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
    if (unswizzled_) return isa::component_of(selects_on_host()[position]);
    if (view_ <= TexelView::Srgb) return position;
    const u32 component = isa::component_of(bound_.read_swizzle()[position]);
    return isa::element_layout(bound_.format().data).first_bit[component] / 32U;
  }

  /// Known only for an access that may need it.
  bool has_levels_;
};

bool has_depth_view(const BoundAccess& bound) {
  return host_format(bound.format(), TexelView::Depth).vk != 0 &&
         bound.type() != isa::ImageType::D3;
}

TexelView colour_view(const BoundAccess& bound) {
  if (is_sampled_as_bits(bound.key(), bound.host)) return TexelView::Bits;
  // An integer format that has a twin is keyed exactly, and has already been replaced by it.
  if (bound.sampler_key().force_srgb && !bound.is_integer()) return TexelView::Srgb;
  return bound.sampler_key().skip_srgb ? TexelView::Linear : TexelView::Typed;
}

/// Whether no sampler of the host's can do it, even with the shader's help.
bool needs_own_filter(const BoundAccess& bound) {
  const isa::ImageAccess access = bound.access;
  const SamplerKey sampler = bound.sampler_key();
  const isa::ImageType type = bound.type();
  const bool filters = access.verb == isa::ImageVerb::Sample && !bound.is_integer();
  if (access.verb != isa::ImageVerb::Sample && access.verb != isa::ImageVerb::Gather) return false;
  if (access.compare && (!has_depth_view(bound) || (filters && sampler.reduction != 0)))
    return true;
  if (!access.compare && is_sampled_as_bits(bound.key(), bound.host)) {
    const bool blends = !sampler.point || (sampler.linear_z && type == isa::ImageType::D3);
    if ((filters && blends) || sampler.coloured_border) return true;
  }
  const bool has_levels = bound.key().has_levels() && sampler.mip_filter() != isa::MipFilter::None;
  if (type == isa::ImageType::Cube) {
    const bool picks_level = access.gathers() && has_levels && access.lod != isa::LodSource::Zero;
    return SampleAddress::has_offsets(bound) || (picks_level && sampler.cube_seams);
  }
  if ((sampler.odd_axes & low_mask(isa::axis_count(type))) != 0) return true;
  const bool is_anisotropic = access.verb == isa::ImageVerb::Sample && sampler.anisotropic &&
                              access.lod >= isa::LodSource::Gradients;
  return is_anisotropic &&
         (splits_filter(bound) || (has_levels && !SampleAddress::has_host_offsets(bound)));
}

/// Why the sample has no meaning, if it has none.
const char* meaningless_sample(const BoundAccess& bound, TexelView view) {
  if (isa::is_multisampled(bound.type())) return "a multisampled image can't be sampled";
  if (bound.type() == isa::ImageType::D3 && bound.access.gathers())
    return "a 3D image can't be gathered from";
  return host_format(bound.format(), view).vk == 0
             ? "the host has no format to sample this image in"
             : nullptr;
}

/// A field of the S# that the sample would have to ignore, if there is one.
std::string unheeded_field(const BoundAccess& bound, TexelView view) {
  const SamplerKey sampler = bound.sampler_key();
  if (const char* why = isa::refusal_of(sampler.refused, bound.access)) return why;
  const bool has_border =
      bound.access.verb == isa::ImageVerb::Sample || bound.access.verb == isa::ImageVerb::Gather;
  if (!has_border || !sampler.custom_border) return {};
  if (view == TexelView::Bits)
    return "the host lacks this image's format, so it can't give it a custom border";
  if (bound.key().border_order() == BorderOrder::Same) return {};
  return isa::refusal_of({isa::ImageField::BorderOrder});
}

/// Opaque black whose alpha is not in the host's alpha: the component that has it is read with a
/// white border, and the others with a transparent one.
template <typename Sample>
FourValues with_moved_alpha(const BoundAccess& bound, Sample sample) {
  const u32 alpha =
      static_cast<u32>(bound.key().border_order()) - static_cast<u32>(BorderOrder::AlphaInRed);
  const isa::Swizzle selects = host_swizzle(bound.format(), bound.key().swizzle());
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
    const FourValues values = sample(border);
    for (u32 i = 0; i < 4; ++i) {
      if (borders[i] == border) result[i] = values[i];
    }
  }
  return result;
}

}  // namespace

Result<FourValues> lower_sampling(const BoundAccess& bound) {
  const bool by_hand = needs_own_filter(bound);
  const TexelView view =
      bound.access.compare && has_depth_view(bound) ? TexelView::Depth : colour_view(bound);
  if (const char* why = meaningless_sample(bound, view))
    return fail(ErrorKind::Unsupported, "{}", why);
  if (std::string why = unheeded_field(bound, view);
      !why.empty() && !bound.approximations.make(Approximation::PlainSamplers)) {
    return tl::unexpected(
        Error{.kind = ErrorKind::Unsupported,
              .message = std::move(why),
              .approximation = std::string(name_of(Approximation::PlainSamplers))});
  }
  const auto sample = [&](BorderChoice border) {
    return by_hand ? filter_by_hand(bound, view, border) : Sampling(bound, view, border).lower();
  };
  const bool moves_alpha = (bound.access.verb == isa::ImageVerb::Sample ||
                            bound.access.verb == isa::ImageVerb::Gather) &&
                           bound.sampler_key().black_border &&
                           bound.key().border_order() > BorderOrder::ColoursMoved;
  return moves_alpha ? with_moved_alpha(bound, sample) : sample(BorderChoice::Guest);
}

}  // namespace relane::resources
