// Images, views and samplers for the guest's descriptors. Texels come and go by way of the buffer
// cache, so a texture, a target and a buffer may share memory.
#pragma once

#include <map>
#include <relane/images.hpp>
#include <tuple>

#include "buffer_cache.hpp"

namespace example {

/// It knows one kind of image: a single level of packed RGBA16 rows.
class TextureCache {
 public:
  TextureCache(Gpu& gpu, BufferCache& buffers) : gpu_(gpu), buffers_(buffers) {}

  /// It may record an upload, which ends the render pass.
  VkImageView find_view(const relane::ImageView& wanted);
  VkSampler find_sampler(const relane::SamplerState& wanted);
  /// Begins a render pass on this target, unless one is under way.
  void draw_to(std::uint64_t address, VkExtent2D extent);

 private:
  struct Texture {
    Image image;
    relane::BufferRange texels;
    /// Of the texels as they were uploaded. Zero matches nothing.
    std::uint64_t version = 0;
    std::map<std::pair<std::uint32_t, std::array<std::uint32_t, 4>>, VkImageView> views;
  };

  Texture& find(std::uint64_t address, VkExtent2D extent);
  void refresh(Texture& texture);

  Gpu& gpu_;
  BufferCache& buffers_;
  std::map<std::tuple<std::uint64_t, std::uint32_t, std::uint32_t>, Texture> textures_;
  std::vector<std::pair<relane::SamplerState, VkSampler>> samplers_;
};

}  // namespace example
