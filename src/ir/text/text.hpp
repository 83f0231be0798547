// The IR as text, which docs/ir.md describes. Parsing what was printed gives the same function.
#pragma once

#include <string>
#include <string_view>

#include "ir/function.hpp"
#include "relane/error.hpp"

namespace relane::ir {

inline constexpr std::array<std::string_view, 4> kScalarNames{"void", "bool", "b32", "b64"};

/// The live instructions, numbered afresh, with constants written where they are used.
std::string print(const Function& function);

/// Folds nothing, and gives only a function that `verify` accepts.
Result<Function> parse(std::string_view text);

}  // namespace relane::ir
