#pragma once

#include "ir/function.hpp"
#include "relane/error.hpp"
#include "relane/shader.hpp"
#include "resources/recipe.hpp"

namespace relane::resources {

/// Slices descriptors and constants back to user data. Besides V#s, every known operand of a
/// DescriptorWords gets temps, which is how other kinds of descriptor join the recipe.
Result<Recipe> trace(const ir::Function& function, Arch arch);

}  // namespace relane::resources
