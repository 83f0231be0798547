#pragma once

#include "spirv/memory_variables.hpp"

namespace relane::spirv {

/// Loads, stores and atomics that are legal for passes::VulkanMemory, and confined.
void emit_memory(Emitter& e, MemoryVariables& variables, ir::Value value);

}  // namespace relane::spirv
