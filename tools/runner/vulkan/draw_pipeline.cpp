#include "runner/vulkan/draw_pipeline.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "runner/failure.hpp"

namespace relane::runner::vulkan {
namespace {

template <typename Item>
u32 count_of(const std::vector<Item>& items) {
  return static_cast<u32>(items.size());
}

VkBlendFactor blend_factor(interp::BlendFactor factor) {
  using enum interp::BlendFactor;
  switch (factor) {
    case SourceAlpha: return VK_BLEND_FACTOR_SRC_ALPHA;
    case InverseSourceAlpha: return VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
    case TargetAlpha: return VK_BLEND_FACTOR_DST_ALPHA;
    case InverseTargetAlpha: return VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA;
    case TargetColor: return VK_BLEND_FACTOR_DST_COLOR;
    case InverseTargetColor: return VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR;
    case SaturatedSourceAlpha: return VK_BLEND_FACTOR_SRC_ALPHA_SATURATE;
    default: return static_cast<VkBlendFactor>(factor);  // The rest have Vulkan's numbers.
  }
}

VkPipelineColorBlendAttachmentState blend_state(const interp::Target& target, bool written) {
  constexpr VkBlendOp kOps[] = {VK_BLEND_OP_ADD, VK_BLEND_OP_SUBTRACT, VK_BLEND_OP_MIN,
                                VK_BLEND_OP_MAX, VK_BLEND_OP_REVERSE_SUBTRACT};
  const auto [color, alpha] = target.blend.value_or(interp::Blend{});
  return {.blendEnable = target.blend ? VK_TRUE : VK_FALSE,
          .srcColorBlendFactor = blend_factor(color.source),
          .dstColorBlendFactor = blend_factor(color.target),
          .colorBlendOp = kOps[static_cast<u32>(color.op)],
          .srcAlphaBlendFactor = blend_factor(alpha.source),
          .dstAlphaBlendFactor = blend_factor(alpha.target),
          .alphaBlendOp = kOps[static_cast<u32>(alpha.op)],
          .colorWriteMask = written ? 0xfU : 0};
}

/// The first of `most` pixels whose centre is in a viewport's span, and how many are.
std::pair<i32, u32> pixels_within(float start, float size, u32 most) {
  const auto pixel_at = [&](float edge) {
    return static_cast<i32>(std::clamp(std::ceil(edge - 0.5F), 0.0F, static_cast<float>(most)));
  };
  const i32 first = pixel_at(std::min(start, start + size));
  return {first, static_cast<u32>(pixel_at(std::max(start, start + size)) - first)};
}

/// The parts of a pipeline that follow from the draw alone. They point into one another, and
/// `key_of` lists all that varies.
struct FixedState {
  FixedState(const DrawJob& draw, const DrawModules& modules);
  FixedState(const FixedState&) = delete;
  FixedState& operator=(const FixedState&) = delete;

