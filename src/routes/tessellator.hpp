// The fixed-function tessellator, as IR: for primitives that have to be known in a workgroup.
//
// It cuts a patch as Direct3D 11's reference does, which AMD's hardware follows. Any one primitive
// is found by itself, with arithmetic and selects alone, so lanes may each ask for their own.
#pragma once

#include <array>
#include <span>

#include "ir/builder.hpp"
#include "isa/launch/primitives.hpp"

namespace relane::routes {

/// U and V, as floats.
using DomainPoint = std::array<ir::Value, 2>;

/// `factors` are the patch's floats, as they lie in their ring. A culled patch has none.
ir::Value count_tessellated(ir::Builder& b, const isa::TessellationState& state,
                            std::span<const ir::Value> factors);

/// One corner, counted from 0, of the patch's primitive `index`, which is below that count.
DomainPoint tessellated_corner(ir::Builder& b, const isa::TessellationState& state,
                               std::span<const ir::Value> factors, ir::Value index,
                               ir::Value corner);

/// No patch has more primitives.
u32 most_tessellated(const isa::TessellationState& state);

}  // namespace relane::routes
