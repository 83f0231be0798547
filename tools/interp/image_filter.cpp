#include "interp/image_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace relane::interp {
namespace {

using isa::AddressMode;

constexpr double kSubTexels = 256;

/// The texel that an index reaches in a row of `size`, or nothing for the border.
std::optional<u32> wrap_index(i64 index, i64 size, AddressMode mode) {
  const auto modulo = [](i64 value, i64 period) { return (value % period + period) % period; };
  const i64 mirrored = index < 0 ? -1 - index : index;
  switch (mode) {
    case AddressMode::Wrap: index = modulo(index, size); break;
    case AddressMode::Mirror:
      index = std::min(modulo(index, 2 * size), 2 * size - 1 - modulo(index, 2 * size));
      break;
    case AddressMode::Clamp: index = std::clamp<i64>(index, 0, size - 1); break;
    case AddressMode::MirrorOnce: index = std::min(mirrored, size - 1); break;
    case AddressMode::MirrorOnceHalfBorder:
    case AddressMode::MirrorOnceBorder: index = mirrored; break;
    case AddressMode::HalfBorder:
    case AddressMode::Border: break;
  }
  if (index < 0 || index >= size) return std::nullopt;
  return static_cast<u32>(index);
}

bool passes_comparison(isa::CompareFunction function, float reference, float texel) {
  if (std::isunordered(reference, texel)) {
    return function == isa::CompareFunction::NotEqual || function == isa::CompareFunction::Always;
  }
  // The function's three bits accept less, equal and greater.
  const u32 outcome = reference < texel ? 0 : (reference == texel ? 1 : 2);
  return test_bit(static_cast<u32>(function), outcome);
}

i64 floor_index(double value) { return static_cast<i64>(std::floor(value)); }

}  // namespace

