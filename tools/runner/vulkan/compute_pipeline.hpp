#pragma once

#include <array>
#include <span>

#include "runner/vulkan/bindings.hpp"
#include "runner/vulkan/stage.hpp"

namespace relane::runner::vulkan {

/// Any compute module whose entry point is "main", ours or another compiler's.
class ComputePipeline {
 public:
  /// A `subgroup_size` other than 0 asks for full subgroups of that size. `resources` must outlive
  /// the pipeline.
  ComputePipeline(Device& device, std::span<const u32> spirv, const BoundResources& resources,
                  u32 subgroup_size = 0);

  /// For `Device::submit` or `Device::fastest_of`.
  Recording dispatch(std::array<u32, 3> groups) const { return run({.size = groups}); }
  Recording run(const Command& command) const;

 private:
  const Device* device_;
  const BoundResources* resources_;
  std::shared_ptr<const Pipeline> pipeline_;
};

}  // namespace relane::runner::vulkan
