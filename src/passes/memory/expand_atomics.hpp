#pragma once

#include "ir/function.hpp"

namespace relane::passes {

/// Leaves only the atomics that Vulkan has, and none on scratch memory.
ir::Function expand_atomics(ir::Function function);

}  // namespace relane::passes
