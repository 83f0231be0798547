#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "runner/vulkan/device.hpp"

namespace relane::runner::vulkan {

/// Any module whose entry point is "main", ours or another compiler's.
struct StageModule {
  VkShaderStageFlagBits stage = VK_SHADER_STAGE_COMPUTE_BIT;
  std::span<const u32> spirv;
  /// Other than 0, it asks for full subgroups of that size.
  u32 subgroup_size = 0;

  void add_to(PipelineKey& key) const {
    key.add(stage, subgroup_size);
    key.add_list(spirv);
  }
};

/// One stage of a pipeline that is about to be made.
class PipelineStage {
 public:
  PipelineStage(Device& device, const StageModule& module);
  PipelineStage(const PipelineStage&) = delete;
  PipelineStage& operator=(const PipelineStage&) = delete;

  /// It points into this object.
  const VkPipelineShaderStageCreateInfo& info() const { return info_; }

 private:
  Handle<VkShaderModule> module_;
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo pinned_;
  VkPipelineShaderStageCreateInfo info_;
};

/// The arguments of a dispatch, or of a draw with no indices.
struct Command {
  /// Three counts of workgroups, or those of vertices and instances.
  std::array<u32, 3> size{1, 1, 1};
  /// If not null, the device reads the arguments from here, and `size` is only what is expected.
  VkBuffer indirect = VK_NULL_HANDLE;
  u64 offset = 0;

  /// Of the three counts. It saturates.
  u64 product() const { return std::min<u64>(u64{size[0]} * size[1], ~u32{0}) * size[2]; }
};

/// Gives up on more workgroups along an axis than the device allows.
void check_workgroups(const std::array<u32, 3>& groups, std::span<const u32, 3> limits);

}  // namespace relane::runner::vulkan
