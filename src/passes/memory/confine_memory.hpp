#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"
#include "relane/resources.hpp"

namespace relane::passes {

/// Keeps every access inside memory that the host has.
ir::Function confine_memory(ir::Function function, const Host& host, const Layout& layout);

}  // namespace relane::passes