Vector3 cube_direction(u32 face, double u, double v) {
  const double s = 2 * u - 1;
  const double t = 2 * v - 1;
  const std::array<Vector3, isa::kCubeFaces> directions{
      {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
  return directions[face];
}

Vector3 along_face(u32 face, const Vector3& direction) {
  const auto [x, y, z] = direction;
  const std::array<Vector3, isa::kCubeFaces> axes{
      {{-z, -y, x}, {z, -y, -x}, {x, z, y}, {x, -z, -y}, {x, -y, z}, {-x, -y, -z}}};
  return axes[face];
}

/// Texels combined as the sampler's reduction says.
struct Filter::Blend {
  isa::Reduction reduction = isa::Reduction::Blend;
  std::optional<std::array<double, 4>> total;

  void add(const Texel& texel, double weight) {
    if (weight == 0) return;
    std::array<double, 4> values{};
    for (u32 i = 0; i < 4; ++i) {
      values[i] = std::bit_cast<float>(texel[i]);
      if (reduction == isa::Reduction::Blend) values[i] *= weight;
      if (total) values[i] = combine((*total)[i], values[i]);
    }
    total = values;
  }

  double combine(double a, double b) const {
    if (reduction == isa::Reduction::Blend) return a + b;
    return reduction == isa::Reduction::Min ? std::fmin(a, b) : std::fmax(a, b);
  }

  Texel result() const {
    Texel texel{};
    for (u32 i = 0; total && i < 4; ++i) {
      texel[i] = std::bit_cast<u32>(static_cast<float>((*total)[i]));
    }
    return texel;
  }
};

double Filter::clamp_lod(double lod) const {
  constexpr double kOne = isa::SamplerDescriptor::kLodOne;
  const isa::ImageDescriptor& image = texels_.image();
  lod = std::fmin(std::fmax(lod, sampler_.min_lod / kOne), sampler_.max_lod / kOne);
  return std::fmin(std::fmax(lod, image.min_lod / kOne - image.base_level), image.levels - 1);
}

u32 Filter::nearest_level(double lod) const {
  if (sampler_.mip == isa::MipFilter::None) return 0;
  return static_cast<u32>(std::ceil(clamp_lod(lod) + 0.5)) - 1;
}

Texel Filter::sample(const SamplePoint& point) const {
  if (texels_.is_integer()) return texels_.swizzle(nearest(point, nearest_level(point.lod)));

  const bool magnifies = sampler_.max_lod == 0 || (!(point.lod > 0) && sampler_.min_lod == 0);
  const bool linear = magnifies ? sampler_.linear_mag : sampler_.linear_min;
  Blend blend{sampler_.reduction};
  if (sampler_.mip == isa::MipFilter::Linear) {
    const double lod = clamp_lod(point.lod);
    const u32 level = static_cast<u32>(lod);
    add_level(point, level, linear, 1 - (lod - level), blend);
    add_level(point, level + 1, linear, lod - level, blend);
  } else {
    add_level(point, nearest_level(point.lod), linear, 1, blend);
  }
  return texels_.swizzle(blend.result());
}

Texel Filter::gather(const SamplePoint& point, u32 component, const isa::Traits& traits) const {
  const u32 level = nearest_level(point.lod);
  const Vector3 at = in_texels(point, level, true);
  const bool cube = texels_.image().type == isa::ImageType::Cube;
  const double shift = texels_.is_integer() && traits.shifts_integer_gathers && !cube ? 0 : 0.5;
  const i64 left = floor_index(at[0] - shift);
  const i64 top = floor_index(at[1] - shift);
  const auto corner = [&](i64 x, i64 y) {
    return texels_.swizzle(tap(point, level, {x, y, 0}))[component];
  };
  return {corner(left, top + 1), corner(left + 1, top + 1), corner(left + 1, top),
          corner(left, top)};
}

Texel Filter::gather_row(const SamplePoint& point, u32 component) const {
  const Vector3 at = in_texels(point, 0, true);
  const std::array<u32, 3> extent = texels_.extent(0);
  const auto inside = [&](i64 index, u32 axis) {
    return *wrap_index(index, extent[axis], AddressMode::Clamp);
  };
  Texel row{};
  if (floor_index(at[1]) >= extent[1]) return row;
  for (u32 i = 0; i < 4; ++i) {
    const TexelPlace place{inside(floor_index(at[0] - 0.5) - 1 + i, 0),
                           inside(floor_index(at[1]), 1), point.layer};
    row[i] = texels_.swizzle(texels_.read(place))[component];
  }
  return row;
}

Vector3 Filter::in_texels(const SamplePoint& point, u32 level, bool rounds) const {
  constexpr double kFar = 1e15;
  const std::array<u32, 3> extent = texels_.extent(level);
  Vector3 at{0.5, 0.5, 0.5};
  for (u32 axis = 0; axis < isa::axis_count(texels_.image().type); ++axis) {
    double value = point.position[axis] * extent[axis] + point.offset[axis];
    value = std::isnan(value) ? 0 : std::clamp(value, -kFar, kFar);
    const double size = extent[axis];
    if (sampler_.address[axis] == AddressMode::HalfBorder) value = std::clamp(value, 0.0, size);
    if (sampler_.address[axis] == AddressMode::MirrorOnceHalfBorder) {
      value = std::clamp(value, -size, size);
    }
    at[axis] = rounds ? std::round(value * kSubTexels) / kSubTexels : value;
  }
  return at;
}

Texel Filter::nearest(const SamplePoint& point, u32 level) const {
  const Vector3 at = in_texels(point, level, !sampler_.truncates);
  Index index{floor_index(at[0]), floor_index(at[1]), floor_index(at[2])};
  if (texels_.image().type == isa::ImageType::Cube && sampler_.seamless_cube) {
    for (i64& along : index) along = std::clamp<i64>(along, 0, texels_.extent(level)[0] - 1);
  }
  return tap(point, level, index);
}

void Filter::add_level(const SamplePoint& point, u32 level, bool linear, double weight,
                       Blend& blend) const {
  if (weight == 0) return;
  const bool own_z_filter =
      texels_.image().type == isa::ImageType::D3 && sampler_.z_filter != isa::ZFilter::LikeXy;
  const bool linear_z = own_z_filter ? sampler_.z_filter == isa::ZFilter::Linear : linear;
  if (!linear && !linear_z) return blend.add(nearest(point, level), weight);

  Vector3 at = in_texels(point, level, true);
  const Vector3 for_point = in_texels(point, level, !sampler_.truncates);
  for (u32 axis = 0; axis < 3; ++axis) {
    if (!(axis == 2 ? linear_z : linear)) at[axis] = std::floor(for_point[axis]) + 0.5;
  }
  for (u32 corner = 0; corner < 8; ++corner) {
    Index index{};
    double share = weight;
    for (u32 axis = 0; axis < 3; ++axis) {
      index[axis] = floor_index(at[axis] - 0.5) + bit_field(corner, axis, 1);
      share *= 1 - std::abs(at[axis] - 0.5 - static_cast<double>(index[axis]));
    }
    if (share != 0) blend.add(tap(point, level, index), share);
  }
}

Texel Filter::tap(const SamplePoint& point, u32 level, const Index& index) const {
  const bool seamless = texels_.image().type == isa::ImageType::Cube && sampler_.seamless_cube;
  Texel texel =
      seamless ? across_seam(point.layer, level, index) : addressed(point.layer, level, index);
  if (point.reference) {
    const bool passes =
        passes_comparison(sampler_.compare, *point.reference, std::bit_cast<float>(texel[0]));
    texel[0] = passes ? texels_.one() : 0;
  }
  return texel;
}

Texel Filter::addressed(u32 layer, u32 level, const Index& index) const {
  std::array<u32, 3> at{0, 0, layer};
  for (u32 axis = 0; axis < isa::axis_count(texels_.image().type); ++axis) {
    const auto wrapped =
        wrap_index(index[axis], texels_.extent(level)[axis], sampler_.address[axis]);
    if (!wrapped) return border();
    at[axis] = *wrapped;
  }
  return texels_.read({at[0], at[1], at[2], level});
}

Texel Filter::across_seam(u32 layer, u32 level, const Index& index) const {
  const i64 size = texels_.extent(level)[0];
  const auto inside = [&](i64 along) { return std::clamp<i64>(along, 0, size - 1); };
  const auto [x, y, unused] = index;
  if (x != inside(x) && y != inside(y) && !texels_.is_integer()) {
    // No texel lies beyond a corner: the three that meet there stand in for it.
    Blend blend;
    for (const Index& near : {Index{inside(x), inside(y)}, {x, inside(y)}, {inside(x), y}}) {
      blend.add(across_seam(layer, level, near), 1.0 / 3);
    }
    return blend.result();
  }

  const auto side = static_cast<double>(size);
  const auto centre = [&](i64 along) { return (static_cast<double>(along) + 0.5) / side; };
  const Vector3 direction = cube_direction(layer % isa::kCubeFaces, centre(x), centre(y));
  u32 face = 0;
  for (u32 other = 1; other < isa::kCubeFaces; ++other) {
    if (along_face(other, direction)[2] > along_face(face, direction)[2]) face = other;
  }
  const Vector3 local = along_face(face, direction);
  const auto texel = [&](u32 axis) {
    return static_cast<u32>(inside(floor_index((local[axis] / local[2] + 1) / 2 * side)));
  };
  return texels_.read({texel(0), texel(1), layer - layer % isa::kCubeFaces + face, level});
}

Texel Filter::border() const {
  const u32 colour = sampler_.border == isa::BorderColour::OpaqueWhite ? texels_.one() : 0;
  const u32 alpha = sampler_.border == isa::BorderColour::TransparentBlack ? 0 : texels_.one();
  Texel components{};
  for (u32 i = 0; i < 4; ++i) components[i] = border_channels_[i] == 3 ? alpha : colour;
  return components;
}

}  // namespace relane::interp
