#pragma once

#include <functional>

#include "ir/liveness.hpp"

namespace relane::passes {

/// Puts `barrier` before each instruction that `wanted` marks, unless it is one. An if or a loop
/// that `diverges` and holds a barrier is flattened: all lanes go through all of it, and those
/// that would not have been there do nothing.
ir::Function place_barriers(const ir::Function& function, ir::Liveness live,
                            const ir::ValueMap<u8>& wanted, const ir::Inst& barrier,
                            const std::function<bool(ir::Value region)>& diverges = {});

}  // namespace relane::passes
