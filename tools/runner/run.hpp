#pragma once

#include <vector>

#include "interp/machine.hpp"
#include "runner/compile.hpp"
#include "runner/job.hpp"

namespace relane::runner {

namespace vulkan {
class Device;
}

struct RunOptions {
  CompileOptions compile;
  /// Through the page table, a wild pointer cannot bring the process down.
  Addressing addressing = Addressing::PageTable;
  /// After the run that gives the result, run this many more and time them.
  u32 timed_runs = 0;
  /// The rings are at least this large.
  u64 ring_bytes = 0;
};

/// A source job has no shaders here.
struct RunReport : CompiledProgram {
  /// What the driver took to compile the pipelines.
  double pipeline_seconds = 0;
  /// The fastest of the timed runs.
  double run_seconds = 0;
  /// The faults that are no failure: unmapped pages, and writes past an unchecked buffer.
  std::vector<Fault> notes;
  u64 ring_bytes = 0;
  /// For each stream that is written to buffers.
  std::array<std::optional<StreamCounts>, 4> streams;
};

/// Recompiles the job's shaders and runs them, leaving the result in `job.memory`.
Result<RunReport> run_on_vulkan(vulkan::Device& device, Job& job, const RunOptions& options = {});

constexpr u64 kDefaultStepLimit = u64{1} << 28;

/// The same on the reference interpreter, which stops after `step_limit` instructions. Only a
/// dispatch is observed.
Result<void> run_on_interpreter(Job& job, u64 step_limit = kDefaultStepLimit,
                                const interp::Freedom* freedom = nullptr,
                                const interp::Observer& observer = {});

}  // namespace relane::runner
