// The image operations that take a sampler.
#include "usc/ir_forms.hpp"
#include "usc/textures.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Value;

constexpr float kSubStep = 1.0F / 256;

Value blend(ir::Builder& b, Value from, Value to, Value weight) {
  return b.op(Op::Fma, b.op(Op::FSub, to, from), weight, from);
}

Value larger_float(ir::Builder& b, Value x, Value y) { return b.select(b.op(Op::FLt, x, y), y, x); }

}  // namespace

Quadruple Textures::sample(Sample request) {
  simplify_lod(request);
  if (request.reference) {
    const Value passed = compare_filtered(request);
    return {passed, passed, passed, passed};
  }
  const Value texel = read(lookup_for(request));
  return {b_.component(texel, 0), b_.component(texel, 1), b_.component(texel, 2),
          b_.component(texel, 3)};
}

Quadruple Textures::gather(const Sample& request, u32 component) {
  // The rest are for the mask counter and a spill's address.
  const bool fits = 4 * (component + 1) + 4 <= temporaries_;
  const auto [top_left, bottom_left, top_right, bottom_right] =
      fits || request.image.is_cube() ? four_texels(request, b_.f32(0), component)
                                      : four_samples(request, component);
  return {bottom_left, bottom_right, top_right, top_left};
}

std::array<Value, 2> Textures::query_lod(const Sample& request) {
  const Lods lods = lods_of(request);
  const Value blends = b_.ne(field(request.sampler, sampler_state::kLinearMip), 0);
  return {b_.select(blends, lods.clamped, nearest_level(lods.clamped)), lods.unclamped};
}

/// Leaves only what the instruction takes: no least level, and no gradients on a cube.
void Textures::simplify_lod(Sample& request) {
  using ir::LodMode;
  const auto make_explicit = [&](Value lod) {
    request.mode = LodMode::Explicit;
    request.lod_or_bias = lod;
  };
  if (request.mode <= LodMode::Bias && b_.header().stage != ir::HostStage::Fragment) {
    make_explicit(request.mode == LodMode::Bias ? request.lod_or_bias : b_.f32(0));
  }
  if (request.mode == LodMode::Gradients && request.image.is_cube()) {
    make_explicit(cube_lod(request));
  }
  if (!request.least_lod) return;
  const Value clamped = larger_float(b_, lods_of(request).unclamped, request.least_lod);
  make_explicit(b_.op(Op::FSub, clamped, sampler_bias(request)));
}

/// On the face with the major axis m, a coordinate is (s / m + 1) / 2. The major axis's own term
/// comes to zero, so the three axes can be treated alike.
Value Textures::cube_lod(const Sample& request) {
  const auto [x, y, z, layer] = request.coordinates;
  const auto magnitude = [&](Value value) { return b_.op(Op::FAbs, value); };
  const Value y_over_x = b_.op(Op::FLe, magnitude(x), magnitude(y));
  const Value z_over_both =
      b_.op(Op::FLe, larger_float(b_, magnitude(x), magnitude(y)), magnitude(z));
  const auto major = [&](const Triple& of) {
    return b_.select(z_over_both, of[2], b_.select(y_over_x, of[1], of[0]));
  };
  const Value inverse = b_.op(Op::FDiv, b_.f32(1), major({x, y, z}));
  Value longest;
  for (const Triple& step : request.gradients) {
    const Value shrinks = b_.op(Op::FNeg, b_.op(Op::FMul, major(step), inverse));
    Value squared = b_.f32(0);
    for (u32 axis = 0; axis < 3; ++axis) {
      const Value change = b_.op(Op::Fma, request.coordinates[axis], shrinks, step[axis]);
      squared = b_.op(Op::Fma, change, change, squared);
    }
    longest = longest ? larger_float(b_, longest, squared) : squared;
  }
  const Value side = signed_to_float(b_, size(request.image, b_.constant(0))[0]);
  const Value scale = b_.op(Op::FMul, side, inverse);
  const Value twice = b_.op(Op::Log2, b_.op(Op::FMul, longest, b_.op(Op::FMul, scale, scale)));
  return b_.op(Op::Fma, twice, b_.f32(0.5F), b_.f32(-1));
}

