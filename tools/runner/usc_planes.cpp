#include "runner/usc_planes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace relane::runner {

using usc::Content;

ScreenPrimitive::ScreenPrimitive(const interp::Primitive& primitive, isa::PrimitiveShape shape,
                                 const interp::Viewport& view, u32 first_cull)
    : primitive_(primitive), first_cull_(first_cull) {
  const std::array<double, 2> corner{view.x, view.y};
  const std::array<double, 2> size{view.width, view.height};
  // Homogeneous, so that a vertex behind the eye needs no clipping. As in lavapipe, only coverage
  // goes by positions that are snapped to a grid.
  std::array<Plane, 3> at{};
  for (u32 axis = 0; axis < 2; ++axis) {
    for (u32 i = 0; i < 3; ++i) {
      const double w = primitive[i]->position[3];
      const double scaled = corner[axis] * w + (primitive[i]->position[axis] + w) / 2 * size[axis];
      const double pixels = w == 0 ? 0 : scaled / w;
      if (i == 0) {
        origin_[axis] = std::floor(std::clamp(pixels, 0.0, std::abs(size[axis])));
        centre_[axis] = pixels - origin_[axis];
      }
      at[i][axis] = scaled - origin_[axis] * w;
      at[i][2] = w;
    }
  }
  if (shape == isa::PrimitiveShape::Line) {
    // Nothing changes square to the line, so the third corner is a direction of no weight.
    at[2] = {at[0][1] * at[1][2] - at[1][1] * at[0][2], at[1][0] * at[0][2] - at[0][0] * at[1][2],
             0};
  }
  for (u32 i = 0; i < 3; ++i) {
    const Plane& p = at[(i + 1) % 3];
    const Plane& q = at[(i + 2) % 3];
    weights_[i] = {p[1] * q[2] - p[2] * q[1], p[2] * q[0] - p[0] * q[2], p[0] * q[1] - p[1] * q[0]};
  }
  const double volume =
      weights_[0][0] * at[0][0] + weights_[0][1] * at[0][1] + weights_[0][2] * at[0][2];
  for (Plane& weight : weights_) {
    for (double& term : weight) term /= volume;
  }
  if (shape == isa::PrimitiveShape::Line) weights_[2] = {};
  if (shape == isa::PrimitiveShape::Point || volume == 0) weights_ = {{{0, 0, 1 / at[0][2]}}};
  depth_ = plane_of({.content = Content::DepthPlane}, 0);
}

float ScreenPrimitive::depth_at(const std::array<float, 2>& on_screen) const {
  const auto [x, y] = for_planes(on_screen);
  return static_cast<float>(depth_[0] * x + depth_[1] * y + depth_[2]);
}

std::array<float, 2> ScreenPrimitive::for_planes(const std::array<float, 2>& on_screen) const {
  return {static_cast<float>(on_screen[0] - origin_[0]),
          static_cast<float>(on_screen[1] - origin_[1])};
}

u32 ScreenPrimitive::bits_at(const interp::ShadedVertex& vertex, const usc::Placement& wanted,
                             u32 component) const {
  switch (wanted.content) {
    case Content::DepthPlane: return std::bit_cast<u32>(vertex.position[2]);
    case Content::WPlane: return std::bit_cast<u32>(1.0F);
    case Content::ClipDistancePlanes: return std::bit_cast<u32>(vertex.distances[component]);
    case Content::CullDistancePlanes:
      return std::bit_cast<u32>(
          vertex.distances[std::min(first_cull_ + component, interp::kFirstUserPlane)]);
    default: return vertex.parameters.at(wanted.location).at(component);
  }
}

ScreenPrimitive::Plane ScreenPrimitive::plane_of(const usc::Placement& wanted,
                                                 u32 component) const {
  Plane plane{};
  if (wanted.content == Content::PointCoordPlanes) {
    plane[component] = 1 / double{primitive_[0]->point_size};
    plane[2] = 0.5 - centre_[component] * plane[component];
    return plane;
  }
  for (u32 i = 0; i < 3; ++i) {
    double value = std::bit_cast<float>(bits_at(*primitive_[i], wanted, component));
    if (wanted.content == Content::LinearVarying) value *= primitive_[i]->position[3];
    for (u32 term = 0; term < 3; ++term) plane[term] += value * weights_[i][term];
  }
  return plane;
}

void ScreenPrimitive::write_planes(const usc::Placement& wanted,
                                   std::span<simulator::RegisterState> planes) const {
  for (u32 i = 0; i < wanted.count / usc::kPlaneSize; ++i) {
    const std::span registers = planes.subspan(size_t{i} * usc::kPlaneSize);
    if (wanted.content == Content::FlatVarying) {
      registers[2] = bits_at(*primitive_[0], wanted, wanted.component + i);
      continue;
    }
    const Plane plane = plane_of(wanted, wanted.component + i);
    for (u32 term = 0; term < 3; ++term) {
      registers[term] = std::bit_cast<u32>(static_cast<float>(plane[term]));
    }
  }
}

}  // namespace relane::runner
