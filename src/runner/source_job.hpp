// A job may carry the SPIR-V that its machine code was compiled from. That then runs in the code's
// place, on the same memory, to give an answer and a time that owe nothing to relane's compiler.
#pragma once

#include "runner/job.hpp"
#include "runner/json_value.hpp"
#include "runner/run.hpp"

namespace relane::runner {

/// Reads a job's "source" object, after the rest of the job.
void read_source(const JsonValue& object, Job& job);

/// Throws a Failure.
RunReport run_source_on_vulkan(vulkan::Device& device, Job& job, u32 timed_runs);

}  // namespace relane::runner
