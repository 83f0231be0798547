#include "gpu.hpp"

#include <algorithm>
#include <stdexcept>

namespace example {
namespace {

constexpr VkImageSubresourceRange kWholeImage{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
constexpr VkPipelineStageFlags kAllStages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

VkBufferImageCopy packed_rows(const Image& image, VkDeviceSize offset) {
  return {.bufferOffset = offset,
          .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
          .imageExtent = {image.extent.width, image.extent.height, 1}};
}

void wait_for_writes(VkCommandBuffer commands) {
  const VkMemoryBarrier all{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                             VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, kAllStages, kAllStages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0,
                       nullptr, 0, nullptr);
}

}  // namespace

void check(VkResult result) {
  if (result < 0) throw std::runtime_error("Vulkan error " + std::to_string(result));
}

Gpu::Gpu() {
  create_device();
  create_render_pass();
  create_pools();
  begin();
}

void Gpu::create_device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance_info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                           .pApplicationInfo = &application};
  VkInstance instance{};
  check(vkCreateInstance(&instance_info, nullptr, &instance));
  cleanup_.steps.emplace_back([instance] { vkDestroyInstance(instance, nullptr); });
  std::uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance, &count, &physical_));
  if (count == 0) throw std::runtime_error("there is no Vulkan device");
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(physical_, &properties);
  name_ = properties.deviceName;

  vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, families.data());
  constexpr VkQueueFlags kWanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  while ((families.at(family_).queueFlags & kWanted) != kWanted) ++family_;

  // relane says what to enable.
  check(support_.emplace(physical_, application.apiVersion).status());
  const std::span<const char* const> extensions = support_->extensions();
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &support_->features(),
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
      .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateDevice(physical_, &info, nullptr, &device_));
  cleanup_.steps.emplace_back([device = device_] { vkDestroyDevice(device, nullptr); });
  vkGetDeviceQueue(device_, family_, 0, &queue_);
}

void Gpu::create_render_pass() {
  const VkAttachmentDescription attachment{.format = Image::kFormat,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                           .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
  const VkAttachmentReference color{0, VK_IMAGE_LAYOUT_GENERAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &color};
  render_pass_ = make(vkCreateRenderPass, vkDestroyRenderPass,
                      {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                       .attachmentCount = 1,
                       .pAttachments = &attachment,
                       .subpassCount = 1,
                       .pSubpasses = &subpass});
}

void Gpu::create_pools() {
  command_pool_ =
      make(vkCreateCommandPool, vkDestroyCommandPool,
           {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family_});
  const VkCommandBufferAllocateInfo commands{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = command_pool_,
      .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device_, &commands, &commands_));
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 8 * kMaxSets},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 4 * kMaxSets},
                                        {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 4 * kMaxSets},
                                        {VK_DESCRIPTOR_TYPE_SAMPLER, 4 * kMaxSets}};
  descriptor_pool_ = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                          {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                           .maxSets = kMaxSets,
                           .poolSizeCount = 4,
                           .pPoolSizes = sizes});
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) {
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(physical_, &offered);
  // Vulkan promises a device-local type for each image, and a coherent one for each buffer.
  std::uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) ||
         (offered.memoryTypes[type].propertyFlags & wanted) != wanted) {
    ++type;
  }
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  return make(vkAllocateMemory, vkFreeMemory,
              {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type});
}

Buffer Gpu::make_buffer(VkDeviceSize size) {
  VkBuffer buffer =
      make(vkCreateBuffer, vkDestroyBuffer,
           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
            .size = size,
            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                     VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                     VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer, &needs);
  VkDeviceMemory memory =
      allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  check(vkBindBufferMemory(device_, buffer, memory, 0));
  void* mapped = nullptr;
  check(vkMapMemory(device_, memory, 0, size, 0, &mapped));
  const std::span bytes(static_cast<std::byte*>(mapped), size);
  std::ranges::fill(bytes, std::byte{});
  const VkBufferDeviceAddressInfo address{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                          .buffer = buffer};
  return {buffer, vkGetBufferDeviceAddress(device_, &address), bytes};
}

Image Gpu::make_image(VkExtent2D extent) {
  VkImage image =
      make(vkCreateImage, vkDestroyImage,
           {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
            .imageType = VK_IMAGE_TYPE_2D,
            .format = Image::kFormat,
            .extent = {extent.width, extent.height, 1},
            .mipLevels = 1,
            .arrayLayers = 1,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                     VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device_, image, &needs);
  check(vkBindImageMemory(device_, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
  VkImageView view = make_view(image, Image::kFormat);
  return {image, extent,
          make(vkCreateFramebuffer, vkDestroyFramebuffer,
               {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                .renderPass = render_pass_,
                .attachmentCount = 1,
                .pAttachments = &view,
                .width = extent.width,
                .height = extent.height,
                .layers = 1})};
}

VkImageView Gpu::make_view(VkImage image, VkFormat format, VkComponentMapping swizzle) {
  return make(vkCreateImageView, vkDestroyImageView,
              {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
               .image = image,
               .viewType = VK_IMAGE_VIEW_TYPE_2D,
               .format = format,
               .components = swizzle,
               .subresourceRange = kWholeImage});
}

VkDescriptorSet Gpu::allocate_set(VkDescriptorSetLayout layout) {
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = descriptor_pool_,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &layout};
  VkDescriptorSet set{};
  check(vkAllocateDescriptorSets(device_, &info, &set));
  return set;
}

void Gpu::barrier() {
  if (target_) {
    vkCmdEndRenderPass(commands_);
    wait_for_writes(commands_);
    const VkBufferImageCopy rows = packed_rows(target_->image, target_->texels.offset);
    vkCmdCopyImageToBuffer(commands_, target_->image.handle, VK_IMAGE_LAYOUT_GENERAL,
                           target_->texels.buffer, 1, &rows);
    target_.reset();
  }
  wait_for_writes(commands_);
}

void Gpu::upload(const Image& image, const VkDescriptorBufferInfo& texels) {
  barrier();
  const VkImageMemoryBarrier discard{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .image = image.handle,
                                     .subresourceRange = kWholeImage};
  vkCmdPipelineBarrier(commands_, kAllStages, kAllStages, 0, 0, nullptr, 0, nullptr, 1, &discard);
  const VkBufferImageCopy rows = packed_rows(image, texels.offset);
  vkCmdCopyBufferToImage(commands_, texels.buffer, image.handle, VK_IMAGE_LAYOUT_GENERAL, 1, &rows);
  barrier();
}

void Gpu::draw_to(const Image& image, const VkDescriptorBufferInfo& texels) {
  barrier();
  const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = render_pass_,
                                   .framebuffer = image.framebuffer,
                                   .renderArea = {{}, image.extent}};
  vkCmdBeginRenderPass(commands_, &info, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdSetScissor(commands_, 0, 1, &info.renderArea);
  target_ = {image, texels};
}

void Gpu::begin() {
  check(vkResetDescriptorPool(device_, descriptor_pool_, 0));
  check(vkResetCommandPool(device_, command_pool_, 0));
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &info));
}

void Gpu::submit() {
  barrier();
  check(vkEndCommandBuffer(commands_));
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &info, {}));
  check(vkQueueWaitIdle(queue_));
  begin();
}

}  // namespace example
