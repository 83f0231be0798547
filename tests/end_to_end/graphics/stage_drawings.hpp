// A drawing through each of the guest's stages, for tests to vary.
#pragma once

#include <string_view>

#include "end_to_end/graphics/drawing.hpp"

namespace relane::test {

/// Each patch is one point, and becomes the square of two pixels below it and to its right. The
/// hull shader doubles its value. Its factors' ring is the output buffer, and `pass_offset` moves
/// that ring's offset from s8 to s9 or v1.
Drawing on_chip_squares(std::string_view pass_offset);

/// An NGG geometry shader in two halves. Each point becomes a rectangle of two pixels by one.
Drawing fused_rectangles();

/// gfx7's three stages. `corner` picks the VGPR with the offset of the vertex that is emitted, as a
/// point. Its value is raised by the primitive's id times `id_step`.
Drawing emitting_corner(u32 corner, float id_step = 0);

/// Likewise, but each triangle is emitted whole, from its last corner to its first.
Drawing reversing_triangles();

}  // namespace relane::test
