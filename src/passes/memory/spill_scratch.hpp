// Moves scratch memory to a buffer, if the host has no room for it in an invocation.
//
// Requires: the lane or host form, with every scratch access confined.
// Guarantees: a compute function has at most `Host::private_memory_bytes` of scratch. No two
// invocations of a dispatch share a byte of the buffer.
//
//     Load scratch [x]      becomes      Load buffer [(group * threads + LocalIndex) * bytes + x]
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"

namespace relane::passes {

ir::Function spill_scratch(ir::Function function, const Host& host);

}  // namespace relane::passes
