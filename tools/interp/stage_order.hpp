#pragma once

#include <vector>

#include "interp/draw.hpp"
#include "isa/launch/launch.hpp"

namespace relane::interp {

/// Each part's launch. Fails unless the parts are the stages that their registers enable, in order,
/// and can take the draw's primitives.
Result<std::vector<isa::Launch>> describe_parts(const DrawCall& draw);

}  // namespace relane::interp
