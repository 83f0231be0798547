#include "gpu.hpp"

#include <stdexcept>
#include <string>

namespace {

void check(VkResult result) {
  if (result < 0) throw std::runtime_error("Vulkan error " + std::to_string(result));
}

}  // namespace

Gpu::Gpu(std::size_t memory_bytes) {
  create_device();
  create_memory(memory_bytes);
  create_pools();
}

Gpu::~Gpu() {
  for (const Pipeline& pipeline : pipelines_) {
    vkDestroyPipeline(device_, pipeline.pipeline, nullptr);
    vkDestroyPipelineLayout(device_, pipeline.layout, nullptr);
    vkDestroyDescriptorSetLayout(device_, pipeline.set_layout, nullptr);
  }
  vkDestroyDescriptorPool(device_, descriptor_pool_, nullptr);
  vkDestroyCommandPool(device_, command_pool_, nullptr);
  vkDestroyBuffer(device_, buffer_, nullptr);
  vkFreeMemory(device_, allocation_, nullptr);
  vkDestroyDevice(device_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

bool Gpu::preserves_special_floats() const {
  VkPhysicalDeviceFloatControlsProperties controls{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &controls};
  vkGetPhysicalDeviceProperties2(physical_, &all);
  return controls.shaderSignedZeroInfNanPreserveFloat32 != VK_FALSE;
}

void Gpu::create_device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo instance{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      .pApplicationInfo = &application};
  check(vkCreateInstance(&instance, nullptr, &instance_));
  std::uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance_, &count, &physical_));
  if (count == 0) throw std::runtime_error("there is no Vulkan device");
  vkGetPhysicalDeviceProperties(physical_, &properties_);

  vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(physical_, &count, families.data());
  while (!(families.at(family_).queueFlags & VK_QUEUE_COMPUTE_BIT)) ++family_;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkPhysicalDeviceFeatures features{.robustBufferAccess = VK_TRUE};
  const VkDeviceCreateInfo device{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .pEnabledFeatures = &features};
  check(vkCreateDevice(physical_, &device, nullptr, &device_));
  vkGetDeviceQueue(device_, family_, 0, &queue_);
}

void Gpu::create_memory(std::size_t bytes) {
  const VkBufferCreateInfo buffer{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = bytes,
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
  check(vkCreateBuffer(device_, &buffer, nullptr, &buffer_));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device_, buffer_, &needs);
  VkPhysicalDeviceMemoryProperties offered;
  vkGetPhysicalDeviceMemoryProperties(physical_, &offered);

  // Vulkan promises every buffer such a type.
  constexpr VkMemoryPropertyFlags kMappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  std::uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) ||
         (offered.memoryTypes[type].propertyFlags & kMappable) != kMappable) {
    ++type;
  }
  const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .allocationSize = needs.size,
                                        .memoryTypeIndex = type};
  check(vkAllocateMemory(device_, &allocation, nullptr, &allocation_));
  check(vkBindBufferMemory(device_, buffer_, allocation_, 0));
  void* mapped = nullptr;
  check(vkMapMemory(device_, allocation_, 0, bytes, 0, &mapped));
  memory_ = {static_cast<std::byte*>(mapped), bytes};
}

void Gpu::create_pools() {
  const VkCommandPoolCreateInfo command_pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                             .queueFamilyIndex = family_};
  check(vkCreateCommandPool(device_, &command_pool, nullptr, &command_pool_));
  const VkCommandBufferAllocateInfo commands{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = command_pool_,
      .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device_, &commands, &commands_));
  const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 32},
                                        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 32}};
  const VkDescriptorPoolCreateInfo descriptor_pool{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .maxSets = 1,
      .poolSizeCount = 2,
      .pPoolSizes = sizes};
  check(vkCreateDescriptorPool(device_, &descriptor_pool, nullptr, &descriptor_pool_));
}

Pipeline Gpu::create_pipeline(std::span<const std::uint32_t> spirv,
                              std::span<const VkDescriptorSetLayoutBinding> bindings) {
  Pipeline& made = pipelines_.emplace_back();
  const VkDescriptorSetLayoutCreateInfo set_layout{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = static_cast<std::uint32_t>(bindings.size()),
      .pBindings = bindings.data()};
  check(vkCreateDescriptorSetLayout(device_, &set_layout, nullptr, &made.set_layout));
  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, kPushConstantBytes};
  const VkPipelineLayoutCreateInfo layout{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                          .setLayoutCount = 1,
                                          .pSetLayouts = &made.set_layout,
                                          .pushConstantRangeCount = 1,
                                          .pPushConstantRanges = &push};
  check(vkCreatePipelineLayout(device_, &layout, nullptr, &made.layout));

  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = spirv.size_bytes(),
                                      .pCode = spirv.data()};
  VkComputePipelineCreateInfo pipeline{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = made.layout};
  check(vkCreateShaderModule(device_, &code, nullptr, &pipeline.stage.module));
  const VkResult result =
      vkCreateComputePipelines(device_, {}, 1, &pipeline, nullptr, &made.pipeline);
  vkDestroyShaderModule(device_, pipeline.stage.module, nullptr);
  check(result);
  return made;
}

VkDescriptorSet Gpu::write_set(const Pipeline& pipeline, std::span<const BoundRange> ranges) {
  check(vkResetDescriptorPool(device_, descriptor_pool_, 0));
  const VkDescriptorSetAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = descriptor_pool_,
      .descriptorSetCount = 1,
      .pSetLayouts = &pipeline.set_layout};
  VkDescriptorSet set{};
  check(vkAllocateDescriptorSets(device_, &allocation, &set));
  for (const BoundRange& range : ranges) {
    const VkDescriptorBufferInfo buffer{buffer_, range.offset, range.size};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = range.binding,
                                     .descriptorCount = 1,
                                     .descriptorType = range.type,
                                     .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }
  return set;
}

void Gpu::dispatch(const Pipeline& pipeline, std::span<const BoundRange> ranges,
                   std::span<const std::byte> push_constants, std::uint32_t groups) {
  const VkDescriptorSet set = write_set(pipeline, ranges);
  check(vkResetCommandPool(device_, command_pool_, 0));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(vkBeginCommandBuffer(commands_, &begin));
  vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.pipeline);
  vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout, 0, 1, &set, 0,
                          nullptr);
  if (!push_constants.empty()) {
    vkCmdPushConstants(commands_, pipeline.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       static_cast<std::uint32_t>(push_constants.size()), push_constants.data());
  }
  vkCmdDispatch(commands_, groups, 1, 1);
  const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &to_host, 0, nullptr, 0, nullptr);
  check(vkEndCommandBuffer(commands_));
  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &submit, {}));
  check(vkQueueWaitIdle(queue_));
}