  std::vector<VkFormat> formats;
  std::vector<VkPipelineColorBlendAttachmentState> blends;
  std::vector<VkViewport> viewports;
  std::vector<VkRect2D> scissors;
  VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO};
  VkPipelineInputAssemblyStateCreateInfo assembly{
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO};
  VkPipelineTessellationStateCreateInfo patches{
      VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO};
  VkPipelineViewportStateCreateInfo view{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO};
  VkPipelineRasterizationStateCreateInfo raster{
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO};
  VkPipelineMultisampleStateCreateInfo multisample{
      VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO};
  VkPipelineDepthStencilStateCreateInfo depth{
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  VkPipelineColorBlendStateCreateInfo blend{
      VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO};
};

FixedState::FixedState(const DrawJob& draw, const DrawModules& modules) {
  for (const interp::Target& target : draw.targets) {
    blends.push_back(blend_state(target, test_bit(modules.written_targets, count_of(formats))));
    formats.push_back(static_cast<VkFormat>(vk_target_format(target.format)));
  }
  rendering.colorAttachmentCount = blend.attachmentCount = count_of(formats);
  rendering.pColorAttachmentFormats = formats.data();
  blend.pAttachments = blends.data();

  const float shift = modules.vertices.whole_pixel_centres ? 0.5F : 0;
  for (const auto& [x, y, width, height] : draw.viewports) {
    viewports.push_back({x + shift, y + shift, width, height, 0, 1});
    const auto [left, columns] = pixels_within(x, width, draw.width);
    const auto [top, rows] = pixels_within(y, height, draw.height);
    scissors.push_back({{left, top}, {columns, rows}});
  }
  if (modules.vertices.unclipped) {
    viewports.front() = {.width = static_cast<float>(draw.width),
                         .height = static_cast<float>(draw.height),
                         .minDepth = draw.least_depth,
                         .maxDepth = draw.most_depth};
    raster.depthClampEnable = VK_TRUE;
  }
  view.viewportCount = view.scissorCount = count_of(viewports);
  view.pViewports = viewports.data();
  view.pScissors = scissors.data();

  assembly.topology = modules.topology;
  assembly.primitiveRestartEnable = modules.restarts ? VK_TRUE : VK_FALSE;
  patches.patchControlPoints = modules.patch_size;
  raster.cullMode = static_cast<VkCullModeFlags>(draw.cull);
  if (draw.front_is_clockwise) raster.frontFace = VK_FRONT_FACE_CLOCKWISE;
  raster.lineWidth = 1;
  multisample.rasterizationSamples = static_cast<VkSampleCountFlagBits>(draw.samples);
  if (draw.depth) {
    rendering.depthAttachmentFormat = VK_FORMAT_D32_SFLOAT;
    depth.depthTestEnable = VK_TRUE;
    depth.depthWriteEnable = draw.writes_depth ? VK_TRUE : VK_FALSE;
    depth.depthCompareOp = static_cast<VkCompareOp>(draw.depth_compare);
  }
}

void check_blending(const Device& device, const DrawJob& draw) {
  if (device.offers().features.features.dualSrcBlend) return;
  for (const interp::Target& target : draw.targets) {
    const auto [color, alpha] = target.blend.value_or(interp::Blend{});
    if (std::max({color.source, color.target, alpha.source, alpha.target}) >=
        interp::BlendFactor::SecondColor) {
      give_up(ErrorKind::MissingFeature, "the device cannot blend with a second source");
    }
  }
}

void check_streams(const Device& device, const DrawModules& modules) {
  const Capabilities& offered = device.capabilities();
  const u32 most =
      offered.streams.transformFeedback ? offered.stream_limits.maxTransformFeedbackBuffers : 0;
  if (modules.stream_buffers.size() <= most) return;
  give_up(ErrorKind::MissingFeature, "the source needs {} stream buffers, and the device allows {}",
          modules.stream_buffers.size(), most);
}

PipelineKey key_of(const FixedState& fixed, const DrawModules& modules) {
  PipelineKey key;
  for (const StageModule& module : modules.stages) module.add_to(key);
  key.add_list(modules.input.bindings);
  key.add_list(modules.input.attributes);
  key.add_list(fixed.formats);
  key.add_list(fixed.blends);
  key.add_list(fixed.viewports);
  key.add_list(fixed.scissors);
  key.add(modules.topology, modules.restarts, modules.patch_size, fixed.raster.cullMode,
          fixed.raster.depthClampEnable, fixed.multisample.rasterizationSamples,
          fixed.depth.depthTestEnable, fixed.depth.depthCompareOp, fixed.depth.depthWriteEnable,
          fixed.raster.frontFace);
  return key;
}

Handle<VkPipeline> make_draw_pipeline(Device& device, const FixedState& fixed,
                                      const DrawModules& modules, VkPipelineLayout layout) {
  std::deque<PipelineStage> made;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const StageModule& module : modules.stages)
    stages.push_back(made.emplace_back(device, module).info());
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = count_of(modules.input.bindings),
      .pVertexBindingDescriptions = modules.input.bindings.data(),
      .vertexAttributeDescriptionCount = count_of(modules.input.attributes),
      .pVertexAttributeDescriptions = modules.input.attributes.data()};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .pNext = &fixed.rendering,
      .stageCount = count_of(stages),
      .pStages = stages.data(),
      .pVertexInputState = &input,
      .pInputAssemblyState = &fixed.assembly,
      .pTessellationState = modules.patch_size != 0 ? &fixed.patches : nullptr,
      .pViewportState = &fixed.view,
      .pRasterizationState = &fixed.raster,
      .pMultisampleState = &fixed.multisample,
      .pDepthStencilState = &fixed.depth,
      .pColorBlendState = &fixed.blend,
      .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "compile the pipeline");
  Handle<VkPipeline> handle(device, pipeline, vkDestroyPipeline);
  device.check_messages();
  return handle;
}

}  // namespace

VkPrimitiveTopology topology_of(isa::PrimitiveType type) {
  using enum isa::PrimitiveType;
  switch (type) {
    case Points: return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    case Lines: return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    case LineStrip: return VK_PRIMITIVE_TOPOLOGY_LINE_STRIP;
    case Triangles: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    case TriangleFan: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN;
    case TriangleStrip: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
    case Patches: return VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    case LinesAdjacency: return VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY;
    case LineStripAdjacency: return VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY;
    case TrianglesAdjacency: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
    case TriangleStripAdjacency: return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY;
    default: give_up(ErrorKind::Unsupported, "Vulkan has no topology for the job's primitives");
  }
}