Textures::Lookup Textures::lookup_for(const Sample& request) {
  const Image& image = request.image;
  const auto [u, v, w, unused] = request.coordinates;
  Lookup lookup{.image = image,
                .sampler = request.sampler,
                .control = {.dimensions = image.axes(), .lod = static_cast<LodMode>(request.mode)},
                .position = {u, v, w},
                .lod = request.lod_or_bias,
                .gradients = request.gradients,
                .offsets = request.offsets};
  const Value layer = request.coordinates[image.axes()];
  if (!image.shape.arrayed || !layer) return lookup;
  // Adding 2^23 rounds to even, and leaves the number in the low bits.
  const Value first_whole = b_.f32(0x1p23F);
  const Value sum = b_.make({.op = Op::FAdd,
                             .flags = ir::kExact,
                             .args = {larger_float(b_, b_.f32(0), layer), first_whole}});
  lookup.layer = b_.op(Op::MinU, b_.sub(sum, first_whole), last_layer(image));
  if (image.is_cube()) lookup.layer = b_.mul(lookup.layer, 6);
  return lookup;
}

Value Textures::sampler_bias(const Sample& request) {
  const Value steps =
      b_.add(field(request.sampler, sampler_state::kBias), 0 - sampler_state::kNoBias);
  return b_.op(Op::FMul, signed_to_float(b_, steps), b_.f32(kSubStep));
}

/// A bilinear lookup of one level, whatever the sampler's filters and bias.
Textures::Lookup Textures::footprint_at(Sample request, Value level) {
  request.mode = ir::LodMode::Explicit;
  request.lod_or_bias = b_.op(Op::FSub, level, sampler_bias(request));
  request.sampler = b_.add(request.sampler, sampler_state::kGatherState);
  return lookup_for(request);
}

Value Textures::weights_of(Lookup lookup) {
  lookup.control.output = SampleOutput::Weights;
  lookup.control.channels = 1;
  return read(lookup);
}

Value Textures::whole_byte(Value weights, Weight which) {
  return b_.op(Op::Floor, b_.op(Op::Fma, b_.component(weights, which), b_.f32(255), b_.f32(0.5F)));
}

Textures::Lods Textures::lods_of(const Sample& request) {
  Lookup lookup = lookup_for(request);
  lookup.sampler = b_.add(lookup.sampler, sampler_state::kGatherState);
  lookup.layer = {};
  lookup.offsets = {};
  const Value weights = weights_of(lookup);
  const auto lod = [&](Weight level, Weight fraction) {
    return b_.op(Op::Fma, whole_byte(weights, fraction), b_.f32(kSubStep),
                 whole_byte(weights, level));
  };
  return {
      lod(kClampedLevel, kClampedLevelFraction),
      b_.op(Op::FSub, lod(kUnclampedLevel, kUnclampedLevelFraction), b_.f32(kUnclampedLevelBias))};
}

/// A half rounds down.
Value Textures::nearest_level(Value lod) {
  return b_.op(Op::Floor, b_.op(Op::FAdd, lod, b_.f32(0.5F - kSubStep / 2)));
}

