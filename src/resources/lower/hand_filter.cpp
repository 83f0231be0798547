// The guest's texture filter, done by the shader: each texel is a point sample at its centre.
//
// One loop goes over the probes of an anisotropic footprint and the levels of each, and a trip
// weighs the texels round one position. A point filter is a linear one with weights of zero.
#include <algorithm>

#include "ir/float_math.hpp"
#include "isa/descriptors/image_components.hpp"
#include "resources/lower/sampled_view.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;
using isa::AddressMode;
using namespace isa::ssharp;

class HandFilter : SampledView {
 public:
  HandFilter(const BoundAccess& bound, TexelView view, BorderChoice border)
      : SampledView(bound, view, border, Filtering::ByHand),
        math_(bound.b, ir::kB32),
        is_cube_(bound.type() == isa::ImageType::Cube),
        seamless_(is_cube_ ? b_.eq(sampler_field(DISABLE_CUBE_WRAP), 0) : ir::Builder::kFalse),
        reduction_(sampler_.reduces_by()) {
    for (u32 axis = 0; axis < address_.axes; ++axis) modes_[axis] = address_mode(axis);
  }

  FourValues gather() const {
    const bool is_first = bound_.access.lod == isa::LodSource::Zero;
    const Value level = is_first ? b_.f32(0) : level_of_point_filter(clamped_lod(biased_lod()));
    const ThreeValues size = address_.extent(b_.op(Op::FloatToU, level));
    const bool shifts =
        bound_.is_integer() && !is_cube_ && isa::traits_of(bound_.arch).shifts_integer_gathers;
    constexpr std::array<std::array<float, 2>, 4> kCorners{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}};
    FourValues gathered;
    for (u32 i = 0; i < 4; ++i) {
      ThreeValues index;
      for (u32 axis = 0; axis < address_.axes; ++axis) {
        const Value at = rounded(in_texels(address_.position, size, axis));
        index[axis] = add(floor(add(at, shifts ? 0 : -0.5F)), kCorners[i][axis]);
      }
      gathered[i] = swizzled(texel(index, size, level))[bound_.access.gathered_component()];
    }
    return gathered;
  }

  FourValues sample() const {
    if (bound_.is_integer()) return swizzled(nearest_texel());
    const Footprint footprint = find_footprint();
    const Value lod = clamped_lod(footprint.lod);
    const Value minifies = math_.less(b_.f32(0), lod);
    const Value filters =
        b_.select(minifies, sampler_field(XY_MIN_FILTER), sampler_field(XY_MAG_FILTER));
    const Value linear_xy = b_.ne(b_.bit_and(filters, 1), 0);
    const Value z_filter = sampler_field(Z_FILTER);
    const Value own_z = b_.below(b_.add(z_filter, ~0U), 2);
    const Value linear_z =
        b_.select(own_z, b_.eq(z_filter, static_cast<u32>(isa::ZFilter::Linear)), linear_xy);
    const Value blends = b_.op(Op::LeU, b_.constant(static_cast<u32>(isa::MipFilter::Linear)),
                               sampler_field(MIP_FILTER));
    const Value within = within_image(lod);
    const Value finer = b_.select(blends, floor(within), level_of_point_filter(lod));
    const Value coarse_weight = b_.select(blends, math_.sub(within, finer), b_.f32(0));
    const Value level_bits = b_.select(blends, b_.constant(1), b_.constant(0));
    const Value trips = b_.op(Op::Shl, footprint.probes, level_bits);
    const Value share = math_.op(Op::FDiv, b_.f32(1), from_signed(footprint.probes));
    const Value start = reduction_ == isa::Reduction::Blend ? b_.f32(0)
                        : reduction_ == isa::Reduction::Min ? math_.infinity()
                                                            : math_.neg(math_.infinity());

    b_.begin_loop();
    const Value trip = b_.loop_phi(b_.constant(0));
    FourValues before;
    for (Value& sum : before) sum = b_.loop_phi(start);
    const Value is_coarse = b_.ne(b_.bit_and(trip, level_bits), 0);
    const Value level = b_.select(is_coarse, b_.op(Op::Ceil, within), finer);
    const Value weight = b_.select(is_coarse, coarse_weight, math_.sub(b_.f32(1), coarse_weight));
    const Value probe = from_signed(b_.op(Op::ShrU, trip, level_bits));
    const Value along = add(math_.mul(add(probe, 0.5F), share), -0.5F);
    ThreeValues at = address_.position;
    for (u32 axis = 0; axis < address_.axes && footprint.line[0]; ++axis)
      at[axis] = add(at[axis], math_.mul(footprint.line[axis], along));
    FourValues sums = before;
    add_texels(sums, at, level, math_.mul(weight, share), {linear_xy, linear_xy, linear_z});
    for (u32 i = 0; i < 4; ++i) b_.set_next(before[i], sums[i]);
    const Value next = b_.add(trip, 1);
    b_.set_next(trip, next);
    b_.end_loop(b_.below(next, trips));
    for (Value& sum : sums) sum = b_.exit(sum);
    return swizzled(sums);
  }

 private:
  struct Footprint {
    Value lod;
    Value probes;
    /// What the probes are spread along, if there may be several.
    ThreeValues line;
  };

  Value floor(Value x) const { return b_.op(Op::Floor, x); }
  Value rounded(Value texels) const {
    return math_.mul(floor(add(math_.mul(texels, 256), 0.5F)), 1.0 / 256);
  }
  Value is_mode(u32 axis, AddressMode mode) const {
    return b_.eq(modes_[axis], static_cast<u32>(mode));
  }
  Value has_border(u32 axis) const {
    return b_.ne(b_.bit_and(modes_[axis], static_cast<u32>(AddressMode::HalfBorder)), 0);
  }

  Value address_mode(u32 axis) const {
    const Value mode = sampler_field(std::array{CLAMP_X, CLAMP_Y, CLAMP_Z}[axis]);
    if (isa::traits_of(bound_.arch).repeats_texel_coordinates || !bound_.is_unnormalized())
      return mode;
    constexpr auto kClamp = static_cast<u32>(AddressMode::Clamp);
    return b_.select(b_.below(mode, kClamp), b_.add(mode, kClamp), mode);
  }

  Value level_of_point_filter(Value lod) const {
    const Value has_none = b_.eq(sampler_field(MIP_FILTER), static_cast<u32>(isa::MipFilter::None));
    const Value nearest = nearest_level(lod);
    return b_.select(has_none, b_.f32(0), nearest);
  }

  /// As Vulkan defines it, but with as many probes as the S# allows, so that a wave's lanes agree.
  Footprint find_footprint() const {
    Footprint footprint{biased_lod(), b_.constant(1)};
    if (address_.mode.lod != ir::LodMode::Gradients) return footprint;
    const Value magnifying = sampler_field(XY_MAG_FILTER);
    const Value filters = b_.bit_or(magnifying, sampler_field(XY_MIN_FILTER));
    const Value ratio_log2 = b_.op(Op::MinU, sampler_field(MAX_ANISO_RATIO), b_.constant(4));
    footprint.probes = b_.op(Op::Shl, footprint.probes, b_.mul(ratio_log2, b_.shr(filters, 1)));

    const Value across = squared_length(address_.gradients[0]);
    const Value down = squared_length(address_.gradients[1]);
    const Value longer = b_.op(Op::FMax, across, down);
    const Value shorter = b_.op(Op::FMax, b_.op(Op::FMin, across, down), b_.f32(1));
    const Value wanted = b_.op(Op::Sqrt, b_.op(Op::FDiv, longer, shorter));
    const Value ratio = clamp(wanted, b_.f32(1), from_signed(footprint.probes));
    footprint.lod = math_.sub(footprint.lod, b_.op(Op::Log2, ratio));
    const Value length = math_.sub(b_.f32(1), b_.op(Op::FDiv, b_.f32(1), ratio));
    const Value is_across = math_.less(down, across);
    const Value is_stretched = math_.less(b_.f32(1), ratio);
    for (u32 axis = 0; axis < address_.axes; ++axis) {
      const Value step =
          b_.select(is_across, address_.gradients[0][axis], address_.gradients[1][axis]);
      footprint.line[axis] = b_.select(is_stretched, math_.mul(step, length), b_.f32(0));
    }
    return footprint;
  }

  /// With the offset, and as far as a half border lets it go.
  Value in_texels(const ThreeValues& at, const ThreeValues& size, u32 axis) const {
    Value texels = math_.mul(at[axis], size[axis]);
    if (address_.offsets) texels = add(texels, (*address_.offsets)[axis]);
    texels = b_.select(math_.is_nan(texels), b_.f32(0), texels);
    const Value mirrors = is_mode(axis, AddressMode::MirrorOnceHalfBorder);
    const Value stops = b_.bit_or(mirrors, is_mode(axis, AddressMode::HalfBorder));
    const Value most = b_.select(stops, size[axis], b_.f32(0x1p30F));
    const Value starts_at_zero = b_.bit_xor(stops, mirrors);
    return clamp(texels, b_.select(starts_at_zero, b_.f32(0), math_.neg(most)), most);
  }

  Value nearest_index(Value texels, Value size) const {
    const Value cuts = b_.ne(sampler_field(TRUNC_COORD), 0);
    const Value index = floor(b_.select(cuts, texels, rounded(texels)));
    return is_cube_ ? b_.select(seamless_, clamp(index, b_.f32(0), add(size, -1)), index) : index;
  }

  FourValues nearest_texel() const {
    const Value level = level_of_point_filter(clamped_lod(biased_lod()));
    const ThreeValues size = address_.extent(b_.op(Op::FloatToU, level));
    ThreeValues index;
    for (u32 axis = 0; axis < address_.axes; ++axis)
      index[axis] = nearest_index(in_texels(address_.position, size, axis), size[axis]);
    return texel(index, size, level);
  }

  void add_texels(FourValues& sums, const ThreeValues& at, Value level, Value weight,
                  const ThreeValues& linear) const {
    const ThreeValues size = address_.extent(b_.op(Op::FloatToU, level));
    ThreeValues first;
    ThreeValues fraction;
    for (u32 axis = 0; axis < address_.axes; ++axis) {
      const Value texels = in_texels(at, size, axis);
      const Value from_centre = add(rounded(texels), -0.5F);
      const Value nearest = nearest_index(texels, size[axis]);
      first[axis] = b_.select(linear[axis], floor(from_centre), nearest);
      const Value beyond = math_.sub(from_centre, first[axis]);
      fraction[axis] = b_.select(linear[axis], beyond, b_.f32(0));
    }
    const u32 corners = 1U << address_.axes;
    std::array<ThreeValues, 8> indices;
    std::array<Value, 8> weights;
    for (u32 corner = 0; corner < corners; ++corner) {
      weights[corner] = weight;
      for (u32 axis = 0; axis < address_.axes; ++axis) {
        const bool is_second = test_bit(corner, axis);
        indices[corner][axis] = is_second ? add(first[axis], 1) : first[axis];
        weights[corner] = math_.mul(
            weights[corner], is_second ? fraction[axis] : math_.sub(b_.f32(1), fraction[axis]));
      }
    }
    if (is_cube_) share_out_corner(indices, weights, size);
    for (u32 corner = 0; corner < corners; ++corner) {
      const FourValues values = texel(indices[corner], size, level);
      const Value counts = math_.less(b_.f32(0), weights[corner]);
      for (u32 i = 0; i < 4; ++i) {
        const Value with = reduction_ == isa::Reduction::Blend
                               ? add(sums[i], math_.mul(values[i], weights[corner]))
                               : b_.op(reduction_ == isa::Reduction::Min ? Op::FMin : Op::FMax,
                                       sums[i], values[i]);
        sums[i] = b_.select(counts, with, sums[i]);
      }
    }
  }

  Value is_outside(Value index, Value size) const {
    const Value is_below = math_.less(index, 0);
    return b_.bit_or(is_below, math_.at_least(index, size));
  }

  /// No texel lies just beyond a cube's corner: the three that meet there stand in for it.
  void share_out_corner(const std::array<ThreeValues, 8>& indices, std::array<Value, 8>& weights,
                        const ThreeValues& size) const {
    std::array<Value, 4> is_corner;
    Value count = b_.f32(0);
    Value third = b_.f32(0);
    for (u32 i = 0; i < 4; ++i) {
      is_corner[i] = seamless_;
      for (u32 axis = 0; axis < 2; ++axis)
        is_corner[i] = b_.bit_and(is_corner[i], is_outside(indices[i][axis], size[axis]));
      count = b_.select(is_corner[i], add(count, 1), count);
      third = b_.select(is_corner[i], math_.mul(weights[i], 1.0 / 3), third);
    }
    const Value is_alone = math_.equal(count, 1);
    for (u32 i = 0; i < 4; ++i) {
      const Value shared = b_.select(is_corner[i], b_.f32(0), add(weights[i], third));
      weights[i] = b_.select(is_alone, shared, weights[i]);
    }
  }

  /// It stays outside the image only for a border, or for the next face of a cube.
  Value wrapped(Value index, Value size, u32 axis) const {
    const Value mirrors = b_.ne(b_.bit_and(modes_[axis], 1), 0);
    const Value period = b_.select(mirrors, add(size, size), size);
    const Value turns = floor(b_.op(Op::FDiv, add(index, 0.5F), period));
    const Value inside = math_.sub(index, math_.mul(turns, period));
    const Value folded = b_.op(Op::FMin, inside, math_.sub(add(add(size, size), -1), inside));
    const Value reflected = b_.op(Op::FMax, index, math_.sub(b_.f32(-1), index));
    const Value once = b_.select(mirrors, reflected, index);
    const Value repeats = b_.below(modes_[axis], static_cast<u32>(AddressMode::Clamp));
    const Value clamped = clamp(b_.select(repeats, folded, once), b_.f32(0), add(size, -1));
    return b_.select(seamless_, index, b_.select(has_border(axis), once, clamped));
  }

  /// In the order of the host's components, and compared if the access compares.
  FourValues texel(const ThreeValues& index, const ThreeValues& size, Value level) const {
    ThreeValues at;
    Value is_border = ir::Builder::kFalse;
    for (u32 axis = 0; axis < address_.axes; ++axis) {
      const Value inside = wrapped(index[axis], size[axis], axis);
      is_border = b_.bit_or(is_border, is_outside(inside, size[axis]));
      at[axis] = b_.op(Op::FDiv, add(inside, 0.5F), size[axis]);
    }
    const SamplerKind kind{.point = true, .exact_level = true, .only_borders = true};
    FourValues values = sample_at_lod(texture(kind), at, level);
    const isa::Swizzle order = host_format(bound_.format()).order;
    if (view_ == TexelView::Bits) {
      const FourValues components = bound_.unpacked(values);
      for (u32 i = 0; i < 4; ++i) values[isa::component_of(order[i])] = components[i];
    }
    // Otherwise the host has supplied the border.
    if (view_ == TexelView::Bits || is_cube_) {
      is_border = b_.bit_and(is_border, b_.bit_not(seamless_));
      for (u32 i = 0; i < 4; ++i) values[i] = b_.select(is_border, border(i), values[i]);
    }
    if (bound_.access.compare) {
      Value& red = values[isa::component_of(order[0])];
      red = b_.select(passes(red), bound_.one(), b_.constant(0));
    }
    return values;
  }

  Value border(u32 component) const {
    if (border_ != BorderChoice::Guest)
      return border_ == BorderChoice::White ? bound_.one() : b_.constant(0);
    const Value colour = sampler_field(BORDER_COLOR_TYPE);
    const Value is_set = component == 3
                             ? b_.ne(colour, static_cast<u32>(isa::BorderColour::TransparentBlack))
                             : b_.eq(colour, static_cast<u32>(isa::BorderColour::OpaqueWhite));
    return b_.select(is_set, bound_.one(), b_.constant(0));
  }

  /// The function's three bits accept less, equal and greater.
  Value passes(Value red) const {
    const bool is_unorm = bound_.format().number == isa::NumberFormat::Unorm;
    const Value reference = is_unorm ? b_.op(Op::Saturate, address_.reference) : address_.reference;
    Value needed = b_.constant(static_cast<u32>(isa::CompareFunction::NotEqual));
    const std::array outcomes{math_.less(reference, red), math_.equal(reference, red),
                              math_.less(red, reference)};
    for (u32 bit = 0; bit < outcomes.size(); ++bit)
      needed = b_.select(outcomes[bit], b_.constant(1U << bit), needed);
    return b_.eq(b_.bit_and(sampler_field(DEPTH_COMPARE_FUNC), needed), needed);
  }

  FourValues swizzled(const FourValues& values) const {
    const bool is_raw = view_ > TexelView::Srgb || unswizzled_;
    return is_raw ? bound_.swizzled(values, selects_on_host()) : values;
  }

  ir::FloatMath math_;
  bool is_cube_;
  Value seamless_;
  isa::Reduction reduction_;
  ThreeValues modes_;
};

}  // namespace

FourValues filter_by_hand(const BoundAccess& bound, TexelView view, BorderChoice border) {
  const HandFilter filter(bound, view, border);
  return bound.access.gathers() ? filter.gather() : filter.sample();
}

}  // namespace relane::resources
