#pragma once

#include "interp/graphics_stage.hpp"
#include "relane/usc.hpp"
#include "simulator/task.hpp"

namespace relane::runner {

/// A primitive on the screen, and the planes that a PowerVR would make of its varyings.
class ScreenPrimitive {
 public:
  /// A vertex's distances from `first_cull` on are those that only cull.
  ScreenPrimitive(const interp::Primitive& primitive, isa::PrimitiveShape shape,
                  const interp::Viewport& view, u32 first_cull);

  /// Planes count from a pixel near the primitive, as the hardware's do from its tile, or a small
  /// one far across the screen would lose its precision.
  std::array<float, 2> for_planes(const std::array<float, 2>& on_screen) const;
  float depth_at(const std::array<float, 2>& on_screen) const;
  void write_planes(const usc::Placement& wanted, std::span<simulator::RegisterState> planes) const;

 private:
  using Plane = std::array<double, 3>;

  Plane plane_of(const usc::Placement& wanted, u32 component) const;
  u32 bits_at(const interp::ShadedVertex& vertex, const usc::Placement& wanted,
              u32 component) const;

  const interp::Primitive& primitive_;
  u32 first_cull_;
  std::array<double, 2> origin_{};
  /// Each vertex's weight, divided by its w.
  std::array<Plane, 3> weights_{};
  Plane depth_{};
  /// A point's centre.
  std::array<double, 2> centre_{};
};

}  // namespace relane::runner
