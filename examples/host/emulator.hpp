// The command processor: it keeps the register file, and turns the game's commands into Vulkan's.
#pragma once

#include <future>

#include "buffer_cache.hpp"
#include "glue.hpp"
#include "pipeline_cache.hpp"
#include "texture_cache.hpp"

namespace example {

struct Statistics {
  std::uint32_t draws = 0;
  std::uint32_t dispatches = 0;
  /// Those of the two that used a generic pipeline.
  std::uint32_t generic = 0;
  /// Batches that were run again after a fault. Their work is counted once.
  std::uint32_t reruns = 0;
  std::uint32_t pages_faulted_in = 0;
  std::size_t pipelines = 0;
};

class Emulator {
 public:
  /// `on_miss` is Compile, to wait for each new pipeline, or UseGeneric, to compile it meanwhile.
  Emulator(Gpu& gpu, Ram& ram, relane::OnMiss on_miss, relane::ShaderCache cache = {});

  /// Returns when their results are in guest memory.
  void run(std::span<const Command> commands);
  /// Adds every pipeline so far to the file.
  void save_shaders(const std::filesystem::path& path);
  Statistics statistics() const;

 private:
  /// The commands of one submission, which are run again if they fault.
  struct Batch {
    std::size_t commands = 0;
    Statistics counts;
    VkDeviceSize constant_bytes = 0;
    bool wrote_through_pointers = false;
    bool is_closed = false;
  };

  void compile_misses();
  void record_batch(std::span<const Command> commands);
  void record(const SetRegister& command);
  void record(const Draw& command);
  void record(const Dispatch& command);
  void record(const Barrier& command);

  void bind(const relane::PreparedDraw& prepared, VkPipelineBindPoint point, bool blends);
  void write_binding(VkDescriptorSet set, const relane::Binding& binding,
                     const relane::Resolution& resolution);
  VkDescriptorBufferInfo find_buffer(const relane::Binding& binding,
                                     const relane::Resolution& resolution);
  VkDescriptorBufferInfo stream(std::span<const std::uint32_t> words);
  void note_writes(const relane::Resolution& resolution);

  Gpu& gpu_;
  std::vector<std::uint32_t> registers_ = std::vector<std::uint32_t>(reg::kCount);
  Glue glue_;
  std::vector<std::future<void>> compiling_;
  BufferCache buffers_;
  TextureCache textures_;
  PipelineCache pipelines_;
  Buffer constants_;
  Batch batch_;
  Statistics totals_;
};

}  // namespace example
