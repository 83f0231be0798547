#pragma once

#include <array>

#include "ir/builder.hpp"

namespace relane::resources {

using ThreeValues = std::array<ir::Value, 3>;

/// The guest picks a cube's face itself, and the host wants a direction. This goes between the two.
class CubeFace {
 public:
  /// `face_id` is the guest's float: 8 times the cube, plus the face.
  CubeFace(ir::Builder& b, ir::Value face_id);

  /// Which cube of an array, as a float.
  ir::Value cube() const { return cube_; }
  /// Through the point of this face whose coordinates run from 0 to 1.
  ThreeValues direction(ir::Value u, ir::Value v) const;
  /// How the direction changes for a step along the face.
  ThreeValues direction_step(ir::Value du, ir::Value dv) const;
  /// The step along the face, at (u, v), for a change of direction that may leave its plane.
  ThreeValues face_step(ir::Value u, ir::Value v, const ThreeValues& change) const;

 private:
  ThreeValues from_face(ir::Value s, ir::Value t, ir::Value outward) const;
  ir::Value centred(ir::Value coordinate) const;
  ir::Value with_sign(ir::Value value) const;
  ir::Value by_axis(ir::Value on_x, ir::Value on_y, ir::Value on_z) const;

  ir::Builder& b_;
  ir::Value cube_;
  ir::Value negative_;
  ir::Value on_x_;
  ir::Value on_y_;
};

}  // namespace relane::resources
