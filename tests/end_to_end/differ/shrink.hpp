#pragma once

#include <functional>

#include "end_to_end/differ/random_program.hpp"

namespace relane::test {

/// Drops statements, whole or all but their bodies, for as long as the program still fails.
RandomProgram shrink(RandomProgram program, const std::function<bool(const RandomProgram&)>& fails);

}  // namespace relane::test
