// Splits a shader between the CPU and the GPU: what `resolve` works out for each draw, and what the
// shader still does itself.
//
// Requires: accesses that still go through the guest's descriptors. The function is not changed.
// Guarantees: the recipe computes every T# and S#, whole or as a table to choose from, or else
// tracing fails. It computes each V# that is known; an access through any other uses pointers.
//
// A value is "known" if it follows from user data and the code's address alone (known_values.hpp).
// A backward slice from the descriptors and from the shader's other uses marks each known value as
// needed by `resolve`, by the shader or by both. The former become the recipe's operations. Known
// loads that the shader needs reach it as constants.
#pragma once

#include "ir/function.hpp"
#include "relane/error.hpp"
#include "relane/shader.hpp"
#include "resources/recipe.hpp"

namespace relane::resources {

/// Besides V#s, every known operand of a
/// DescriptorWords gets temps, which is how other kinds of descriptor join the recipe.
Result<Recipe> trace(const ir::Function& function, Arch arch);

}  // namespace relane::resources
