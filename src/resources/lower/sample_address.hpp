#pragma once

#include <optional>

#include "resources/lower/bound_access.hpp"
#include "resources/lower/cube_face.hpp"

namespace relane::resources {

/// The guest rounds a position to 256ths of a texel.
inline constexpr float kHalfSubTexel = 1.0F / 512;

enum class Filtering : u8 { ByHost, ByHand };

/// A sample's address, read from the guest's dwords into the terms that the host uses.
class SampleAddress {
 public:
  /// `image` is the view that will be sampled.
  SampleAddress(const BoundAccess& bound, ir::Value image, Filtering filtering);

  static bool has_offsets(const BoundAccess& bound);
  /// Whether the host can apply any that there are.
  static bool has_host_offsets(const BoundAccess& bound);
  /// Whether an implicit LOD comes from the quad's coordinates, not from the host.
  static bool measures_quad(const BoundAccess& bound, Filtering filtering);

  /// The host's coordinates for a position in this address's layer or face.
  ir::Value coordinates(const ThreeValues& at, bool with_layer = true) const;
  ir::Value host_gradient(u32 direction) const;
  /// A level's size along each axis, in floats.
  ThreeValues extent(ir::Value level) const;
  /// The middle of the texel that a point filter picks. Both count texels.
  ir::Value texel_centre(ir::Value texels) const;

  u32 axes = 0;
  /// Normalised; from 0 to 1 on a cube's face too.
  ThreeValues position;
  /// As floats, or absent. They are zero and `mode` holds them where the host can apply them.
  std::optional<ThreeValues> offsets;
  ir::SampleMode mode;
  /// These are zero where the access lacks them.
  ir::Value reference;
  ir::Value least_lod;
  ir::Value lod_or_bias;
  std::array<ThreeValues, 2> gradients;

 private:
  void read_position();
  std::optional<ThreeValues> guest_direction() const;
  void read_lod();
  void read_offsets();
  void take_gradients_from_quad();
  ir::Value from_quad_lane(ir::Value value, u32 lane) const;

  const BoundAccess& bound_;
  ir::Builder& b_;
  ir::Value image_;
  Filtering filtering_;
  isa::ImageAddress parts_;
  bool unnormalized_;
  ir::Value layer_;
  std::optional<CubeFace> face_;
  std::optional<ThreeValues> direction_;
};

}  // namespace relane::resources
