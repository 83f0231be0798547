#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"

namespace relane::passes {

/// The guest takes derivatives wherever a whole quad is. Vulkan by itself promises them only where
/// a whole primitive is. So a sample under a branch that may part a primitive's quads gets its
/// gradients from quad operations, unless the host can do better. Where the function is left to
/// rely on the host, its header says `needs_quad_derivatives`.
ir::Function give_explicit_gradients(ir::Function function, const Host& host);

}  // namespace relane::passes
