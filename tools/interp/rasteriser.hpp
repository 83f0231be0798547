#pragma once

#include <array>
#include <functional>

#include "interp/graphics_stage.hpp"

namespace relane::interp {

/// Top left, top right, bottom left, bottom right.
using FragmentQuad = std::array<Fragment, 4>;

/// Clips and culls a primitive, then visits each quad in which it covers a sample; under sample
/// shading, once for each such sample. Stops if `visit` fails, or when `quads_left` runs out.
Result<void> rasterise(const Primitive& primitive, isa::PrimitiveShape shape,
                       const DrawState& state, const isa::VertexState& outputs, bool per_sample,
                       u64& quads_left,
                       const std::function<Result<void>(const FragmentQuad&)>& visit);

}  // namespace relane::interp
