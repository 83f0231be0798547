#include "radv_host/commands.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

#include "interp/framebuffer.hpp"
#include "isa/descriptors/linear_image.hpp"
#include "radv_host/images.hpp"
#include "radv_host/launch.hpp"
#include "radv_host/memory.hpp"

namespace relane::radv {
namespace {

using Command = std::function<void(BoundState&)>;

std::map<VkCommandBuffer, std::vector<Command>> recordings;

void record(VkCommandBuffer commands, Command command) {
  recordings[commands].push_back(std::move(command));
}

VkResult begin_recording(VkCommandBuffer commands, const VkCommandBufferBeginInfo*) {
  recordings[commands].clear();
  return VK_SUCCESS;
}

/// For the calls that have nothing to do, since commands run in order and at once.
template <typename... Args>
VkResult succeed(Args...) {
  return VK_SUCCESS;
}

VkResult submit(VkQueue, u32 count, const VkSubmitInfo* infos, VkFence) {
  if (code_folder() != nullptr) return VK_SUCCESS;
  try {
    for (const VkSubmitInfo& info : std::span(infos, count)) {
      for (VkCommandBuffer commands : std::span(info.pCommandBuffers, info.commandBufferCount)) {
        BoundState bound;
        for (const Command& command : recordings.at(commands)) command(bound);
      }
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "radv_host: {}\n", error.what());
    return VK_ERROR_DEVICE_LOST;
  }
  return VK_SUCCESS;
}

void copy_buffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, u32 count,
                 const VkBufferCopy* regions) {
  for (const VkBufferCopy& region : std::span(regions, count)) {
    record(commands, [=](BoundState&) {
      std::ranges::copy(device_bytes(address_of(from) + region.srcOffset, region.size),
                        device_bytes(address_of(to) + region.dstOffset, region.size).begin());
    });
  }
}

void fill_buffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                 u32 word) {
  record(commands, [=](BoundState&) {
    const auto bytes =
        device_bytes(address_of(buffer) + offset, std::min(size, size_of(buffer) - offset));
    for (size_t at = 0; at + sizeof word <= bytes.size(); at += sizeof word) {
      std::memcpy(&bytes[at], &word, sizeof word);
    }
  });
}

void copy_to_image(VkCommandBuffer commands, VkBuffer from, VkImage to, VkImageLayout, u32 count,
                   const VkBufferImageCopy* regions) {
  for (const VkBufferImageCopy& region : std::span(regions, count)) {
    record(commands, [=](BoundState&) {
      const auto texels = texels_of(to, region);
      std::ranges::copy(device_bytes(address_of(from) + region.bufferOffset, texels.size()),
                        texels.begin());
    });
  }
}

void copy_from_image(VkCommandBuffer commands, VkImage from, VkImageLayout, VkBuffer to, u32 count,
                     const VkBufferImageCopy* regions) {
  for (const VkBufferImageCopy& region : std::span(regions, count)) {
    record(commands, [=](BoundState&) {
      const auto texels = texels_of(from, region);
      std::ranges::copy(texels,
                        device_bytes(address_of(to) + region.bufferOffset, texels.size()).begin());
    });
  }
}

void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint, VkPipeline pipeline) {
  record(commands, [=](BoundState& bound) { bound.pipeline = &pipeline_of(pipeline); });
}

void bind_sets(VkCommandBuffer commands, VkPipelineBindPoint, VkPipelineLayout, u32 first,
               u32 count, const VkDescriptorSet* sets, u32 dynamic_offsets, const u32*) {
  if (dynamic_offsets != 0) record_unknown_command(commands);
  for (u32 i = 0; i < count; ++i) {
    record(commands, [=, set = sets[i]](BoundState& bound) { bound.sets[first + i] = set; });
  }
}

void push_constants(VkCommandBuffer commands, VkPipelineLayout, VkShaderStageFlags, u32 offset,
                    u32 size, const void* values) {
  std::vector<u32> words(size / sizeof(u32));
  std::memcpy(words.data(), values, size);
  record(commands, [=](BoundState& bound) {
    std::ranges::copy(words, &bound.push_constants.at(offset / sizeof(u32)));
  });
}

void bind_vertex_buffers(VkCommandBuffer commands, u32 first, u32 count, const VkBuffer* buffers,
                         const VkDeviceSize* offsets) {
  for (u32 i = 0; i < count; ++i) {
    const VkDescriptorBufferInfo rest{buffers[i], offsets[i], size_of(buffers[i]) - offsets[i]};
    record(commands, [=](BoundState& bound) { bound.vertex_buffers[first + i] = rest; });
  }
}

void bind_indices(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                  VkIndexType type) {
  record(commands, [=](BoundState& bound) {
    bound.index_address = address_of(buffer) + offset;
    bound.index_bits = type == VK_INDEX_TYPE_UINT16 ? 16 : 32;
  });
}

