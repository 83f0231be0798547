// The fixed functions between a vertex's exports and the rasteriser.
#pragma once

#include "interp/graphics_stage.hpp"

namespace relane::interp {

bool is_killed(const Primitive& primitive, const isa::VertexState& outputs);

/// The vertex with its point size and its distances from the user planes, and with the position
/// that Vulkan's clip space and `view` take to the same place.
ShadedVertex place_vertex(ShadedVertex vertex, const GraphicsStage& stage, const Viewport& view);

}  // namespace relane::interp
