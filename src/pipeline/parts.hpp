// Checks that a program's parts belong together, and says which is which.
#pragma once

#include <span>
#include <vector>

#include "routes/plan.hpp"

namespace relane {

Result<std::vector<routes::Part>> describe_parts(std::span<const Shader> shaders);

/// Of the parts before the rasteriser, of which there is at least one.
Result<routes::Parts> arrange_parts(std::span<const routes::Part> parts);

}  // namespace relane
