#include "resources/lower/cube_face.hpp"

namespace relane::resources {

using ir::Op;
using ir::Value;

CubeFace::CubeFace(ir::Builder& b, Value face_id) : b_(b) {
  constexpr float kLargestId = 65535;
  const Value rounded = b.op(Op::FMax, b.op(Op::FAdd, face_id, b.f32(0.5F)), b.f32(0));
  const Value id = b.op(Op::FloatToU, b.op(Op::FMin, rounded, b.f32(kLargestId)));
  const Value axis = b.bit_and(id, 6);
  cube_ = b.make({.op = Op::UToFloat, .type = ir::kB32, .args = {b.shr(id, 3)}});
  negative_ = b.ne(b.bit_and(id, 1), 0);
  on_x_ = b.eq(axis, 0);
  on_y_ = b.eq(axis, 2);
}

ThreeValues CubeFace::direction(Value u, Value v) const {
  return from_face(centred(u), centred(v), b_.f32(0.5F));
}

ThreeValues CubeFace::direction_step(Value du, Value dv) const {
  return from_face(du, dv, b_.f32(0));
}

ThreeValues CubeFace::face_step(Value u, Value v, const ThreeValues& change) const {
  const auto [x, y, z] = change;
  const Value down = b_.op(Op::FNeg, y);
  const Value ds = by_axis(b_.op(Op::FNeg, with_sign(z)), x, with_sign(x));
  const Value dt = by_axis(down, with_sign(z), down);
  // The quotient rule, for a face that lies half a unit from the centre.
  const Value growth = b_.op(Op::FMul, with_sign(by_axis(x, y, z)), b_.f32(2));
  return {b_.op(Op::FSub, ds, b_.op(Op::FMul, centred(u), growth)),
          b_.op(Op::FSub, dt, b_.op(Op::FMul, centred(v), growth))};
}

ThreeValues CubeFace::from_face(Value s, Value t, Value outward) const {
  const Value major = with_sign(outward);
  const Value down = b_.op(Op::FNeg, t);
  return {by_axis(major, s, with_sign(s)), by_axis(down, major, down),
          by_axis(b_.op(Op::FNeg, with_sign(s)), with_sign(t), major)};
}

Value CubeFace::centred(Value coordinate) const {
  return b_.op(Op::FSub, coordinate, b_.f32(0.5F));
}

Value CubeFace::with_sign(Value value) const {
  return b_.select(negative_, b_.op(Op::FNeg, value), value);
}

Value CubeFace::by_axis(Value on_x, Value on_y, Value on_z) const {
  return b_.select(on_y_, on_y, b_.select(on_x_, on_x, on_z));
}

}  // namespace relane::resources
