// A job may carry the SPIR-V that its machine code was compiled from. That then runs in the code's
// place, on the same memory, to give an answer and a time that are independent of relane.
#pragma once

#include "runner/job.hpp"
#include "runner/json_value.hpp"
#include "runner/run.hpp"
#include "runner/vulkan/draw_pipeline.hpp"
#include "runner/vulkan/image.hpp"

namespace relane::runner {

/// Everything here is in Vulkan's terms, so that no guest descriptor is decoded on the way.
struct SourceJob {
  struct Texture {
    vulkan::ImageShape shape;
    ImageView view;
    u32 texel_bytes = 0;
  };
  struct Resource {
    vulkan::Binding binding;
    BufferRange range;
    std::optional<Texture> texture;
    std::optional<SamplerState> sampler;
  };

  /// In the order in which they run.
  std::vector<std::vector<u32>> modules;
  /// Each module's.
  std::vector<VkShaderStageFlagBits> stages;
  u32 patch_size = 0;
  std::vector<u32> push_constants;
  /// Neighbours with one binding are the elements of an array.
  std::vector<Resource> resources;
  vulkan::VertexInput input;
  std::vector<BufferRange> vertex_buffers;
  /// For transform feedback, by binding.
  std::vector<BufferRange> stream_buffers;
};

/// Reads a job's "source" object, after the rest of the job.
void read_source(const JsonValue& object, Job& job);

/// Throws a Failure.
RunReport run_source_on_vulkan(vulkan::Device& device, Job& job, u32 timed_runs);

}  // namespace relane::runner
