// A VkPipeline for each of relane's pipelines, and for each state that is the host's own part.
#pragma once

#include <map>
#include <relane/recompiler.hpp>

#include "gpu.hpp"

namespace example {

struct HostPipeline {
  /// A pixel shader has the second set, and any other shader the first.
  std::array<VkDescriptorSetLayout, 2> set_layouts{};
  VkPipelineLayout layout{};
  VkPipeline handle{};
};

class PipelineCache {
 public:
  explicit PipelineCache(Gpu& gpu) : gpu_(gpu) {}

  const HostPipeline& find(const relane::Pipeline& pipeline, bool blends);
  std::size_t size() const { return pipelines_.size(); }

 private:
  HostPipeline make_layouts(const relane::Pipeline& pipeline);
  VkPipeline make_pipeline(const relane::Pipeline& pipeline, VkPipelineLayout layout, bool blends);

  Gpu& gpu_;
  std::map<std::pair<std::uint64_t, bool>, HostPipeline> pipelines_;
};

}  // namespace example
