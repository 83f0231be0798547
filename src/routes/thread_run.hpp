// Runs a function's integer arithmetic for one thread, as far as its number decides it.
#pragma once

#include <functional>
#include <optional>

#include "ir/liveness.hpp"

namespace relane::routes {

/// None for a value that depends on more than the thread. A Bool is 0 or 1.
using Known = std::optional<u64>;

/// The thread's number is its LocalIndex, or its ControlPointInGroup. `reached` sees each
/// instruction but those of the arms that the thread is sure to pass by.
void run_thread(const ir::Function& function, const ir::Liveness& live, u32 thread,
                const std::function<void(ir::Value, const ir::ValueMap<Known>&)>& reached);

}  // namespace relane::routes
