// Plain Vulkan, at its smallest: one queue and one command buffer. It throws on any failure.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <optional>
#include <relane/vulkan.hpp>
#include <span>
#include <string>
#include <vector>

namespace example {

void check(VkResult result);

/// In memory that the CPU can reach too.
struct Buffer {
  VkBuffer handle{};
  VkDeviceAddress address = 0;
  std::span<std::byte> bytes;

  VkDescriptorBufferInfo whole() const { return {handle, 0, VK_WHOLE_SIZE}; }
};

/// Of RGBA16, in two dimensions, and always in the general layout.
struct Image {
  static constexpr VkFormat kFormat = VK_FORMAT_R16G16B16A16_UNORM;

  VkImage handle{};
  VkExtent2D extent{};
  VkFramebuffer framebuffer{};
};

/// It keeps all that is made with it until it is destroyed.
class Gpu {
 public:
  /// The most sets that may be allocated between two submissions.
  static constexpr std::uint32_t kMaxSets = 2048;

  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  const std::string& name() const { return name_; }
  const relane::vulkan::DeviceSupport& support() const { return *support_; }
  VkDevice device() const { return device_; }
  VkRenderPass render_pass() const { return render_pass_; }

  template <typename Handle, typename Info>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle{};
    check(create(device_, &info, nullptr, &handle));
    return keep(handle, destroy);
  }

  template <typename Handle>
  Handle keep(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    cleanup_.steps.emplace_back([=, device = device_] { destroy(device, handle, nullptr); });
    return handle;
  }

  /// Cleared to zero.
  Buffer make_buffer(VkDeviceSize size);
  Image make_image(VkExtent2D extent);
  VkImageView make_view(VkImage image, VkFormat format, VkComponentMapping swizzle = {});
  /// It lasts until the next submission.
  VkDescriptorSet allocate_set(VkDescriptorSetLayout layout);

  VkCommandBuffer commands() const { return commands_; }
  /// Ends any render pass. What is recorded next sees all that was recorded before.
  void barrier();
  void upload(const Image& image, const VkDescriptorBufferInfo& texels);
  bool is_drawing_to(VkImage image) const { return target_ && target_->image.handle == image; }
  /// Begins a render pass. When that ends, the image is copied to `texels`.
  void draw_to(const Image& image, const VkDescriptorBufferInfo& texels);
  /// Runs what has been recorded, and waits for it.
  void submit();

 private:
  /// A member of its own, so that it also runs if the constructor throws.
  struct Cleanup {
    ~Cleanup() {
      for (; !steps.empty(); steps.pop_back()) steps.back()();
    }
    std::vector<std::function<void()>> steps;
  };
  struct Target {
    Image image;
    VkDescriptorBufferInfo texels;
  };

  void create_device();
  void create_render_pass();
  void create_pools();
  void begin();
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted);

  Cleanup cleanup_;
  VkPhysicalDevice physical_{};
  std::string name_;
  std::optional<relane::vulkan::DeviceSupport> support_;
  VkDevice device_{};
  std::uint32_t family_ = 0;
  VkQueue queue_{};
  VkRenderPass render_pass_{};
  VkCommandPool command_pool_{};
  VkCommandBuffer commands_{};
  VkDescriptorPool descriptor_pool_{};
  std::optional<Target> target_;
};

}  // namespace example