/// In the hardware's order, and compared if there is a reference.
Quadruple Textures::four_texels(const Sample& request, Value level, u32 component) {
  Lookup lookup = footprint_at(request, level);
  lookup.control.output = SampleOutput::Texels;
  lookup.control.channels = component + 1;
  const Value all = read(lookup);
  Quadruple texels;
  for (u32 i = 0; i < 4; ++i) texels[i] = b_.component(all, i * (component + 1) + component);
  if (!request.reference) return texels;

  using image_state::Format;
  const Value format = field(request.image.state, image_state::kFormat);
  const Value is_fixed_point =
      b_.bit_or(b_.eq(format, static_cast<u32>(Format::U16)),
                b_.below(b_.add(format, 0 - static_cast<u32>(Format::X8U24)), 2));
  const Value reference =
      b_.select(is_fixed_point, b_.op(Op::Saturate, request.reference), request.reference);
  const Value accepted = word(request.sampler, sampler_state::kCompareOp);
  const auto outcome = [&](u32 bit) { return signed_to_float(b_, b_.field(accepted, bit, 1)); };
  for (Value& texel : texels) {
    const Value otherwise = b_.select(b_.op(Op::FEq, reference, texel), outcome(1), outcome(2));
    texel = b_.select(b_.op(Op::FLt, reference, texel), outcome(0), otherwise);
  }
  return texels;
}

/// The same in fewer registers: a linear filter that aims at a texel's centre gives that texel.
Quadruple Textures::four_samples(const Sample& request, u32 component) {
  const Triple sizes = size(request.image, b_.constant(0));
  Quadruple texels;
  for (u32 i = 0; i < 4; ++i) {
    Lookup lookup = footprint_at(request, b_.f32(0));
    for (u32 axis = 0; axis < 2; ++axis) {
      const Value side = signed_to_float(b_, sizes[axis]);
      const Value first =
          b_.op(Op::Floor, b_.op(Op::Fma, request.coordinates[axis], side, b_.f32(-0.5F)));
      const Value centre = b_.op(Op::FAdd, first, b_.f32(test_bit(i, 1 - axis) ? 1.5F : 0.5F));
      lookup.position[axis] = b_.op(Op::FDiv, centre, side);
    }
    texels[i] = b_.component(read(lookup), component);
  }
  return texels;
}

/// Compares each texel and then filters, as other GPUs do. To filter first would give hard edges.
Value Textures::compare_filtered(const Sample& request) {
  const auto setting = [&](StateField which) { return field(request.sampler, which); };
  const Lods lods = lods_of(request);
  const Value minifies = b_.bit_and(b_.ne(setting(sampler_state::kMostLod), 0),
                                    b_.bit_or(b_.ne(setting(sampler_state::kLeastLod), 0),
                                              b_.op(Op::FLt, b_.f32(0), lods.unclamped)));
  const Value is_linear = b_.ne(
      b_.select(minifies, setting(sampler_state::kLinearMin), setting(sampler_state::kLinearMag)),
      0);
  const auto at_level = [&](Value level) {
    const Value weights = weights_of(footprint_at(request, level));
    const auto weight = [&](Weight which) {
      const Value fraction = b_.op(Op::FMul, b_.component(weights, which), b_.f32(255 * kSubStep));
      return b_.select(is_linear, fraction,
                       b_.op(Op::Floor, b_.op(Op::FAdd, fraction, b_.f32(0.5F))));
    };
    const Value across = weight(kFractionU);
    const Value down = weight(kFractionV);
    const Quadruple passed = four_texels(request, level, 0);
    const Value left = blend(b_, passed[0], passed[1], down);
    return blend(b_, left, blend(b_, passed[2], passed[3], down), across);
  };

  const Value blends = b_.ne(setting(sampler_state::kLinearMip), 0);
  const Value level =
      b_.select(blends, b_.op(Op::Floor, lods.clamped), nearest_level(lods.clamped));
  const Value finer = at_level(level);
  const Value beyond = b_.op(Op::FSub, lods.clamped, level);
  b_.begin_if(b_.bit_and(blends, b_.op(Op::FLt, b_.f32(0), beyond)));
  const Value both = blend(b_, finer, at_level(b_.op(Op::FAdd, level, b_.f32(1))), beyond);
  b_.end_if();
  return b_.phi(both, finer);
}

}  // namespace relane::usc
