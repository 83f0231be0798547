#include "pipeline_cache.hpp"

#include <deque>
#include <stdexcept>

namespace example {
namespace {

VkPipeline make_graphics_pipeline(const Gpu& gpu, const relane::Pass& pass,
                                  std::span<const VkPipelineShaderStageCreateInfo> stages,
                                  VkPipelineLayout layout, bool blends) {
  // The guest's shaders fetch their own vertices.
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = static_cast<VkPrimitiveTopology>(pass.vk_topology.value())};
  const VkPipelineTessellationStateCreateInfo patches{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .patchControlPoints = pass.patch_size};
  const VkPipelineViewportStateCreateInfo view{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState over{
      .blendEnable = blends,
      .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
      .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
      .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
      .colorWriteMask = 0xf};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &over};
  const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = 2,
      .pDynamicStates = changing};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = static_cast<std::uint32_t>(stages.size()),
      .pStages = stages.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &assembly,
      .pTessellationState = pass.patch_size != 0 ? &patches : nullptr,
      .pViewportState = &view,
      .pRasterizationState = &raster,
      .pMultisampleState = &multisample,
      .pColorBlendState = &blend,
      .pDynamicState = &dynamic,
      .layout = layout,
      .renderPass = gpu.render_pass()};
  VkPipeline pipeline{};
  check(vkCreateGraphicsPipelines(gpu.device(), {}, 1, &info, nullptr, &pipeline));
  return pipeline;
}

VkPipeline make_compute_pipeline(const Gpu& gpu, const VkPipelineShaderStageCreateInfo& stage,
                                 VkPipelineLayout layout) {
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage, .layout = layout};
  VkPipeline pipeline{};
  check(vkCreateComputePipelines(gpu.device(), {}, 1, &info, nullptr, &pipeline));
  return pipeline;
}

}  // namespace

HostPipeline PipelineCache::make_layouts(const relane::Pipeline& pipeline) {
  HostPipeline made;
  for (std::uint32_t set = 0; set < made.set_layouts.size(); ++set) {
    const auto bindings = relane::vulkan::set_layout(pipeline, 0, set);
    made.set_layouts[set] = gpu_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                       .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                       .pBindings = bindings.data()});
  }
  const auto ranges = relane::vulkan::push_constant_ranges(pipeline, 0);
  made.layout = gpu_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                          {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                           .setLayoutCount = static_cast<std::uint32_t>(made.set_layouts.size()),
                           .pSetLayouts = made.set_layouts.data(),
                           .pushConstantRangeCount = static_cast<std::uint32_t>(ranges.size()),
                           .pPushConstantRanges = ranges.data()});
  return made;
}

VkPipeline PipelineCache::make_pipeline(const relane::Pipeline& pipeline, VkPipelineLayout layout,
                                        bool blends) {
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  std::deque<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo> pinned_sizes;
  for (const relane::PipelineStage& stage : pipeline.stages) {
    VkPipelineShaderStageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = static_cast<VkShaderStageFlagBits>(stage.vk_stage),
        .module = gpu_.make(vkCreateShaderModule, vkDestroyShaderModule,
                            {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                             .codeSize = std::span(stage.module.spirv).size_bytes(),
                             .pCode = stage.module.spirv.data()}),
        .pName = "main"};
    if (stage.module.subgroup_size != 0) {
      pinned_sizes.push_back(
          {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
           .requiredSubgroupSize = stage.module.subgroup_size});
      if (gpu_.support().can_pin_subgroups(info.stage)) info.pNext = &pinned_sizes.back();
      info.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
    stages.push_back(info);
  }
  const relane::Pass& pass = pipeline.program.passes.front();
  return gpu_.keep(pass.kind == relane::PassKind::GuestDispatch
                       ? make_compute_pipeline(gpu_, stages.front(), layout)
                       : make_graphics_pipeline(gpu_, pass, stages, layout, blends),
                   vkDestroyPipeline);
}

const HostPipeline& PipelineCache::find(const relane::Pipeline& pipeline, bool blends) {
  const std::pair key{pipeline.hash, blends};
  if (const auto known = pipelines_.find(key); known != pipelines_.end()) return known->second;
  if (pipeline.program.route != relane::Route::Fast || pipeline.program.passes.size() != 1)
    throw std::runtime_error("this emulator runs only draws that need no passes of their own");
  HostPipeline made = make_layouts(pipeline);
  made.handle = make_pipeline(pipeline, made.layout, blends);
  return pipelines_[key] = made;
}

}  // namespace example
