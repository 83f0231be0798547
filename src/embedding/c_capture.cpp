// The C API's capture of a program.
#include "embedding/c_handles.hpp"
#include "relane/capture.hpp"

namespace relane::embedding {
namespace {

Result<void> capture_from_c(const char* folder, std::span<const Shader> parts,
                            std::span<const Draw> draws, const relane_memory* memory,
                            const relane_capture_options* given) {
  relane_capture_options c{};
  if (given != nullptr) std::memcpy(&c, given, std::min(given->struct_size, sizeof c));
  std::vector<BufferRange> ranges;
  for (size_t i = 0; c.more_ranges != nullptr && i < c.more_range_count; ++i)
    ranges.push_back({c.more_ranges[i].address, c.more_ranges[i].size});
  std::vector<ImageWords> images(c.more_images != nullptr ? c.more_image_count : 0);
  for (size_t i = 0; i < images.size(); ++i)
    std::copy_n(c.more_images + i * images[i].size(), images[i].size(), images[i].begin());
  CaptureOptions options{
      .more_ranges = ranges, .more_images = images, .size = {c.size[0], c.size[1], c.size[2]}};
  if (c.texels != nullptr) {
    options.texels = [&](const ImageWords& image, u32 level, std::span<std::byte> out) {
      return c.texels(c.context, image.data(), level, out.data(), out.size());
    };
  }
  if (c.target_texels != nullptr) {
    options.target_texels = [&](u32 target, std::span<std::byte> out) {
      return c.target_texels(c.context, target, out.data(), out.size());
    };
  }
  const std::filesystem::path path(reinterpret_cast<const char8_t*>(folder));
  return capture(path, parts, draws, MemoryFromC(memory), options);
}

}  // namespace
}  // namespace relane::embedding

// GCC would not export this from within a namespace.
using namespace relane;
using namespace relane::embedding;

relane_status relane_capture_program(const char* folder, const relane_shader* const* parts,
                                     const relane_draw* const* draws, size_t part_count,
                                     const relane_memory* memory,
                                     const relane_capture_options* options, relane_error** error) {
  const auto run = [&]() -> Result<void> {
    std::vector<ShaderFromC> owners;
    std::vector<Shader> shaders;
    std::vector<Draw> commands;
    for (size_t i = 0; i < part_count; ++i) {
      Result<ShaderFromC> given = from_c(parts[i]);
      if (!given) return pass_on(given);
      // Moving a vector leaves its elements where the shader points.
      shaders.push_back(owners.emplace_back(*std::move(given)).shader);
      commands.push_back(from_c(draws[i]));
    }
    return capture_from_c(folder, shaders, commands, memory, options);
  };
  return guarded({folder, static_cast<const void*>(parts), static_cast<const void*>(draws)}, error,
                 run);
}
