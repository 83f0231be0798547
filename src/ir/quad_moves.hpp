// Moves within a quad, and the derivatives that compilers build from them.
#pragma once

#include <array>
#include <optional>

#include "ir/builder.hpp"

namespace relane::ir {

/// `pattern` has two bits for each lane of a quad, which name the lane that it reads. Quad
/// operations are all that a pixel shader can rely on, so it is spelled in them.
Value move_in_quad(Builder& b, Value value, u32 pattern);

/// If `x - y` is a fine derivative, two floats with that as their exact sum. They take one move
/// between lanes, and no select.
std::optional<std::array<Value, 2>> terms_of_slope(Builder& b, Value x, Value y);

}  // namespace relane::ir
