#pragma once

#include <string>

#include "runner/run.hpp"

namespace relane::runner {

/// Runs the dispatch `job` on Vulkan and `reference` on the interpreter, with each instruction's
/// result logged, and describes the first that differs illegally, in the interpreter's order. If
/// none does, it names the instruction that last changed the dword at `differing_address`.
Result<std::string> find_first_difference(vulkan::Device& device, const Job& job, Job reference,
                                          const CompileOptions& options, u64 differing_address,
                                          u64 step_limit = kDefaultStepLimit);

}  // namespace relane::runner
