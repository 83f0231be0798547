#pragma once

#include <array>
#include <optional>

#include "ir/function.hpp"

namespace relane::resources {

/// The direction from which the guest worked out a cube's two coordinates and its face, if it did
/// that as compilers do. The host can take it as it is.
std::optional<std::array<ir::Value, 3>> direction_behind(const ir::Function& function,
                                                         const std::array<ir::Value, 3>& address);

}  // namespace relane::resources