/// The interpreter keeps samples to itself, and draws straight to the image that they resolve to.
interp::Target attach(const VkRenderingAttachmentInfo& info) {
  const bool resolves = info.resolveMode != VK_RESOLVE_MODE_NONE;
  const isa::ImageDescriptor& view = view_of(resolves ? info.resolveImageView : info.imageView);
  if (view.samples != 1 || view.base_level != 0 || view.base_layer != 0) {
    lose_device("an attachment must be resolved, and start at the first level and layer");
  }
  if (info.loadOp == VK_ATTACHMENT_LOAD_OP_CLEAR) {
    const auto pixels = device_bytes(view.address, isa::linear_level(view, 0).bytes);
    const u32 size = isa::texel_block(view.format.data).bytes;
    for (size_t at = 0; at < pixels.size(); at += size) {
      interp::encode_pixel(view.format, std::bit_cast<interp::Quad32>(info.clearValue),
                           pixels.subspan(at));
    }
  }
  return {.address = view.address, .format = view.format};
}

void begin_rendering(VkCommandBuffer commands, const VkRenderingInfo* info) {
  const std::vector colors(info->pColorAttachments,
                           info->pColorAttachments + info->colorAttachmentCount);
  std::optional<VkRenderingAttachmentInfo> depth;
  if (info->pDepthAttachment != nullptr) depth = *info->pDepthAttachment;
  record(commands,
         [=, extent = info->renderArea.extent, layers = info->layerCount](BoundState& bound) {
           bound.extent = extent;
           bound.layers = layers;
           for (const VkRenderingAttachmentInfo& color : colors) {
             bound.targets.push_back(attach(color));
           }
           if (depth) bound.depth = attach(*depth);
         });
}

void end_rendering(VkCommandBuffer commands) {
  record(commands, [](BoundState& bound) {
    bound.targets.clear();
    bound.depth.reset();
  });
}

void record_dispatch(VkCommandBuffer commands, u32 x, u32 y, u32 z) {
  record(commands, [=](BoundState& bound) { dispatch(bound, {x, y, z}); });
}

void record_draw(VkCommandBuffer commands, u32 count, u32 instances, u32 first_vertex,
                 u32 first_instance) {
  if (first_instance != 0) record_unknown_command(commands);
  record(commands, [=](BoundState& bound) { draw(bound, {count, instances, first_vertex}); });
}

void record_indexed_draw(VkCommandBuffer commands, u32 count, u32 instances, u32 first_index,
                         i32 base_vertex, u32 first_instance) {
  if (first_index != 0 || first_instance != 0) record_unknown_command(commands);
  record(commands, [=](BoundState& bound) {
    draw(bound, {count, instances, static_cast<u32>(base_vertex), true});
  });
}

}  // namespace

EntryPoints command_entry_points() {
  return {RADV_REPLACE(vkBeginCommandBuffer, begin_recording),
          RADV_REPLACE(vkEndCommandBuffer, succeed<VkCommandBuffer>),
          RADV_REPLACE(vkResetCommandPool, succeed<VkDevice, VkCommandPool, VkFlags>),
          RADV_REPLACE(vkQueueSubmit, submit),
          RADV_REPLACE(vkQueueWaitIdle, succeed<VkQueue>),
          RADV_REPLACE(vkCmdPipelineBarrier, [](auto...) {}),
          RADV_REPLACE(vkCmdCopyBuffer, copy_buffer),
          RADV_REPLACE(vkCmdFillBuffer, fill_buffer),
          RADV_REPLACE(vkCmdCopyBufferToImage, copy_to_image),
          RADV_REPLACE(vkCmdCopyImageToBuffer, copy_from_image),
          RADV_REPLACE(vkCmdBindPipeline, bind_pipeline),
          RADV_REPLACE(vkCmdBindDescriptorSets, bind_sets),
          RADV_REPLACE(vkCmdPushConstants, push_constants),
          RADV_REPLACE(vkCmdBindVertexBuffers, bind_vertex_buffers),
          RADV_REPLACE(vkCmdBindIndexBuffer, bind_indices),
          RADV_REPLACE(vkCmdBeginRendering, begin_rendering),
          RADV_REPLACE(vkCmdEndRendering, end_rendering),
          RADV_REPLACE(vkCmdDispatch, record_dispatch),
          RADV_REPLACE(vkCmdDraw, record_draw),
          RADV_REPLACE(vkCmdDrawIndexed, record_indexed_draw)};
}

void record_unknown_command(VkCommandBuffer commands) {
  record(commands, [](BoundState&) { lose_device("a command, or its form, is not implemented"); });
}

}  // namespace relane::radv
