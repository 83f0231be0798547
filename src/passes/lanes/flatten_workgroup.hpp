// Lays a workgroup out along x, for a host whose limit on another axis it passes. The threads keep
// their order, and work their ids out from their index.
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"

namespace relane::passes {

ir::Function flatten_workgroup(ir::Function function, const Host& host);

}  // namespace relane::passes
