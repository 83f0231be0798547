#pragma once

#include "runner/device_memory.hpp"
#include "runner/run.hpp"
#include "runner/vulkan/draw_pipeline.hpp"

namespace relane::runner {

/// Recompiles a draw job's two shaders and draws with them. Throws a Failure.
RunReport draw_on_vulkan(vulkan::Device& device, Job& job, const RunOptions& options);

/// Draws with any two modules, and copies the memory and the targets back. `check` is called before
/// that, and `drawn` after it, before the timed runs change them again.
RunReport submit_draw(vulkan::Device& device, Job& job, DeviceMemory& memory,
                      const vulkan::DrawModules& modules, const vulkan::BoundResources& resources,
                      u32 timed_runs, const std::function<void()>& check,
                      const std::function<void()>& drawn = {});

Result<void> draw_on_interpreter(Job& job, u64 step_limit);

}  // namespace relane::runner