DrawPipeline::DrawPipeline(Device& device, const DrawJob& draw, const DrawModules& modules,
                           const BoundResources& resources)
    : device_(&device),
      draw_(&draw),
      resources_(&resources),
      vertex_buffers_(modules.input.buffers),
      stream_buffers_(modules.stream_buffers),
      has_mesh_shader_(modules.stages.front().stage == VK_SHADER_STAGE_MESH_BIT_EXT) {
  check_blending(device, draw);
  check_streams(device, modules);
  if (modules.vertices.unclipped && !device.offers().features.features.depthClamp)
    give_up(ErrorKind::MissingFeature, "the device cannot turn depth clipping off");
  const bool adjacency = modules.topology >= VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY &&
                         modules.topology <= VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY;
  if (adjacency && !device.offers().features.features.geometryShader)
    give_up(ErrorKind::MissingFeature, "the device cannot draw primitives with adjacency");
  const FixedState fixed(draw, modules);
  pipeline_ = device.pipelines().find_or_make(key_of(fixed, modules), resources.layout(), [&] {
    return make_draw_pipeline(device, fixed, modules, resources.layout()->handle);
  });
}

#define RELANE_COMMAND(name) device_->command<PFN_##name>(#name)

Recording DrawPipeline::render(const Attachments& attachments, Recording draw) const {
  return [this, &attachments, draw = std::move(draw)](VkCommandBuffer commands) {
    attachments.begin(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_->handle);
    resources_->bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    for (u32 index = 0; index < vertex_buffers_.size(); ++index) {
      vkCmdBindVertexBuffers(commands, index, 1, &vertex_buffers_[index].buffer,
                             &vertex_buffers_[index].offset);
    }
    for (u32 index = 0; index < stream_buffers_.size(); ++index) {
      const auto& [buffer, offset, size] = stream_buffers_[index];
      RELANE_COMMAND(vkCmdBindTransformFeedbackBuffersEXT)(commands, index, 1, &buffer, &offset,
                                                           &size);
    }
    const bool streams = !stream_buffers_.empty();
    if (streams) RELANE_COMMAND(vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, nullptr, nullptr);
    draw(commands);
    if (streams) RELANE_COMMAND(vkCmdEndTransformFeedbackEXT)(commands, 0, 0, nullptr, nullptr);
    vkCmdEndRendering(commands);
  };
}

Recording DrawPipeline::draw(const Attachments& attachments, VkBuffer indices,
                             VkBuffer arguments) const {
  if (arguments != VK_NULL_HANDLE && !device_->offers().features.features.drawIndirectFirstInstance)
    give_up(ErrorKind::MissingFeature, "the device's indirect draws have no first instance");
  return render(attachments, [this, indices, arguments](VkCommandBuffer commands) {
    const bool is_indexed = indices != VK_NULL_HANDLE;
    if (is_indexed) {
      vkCmdBindIndexBuffer(commands, indices, 0,
                           draw_->index_bits == 32 ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_UINT16);
    }
    if (arguments != VK_NULL_HANDLE) {
      (is_indexed ? vkCmdDrawIndexedIndirect : vkCmdDrawIndirect)(commands, arguments, 0, 1, 0);
    } else if (is_indexed) {
      vkCmdDrawIndexed(commands, draw_->count, draw_->instances, 0,
                       static_cast<i32>(draw_->base_vertex), 0);
    } else {
      vkCmdDraw(commands, draw_->count, draw_->instances, draw_->base_vertex, 0);
    }
  });
}

Recording DrawPipeline::run(const Attachments& attachments, const Command& command) const {
  if (has_mesh_shader_) {
    const auto& limits = device_->offers().mesh_limits;
    check_workgroups(command.size, limits.maxMeshWorkGroupCount);
    if (command.product() > limits.maxMeshWorkGroupTotalCount) {
      give_up(ErrorKind::MissingFeature, "the job has {} mesh workgroups; the device allows {}",
              command.product(), limits.maxMeshWorkGroupTotalCount);
    }
  }
  return render(attachments, [this, command](VkCommandBuffer commands) {
    const auto [x, y, z] = command.size;
    if (command.indirect != VK_NULL_HANDLE) {
      const PFN_vkCmdDrawIndirect draw_indirect =
          has_mesh_shader_ ? RELANE_COMMAND(vkCmdDrawMeshTasksIndirectEXT) : vkCmdDrawIndirect;
      draw_indirect(commands, command.indirect, command.offset, 1, sizeof(VkDrawIndirectCommand));
    } else if (has_mesh_shader_) {
      RELANE_COMMAND(vkCmdDrawMeshTasksEXT)(commands, x, y, z);
    } else {
      vkCmdDraw(commands, x, y, 0, 0);
    }
  });
}

#undef RELANE_COMMAND

}  // namespace relane::runner::vulkan
