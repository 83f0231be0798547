#pragma once

#include <utility>
#include <vector>

#include "runner/compile.hpp"
#include "runner/device_memory.hpp"
#include "runner/failure.hpp"
#include "runner/vulkan/bindings.hpp"

namespace relane::runner {

/// A shader picked a descriptor that was not bound: one that `resolve` did not list, or that the
/// heap lacked.
struct DescriptorsMissing : Failure {
  DescriptorsMissing(Error error, std::vector<MissingDescriptor> wanted)
      : Failure(std::move(error)), missing(std::move(wanted)) {}

  std::vector<MissingDescriptor> missing;
};

/// Tessellation made more than the rings have room for.
struct RingsTooSmall : Failure {
  RingsTooSmall(Error error, u64 wanted) : Failure(std::move(error)), bytes(wanted) {}

  u64 bytes;
};

/// What the stages of one pipeline need bound: an emulator's part of the contract.
class StageResources {
 public:
  /// `rings` may be null if no stage has that binding.
  StageResources(vulkan::Device& device, DeviceMemory& memory, VkBuffer rings = VK_NULL_HANDLE)
      : device_(&device), memory_(&memory), rings_(rings) {}

  void add(const CompiledShader& shader, u64 workgroups);
  /// Once every stage is added. This object must outlive the result.
  vulkan::BoundResources bind() const { return {*device_, bindings_, push_constants_}; }
  /// After the run. Gives up if a shader recorded a fault, other than an unmapped page, which a job
  /// defines as zeroes; returns those.
  std::vector<Fault> check_faults() const;

 private:
  vulkan::Binding make_binding(const Binding& wanted, const CompiledShader& shader, u64 workgroups);
  std::vector<MissingDescriptor> missing_descriptors() const;
  VkDescriptorBufferInfo upload(std::span<const u32> words, u64 least_bytes);

  vulkan::Device* device_;
  DeviceMemory* memory_;
  VkBuffer rings_;
  std::vector<vulkan::Buffer> buffers_;
  /// For each stage that can fault: its analysis, and its fault buffer's place in `buffers_`.
  std::vector<std::pair<Analysis, size_t>> fault_buffers_;
  /// Likewise for the buffers of missing descriptors.
  std::vector<size_t> miss_buffers_;
  std::vector<vulkan::Binding> bindings_;
  std::vector<u32> push_constants_;
};

}  // namespace relane::runner
