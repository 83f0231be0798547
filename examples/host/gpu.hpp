// The emulator's own Vulkan code, at its smallest. Nothing here knows about relane.
#pragma once

#include <vulkan/vulkan.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

struct Pipeline {
  VkDescriptorSetLayout set_layout{};
  VkPipelineLayout layout{};
  VkPipeline pipeline{};
};

/// A range of Gpu::memory(), and where it is bound in set 0.
struct BoundRange {
  std::uint32_t binding = 0;
  VkDescriptorType type{};
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
};

/// A device with one host-visible buffer. It throws on any failure.
class Gpu {
 public:
  static constexpr std::uint32_t kPushConstantBytes = 128;

  explicit Gpu(std::size_t memory_bytes);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  const VkPhysicalDeviceProperties& properties() const { return properties_; }
  /// Whether shaders can be made to keep signed zeroes, infinities and NaNs.
  bool preserves_special_floats() const;
  std::span<std::byte> memory() const { return memory_; }

  Pipeline create_pipeline(std::span<const std::uint32_t> spirv,
                           std::span<const VkDescriptorSetLayoutBinding> bindings);
  /// Returns when the work is done.
  void dispatch(const Pipeline& pipeline, std::span<const BoundRange> ranges,
                std::span<const std::byte> push_constants, std::uint32_t groups);

 private:
  void create_device();
  void create_memory(std::size_t bytes);
  void create_pools();
  VkDescriptorSet write_set(const Pipeline& pipeline, std::span<const BoundRange> ranges);

  VkInstance instance_{};
  VkPhysicalDevice physical_{};
  VkPhysicalDeviceProperties properties_{};
  VkDevice device_{};
  std::uint32_t family_ = 0;
  VkQueue queue_{};
  VkBuffer buffer_{};
  VkDeviceMemory allocation_{};
  std::span<std::byte> memory_;
  VkCommandPool command_pool_{};
  VkCommandBuffer commands_{};
  VkDescriptorPool descriptor_pool_{};
  std::vector<Pipeline> pipelines_;
};
