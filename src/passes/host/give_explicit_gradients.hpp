// The guest takes derivatives wherever a whole quad is. Vulkan by itself promises them only where a
// whole primitive is. So a sample under a branch that only some quads may take gets its gradients
// from quad operations, unless the host promises more.
//
// Requires: a specialised fragment shader, in the lane or host form.
// Guarantees: no implicit derivative is left in divergent control flow, or else the header says
// `needs_quad_derivatives`.
//
//     if c { ImageQuadSample u }      becomes      if c { ImageSample u (u1 - u0) (u2 - u0) }
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"

namespace relane::passes {

ir::Function give_explicit_gradients(ir::Function function, const Host& host);

}  // namespace relane::passes
