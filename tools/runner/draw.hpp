#pragma once

#include "runner/device_memory.hpp"
#include "runner/run.hpp"
#include "runner/vulkan/draw_pipeline.hpp"

namespace relane::runner {

/// Recompiles a draw job's shaders and runs the passes that they give. Throws a Failure.
RunReport draw_on_vulkan(vulkan::Device& device, Job& job, const RunOptions& options);

/// What surrounds a draw's pipeline. Each may be left out.
struct DrawSteps {
  /// Passes that have run already, and that each timed run repeats.
  std::span<const vulkan::Recording> earlier;
  /// In place of the job's own draw.
  std::optional<vulkan::Command> command;
  /// Called before the results are copied back.
  std::function<void()> check;
  /// Called after that, before the timed runs change them again.
  std::function<void()> drawn;
  u32 timed_runs = 0;
  /// The device reads the arguments of the job's own draw.
  bool is_indirect = false;
};

/// Draws with any modules, copies the memory and the targets back, and adds the times to `report`.
void submit_draw(vulkan::Device& device, Job& job, DeviceMemory& memory,
                 const vulkan::DrawModules& modules, const vulkan::BoundResources& resources,
                 const DrawSteps& steps, RunReport& report);

Result<void> draw_on_interpreter(Job& job, u64 step_limit, const interp::Freedom* freedom);

}  // namespace relane::runner
