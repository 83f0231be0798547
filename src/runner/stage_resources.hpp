#pragma once

#include <vector>

#include "runner/compile.hpp"
#include "runner/device_memory.hpp"
#include "runner/vulkan/bindings.hpp"

namespace relane::runner {

/// What the stages of one pipeline need bound: an emulator's part of the contract.
class StageResources {
 public:
  StageResources(vulkan::Device& device, DeviceMemory& memory)
      : device_(&device), memory_(&memory) {}

  /// Adds a stage that was emitted for `layout`.
  void add(const CompiledShader& shader, const Layout& layout, u64 workgroups = 1);
  /// Once every stage is added. This object must outlive the result.
  vulkan::BoundResources bind() const { return {*device_, bindings_, push_constants_}; }

 private:
  vulkan::Binding make_binding(const Binding& wanted, const Resolution& resolution, u64 workgroups);
  VkDescriptorBufferInfo upload(std::span<const u32> words, u64 least_bytes);

  vulkan::Device* device_;
  DeviceMemory* memory_;
  std::vector<vulkan::Buffer> buffers_;
  std::vector<vulkan::Binding> bindings_;
  std::vector<u32> push_constants_;
};

}  // namespace relane::runner
