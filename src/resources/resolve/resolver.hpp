#pragma once

#include <span>
#include <vector>

#include "relane/resources.hpp"
#include "resources/key.hpp"
#include "resources/recipe.hpp"
#include "resources/resolve/buffer_binding.hpp"
#include "resources/resolve/fit.hpp"
#include "resources/resolve/image_resolver.hpp"
#include "resources/resolve/read_log.hpp"
#include "resources/resolve/written_ranges.hpp"

namespace relane::resources {

/// Runs a recipe, draw after draw, in memory that it allocates once.
class Resolver {
 public:
  /// `recipe` must outlive it.
  Resolver(const Recipe& recipe, const Host& host);

  void run(const Draw& draw, const GuestMemory& memory, Tables tables = Tables::Listed) noexcept;
  /// After a `run` that left the tables to it.
  void use_heap(const std::shared_ptr<DescriptorHeap::Contents>& heap) {
    images_.use_heap(heap, key_.words);
  }

  void make_generic() { loosener_.make_generic(key_.words); }
  void note_gpu_owned(BufferRange range) { gpu_owned_.add(range); }

  std::span<const BufferRange> gpu_owned() const { return gpu_owned_.ranges(); }
  BufferInfo describe_buffer(u32 index) const;
  const VariantKey& key() const { return key_; }
  std::span<const BufferRange> buffers() const { return buffers_; }
  std::span<const u32> constants() const;
  std::span<const u32> temps() const { return std::span(words_).subspan(first_temp_); }
  const ImageResolver& images() const { return images_; }

  /// Works out one entry of a table into the temps.
  void run_table_operations(const DescriptorTable& table, u32 selector, const GuestMemory& memory);

 private:
  /// Loads, from one operation on, whose memory and temps both lie end to end.
  struct LoadRun {
    u32 operations = 1;
    u32 dwords = 0;
  };

  void find_load_runs();
  void run_operations(u32 first, u32 end, const GuestMemory& memory);
  BufferRange range_of_load(const Operation& operation) const;
  bool read_whole(u64 address, std::span<u32> out, const GuestMemory& memory) const;
  void load(u32 operation, const GuestMemory& memory);
  /// These give the snuggest fit that they allow.
  Fit resolve_buffers();
  void bind(u32 index, const std::array<u32, 4>& words);
  Fit heed_stores();

  const Recipe& recipe_;
  /// During `run`.
  const Draw* draw_ = nullptr;
  KeyLayout layout_;
  KeyLoosener loosener_;
  /// For each buffer.
  std::vector<BindingLimits> limits_;
  u64 address_mask_;
  u32 first_temp_;
  /// The constants, which end with the temps.
  std::vector<u32> words_;
  std::vector<BufferRange> buffers_;
  std::vector<PlainBuffer> plain_;
  std::vector<LastBinding> last_;
  WrittenRanges written_;
  /// The other buffers, and the operations, that can read what the shader writes.
  std::vector<u16> read_buffers_;
  std::vector<u32> late_loads_;
  std::vector<u16> interleaving_buffers_;
  RangeCover gpu_owned_;
  VariantKey key_;
  std::vector<LoadRun> load_runs_;
  ImageResolver images_;
};

/// The key of a draw whose buffers are plain and whose pointers are aligned.
VariantKey default_key(const Recipe& recipe);

}  // namespace relane::resources
