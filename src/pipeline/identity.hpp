#pragma once

#include "pipeline/analysis.hpp"

namespace relane {

/// What every key of a shader carries, so that `emit` can tell another's. It depends on the code
/// and its launch alone, and so is the same in every run.
u64 identify_shader(const Analysis::Contents& shader, u32 entry);

}  // namespace relane
