#pragma once

#include "runner/job.hpp"
#include "runner/json_value.hpp"

namespace relane::runner {

/// Maps the ranges of a job file's "memory", and notes which are to be saved.
void read_memory(const JsonValue& ranges, Job& job);

}  // namespace relane::runner
