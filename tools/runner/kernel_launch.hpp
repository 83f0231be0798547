#pragma once

#include <array>
#include <optional>
#include <vector>

#include "runner/job.hpp"
#include "runner/kernel_argument.hpp"

namespace relane::runner {

/// A call of a code object's kernel, in OpenCL's terms.
struct KernelLaunch {
  container::StoredShader program;
  u32 dimensions = 1;
  /// In work-items.
  std::array<u32, 3> global_size{1, 1, 1};
  /// If none, the one that the kernel requires, or else one that divides the global size.
  std::optional<std::array<u32, 3>> local_size;
  std::array<u64, 3> global_offset{};
  std::vector<KernelArgument> arguments;
};

/// Lays out the code, the buffers, the argument block and the dispatch packet as the HSA ABI says.
/// The job has one Save for each argument with a path to save to, in order.
Result<Job> make_job(KernelLaunch launch);

}  // namespace relane::runner
