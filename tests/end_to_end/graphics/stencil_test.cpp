// Exported stencil values. A job has no stencil buffer, so these draw to one of their own.
#include <gmock/gmock.h>

#include <array>
#include <span>
#include <string>
#include <vector>

#include "end_to_end/graphics/scene.hpp"
#include "harness/assemble.hpp"
#include "harness/device.hpp"
#include "relane/relane.hpp"
#include "runner/failure.hpp"
#include "runner/vulkan/buffer.hpp"
#include "runner/vulkan/stage.hpp"

namespace relane::test {
namespace {

namespace vulkan = runner::vulkan;

constexpr u32 kWidth = 4;
constexpr VkFormat kFormat = VK_FORMAT_D32_SFLOAT_S8_UINT;
constexpr VkRect2D kArea{{0, 0}, {kWidth, 1}};

/// Its stencil test always passes, and stores the reference.
vulkan::Handle<VkPipeline> replacing_pipeline(const Module& vertex, const Module& pixel,
                                              VkPipelineLayout layout) {
  const vulkan::PipelineStage first(device(), {VK_SHADER_STAGE_VERTEX_BIT, vertex.spirv});
  const vulkan::PipelineStage second(device(), {VK_SHADER_STAGE_FRAGMENT_BIT, pixel.spirv});
  const std::array stages{first.info(), second.info()};
  const VkPipelineRenderingCreateInfo rendering{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .depthAttachmentFormat = kFormat,
      .stencilAttachmentFormat = kFormat};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{0, 0, kWidth, 1, 0, 1};
  const VkPipelineViewportStateCreateInfo view{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &kArea};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkStencilOpState replace{
      .passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 0xff};
  const VkPipelineDepthStencilStateCreateInfo tests{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .stencilTestEnable = VK_TRUE,
      .front = replace,
      .back = replace};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .stageCount = 2,
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &view,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &tests,
                                          .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  vulkan::check(vkCreateGraphicsPipelines(device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
                "compile the pipeline");
  return {device(), pipeline, vkDestroyPipeline};
}

std::array<u8, kWidth> stencil_after(const Module& vertex, const Module& pixel) {
  const vulkan::Handle<VkImage> image{
      device(), vkCreateImage, vkDestroyImage,
      VkImageCreateInfo{
          .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          .imageType = VK_IMAGE_TYPE_2D,
          .format = kFormat,
          .extent = {kWidth, 1, 1},
          .mipLevels = 1,
          .arrayLayers = 1,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}};
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device(), image, &needs);
  const auto memory = device().allocate(needs, vulkan::Placement::Device);
  vulkan::check(vkBindImageMemory(device(), image, memory->handle, 0), "bind the image's memory");
  const VkImageSubresourceRange range{VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT, 0, 1,
                                      0, 1};
  const vulkan::Handle<VkImageView> view{
      device(), vkCreateImageView, vkDestroyImageView,
      VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                            .image = image,
                            .viewType = VK_IMAGE_VIEW_TYPE_2D,
                            .format = kFormat,
                            .subresourceRange = range}};
  device().make_layout_general(image, range);
  const vulkan::Handle<VkPipelineLayout> layout{
      device(), vkCreatePipelineLayout, vkDestroyPipelineLayout,
      VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO}};
  const auto pipeline = replacing_pipeline(vertex, pixel, layout);

  const VkRenderingAttachmentInfo attachment{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                             .imageView = view,
                                             .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = kArea,
                                  .layerCount = 1,
                                  .pDepthAttachment = &attachment,
                                  .pStencilAttachment = &attachment};
  const vulkan::Buffer staging(device(), kWidth, vulkan::Placement::Host);
  const VkBufferImageCopy copy{.imageSubresource = {VK_IMAGE_ASPECT_STENCIL_BIT, 0, 0, 1},
                               .imageExtent = {kWidth, 1, 1}};
  device().submit([&](VkCommandBuffer commands) {
    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
    vulkan::full_barrier(commands);
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_GENERAL, staging, 1, &copy);
  });
  std::array<u8, kWidth> values{};
  staging.read(0, std::as_writable_bytes(std::span(values)));
  return values;
}

Result<Module> compiled(Stage stage, const std::string& text,
                        const std::vector<RegisterValue>& registers) {
  const auto code = assemble(text + "\ns_endpgm", Arch::Gfx700, 64);
  return analyse({.stage = stage, .code = code, .registers = registers})
      .and_then([](const Analysis& analysis) {
        return emit(analysis, analysis.default_key(), {.host = device().host(analysis.vk_stage())});
      });
}

TEST(Stencil, TheTestsValueOrTheOperationsIsStored) {
  // The low byte, 0x10 + x, is for the test. The next, 0x20 + 2x, is for the operation.
  const std::string text = R"(v_and_b32 v2, 0xffff, v2
                              v_mul_u32_u24 v2, 0x201, v2
                              v_add_i32 v2, vcc, 0x2010, v2
                              exp mrtz off, v2, off, off done vm)";
  const auto vertex = compiled(Stage::Vertex, big_triangle(), {});
  ASSERT_TRUE(vertex) << describe(vertex.error());
  struct Case {
    u32 shader_control;
    u32 operations;
    std::array<u8, kWidth> stored;
  };
  for (const Case& each :
       {Case{2, 0x30, {0x10, 0x11, 0x12, 0x13}}, Case{4, 0x40, {0x20, 0x22, 0x24, 0x26}}}) {
    const auto pixel = compiled(Stage::Pixel, text,
                                {{Register::SpiPsInputEna, 0x8002},
                                 {Register::DbShaderControl, each.shader_control},
                                 {Register::DbDepthControl, 0x701},
                                 {Register::DbStencilControl, each.operations}});
    if (!device().host().features.has(Feature::StencilExport)) {
      ASSERT_FALSE(pixel);
      EXPECT_EQ(pixel.error().kind, ErrorKind::MissingFeature);
      continue;
    }
    ASSERT_TRUE(pixel) << describe(pixel.error());
    EXPECT_EQ(stencil_after(*vertex, *pixel), each.stored);
  }
}

}  // namespace
}  // namespace relane::test
