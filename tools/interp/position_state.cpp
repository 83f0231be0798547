#include "interp/position_state.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace relane::interp {
namespace {

using namespace isa::fields;

float float_in(const isa::GivenRegisters& registers, Register first, u32 further) {
  return std::bit_cast<float>(isa::draw_default(registers, isa::register_after(first, further)));
}

float diameter_in(const isa::GivenRegisters& registers, const isa::Field& eighths) {
  return static_cast<float>(eighths.in(isa::draw_default(registers, eighths.address))) / 8;
}

std::array<float, 4> through_window(const std::array<float, 4>& exported,
                                    const isa::WindowTransform& transform,
                                    const isa::GivenRegisters& registers, const Viewport& view) {
  const double w = transform.has_reciprocal_w ? 1.0 / exported[3] : exported[3];
  std::array<double, 3> window{};
  for (u32 axis = 0; axis < 3; ++axis) {
    window[axis] = exported[axis] / (transform.divides[axis] ? w : 1);
    if (transform.scales[axis])
      window[axis] *= float_in(registers, Register::PaClVportXscale, 2 * axis);
    if (transform.offsets[axis])
      window[axis] += float_in(registers, Register::PaClVportXoffset, 2 * axis);
  }
  const double weight = std::isnormal(w) ? std::abs(w) : 1;
  return {static_cast<float>((2 * (window[0] - view.x) / view.width - 1) * weight),
          static_cast<float>((2 * (window[1] - view.y) / view.height - 1) * weight),
          static_cast<float>(window[2] * weight), static_cast<float>(weight)};
}

}  // namespace

bool is_killed(const Primitive& primitive, const isa::VertexState& outputs) {
  const auto flagged = std::ranges::count_if(primitive, &ShadedVertex::kill_flag);
  return outputs.kill == isa::VertexKill::IfAnyFlagged ? flagged != 0 : flagged == 3;
}

ShadedVertex place_vertex(ShadedVertex vertex, const GraphicsStage& stage, const Viewport& view) {
  const isa::VertexState& outputs = stage.launch().graphics.vertex;
  const isa::GivenRegisters registers(stage.shader());
  std::array<float, 4>& position = vertex.position;
  if (outputs.fixed_point_size) vertex.point_size = diameter_in(registers, PA_SU_POINT_SIZE::WIDTH);
  if (outputs.point_size) {
    vertex.point_size = std::fmin(
        std::fmax(vertex.point_size, diameter_in(registers, PA_SU_POINT_MINMAX::MIN_SIZE)),
        diameter_in(registers, PA_SU_POINT_MINMAX::MAX_SIZE));
  }
  for (u32 plane = 0; plane < isa::kUserPlaneCount; ++plane) {
    if (!test_bit(u32{outputs.clip_planes} | outputs.cull_planes, plane)) continue;
    for (u32 axis = 0; axis < 4; ++axis) {
      vertex.distances[kFirstUserPlane + plane] +=
          position[axis] * float_in(registers, Register::PaClUcp0X, 4 * plane + axis);
    }
  }
  if (outputs.unclipped) position = through_window(position, *outputs.unclipped, registers, view);
  if (outputs.depth_from_minus_w) position[2] = (position[2] + position[3]) / 2;
  if (outputs.whole_pixel_centres) {
    position[0] += position[3] / view.width;
    position[1] += position[3] / view.height;
  }
  return vertex;
}

}  // namespace relane::interp
