#pragma once

#include "ir/builder.hpp"
#include "relane/host.hpp"

namespace relane::passes {

/// Vulkan leaves a root, logarithm or the like undefined outside its domain, and drivers take it
/// at its word. This gives `inst` with IEEE 754's answers there, or nothing if the host has them.
ir::Value with_special_cases(ir::Builder& b, const ir::Inst& inst, const Host& host);

/// Whether `with_special_cases` may have work in `function`.
bool lacks_special_cases(const ir::Function& function, const Host& host);

}  // namespace relane::passes
