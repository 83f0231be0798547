#pragma once

#include <span>
#include <vector>

#include "relane/resources.hpp"
#include "resources/images/image_resolver.hpp"
#include "resources/key.hpp"
#include "resources/recipe.hpp"

namespace relane::resources {

/// Runs a recipe, draw after draw, in memory that it allocates once.
class Resolver {
 public:
  /// `recipe` must outlive it.
  Resolver(const Recipe& recipe, const Host& host);

  void run(const Draw& draw, const GuestMemory& memory) noexcept;

  const VariantKey& key() const { return key_; }
  std::span<const BufferRange> buffers() const { return buffers_; }
  std::span<const u32> constants() const;
  std::span<const u32> cells() const { return std::span(words_).subspan(first_cell_); }
  const ImageResolver& images() const { return images_; }

  /// Works out one entry of a table into the cells.
  void run_table_steps(const DescriptorTable& table, u32 selector, const GuestMemory& memory);

 private:
  /// Loads, from one step on, whose memory and cells both lie end to end.
  struct LoadRun {
    u32 steps = 1;
    u32 dwords = 0;
  };

  void find_load_runs();
  void run_steps(u32 first, u32 end, const GuestMemory& memory);
  void load_dwords(u32 step, u64 address, std::span<u32> out, const GuestMemory& memory);
  void load_through_descriptor(u32 step, const GuestMemory& memory);
  void resolve_buffers();
  bool buffers_overlap() const;

  const Recipe& recipe_;
  KeyLayout layout_;
  u32 binding_alignment_;
  u32 max_uniform_bytes_;
  u32 uniform_granularity_;
  u32 first_cell_;
  /// The constants, which end with the cells.
  std::vector<u32> words_;
  std::vector<BufferRange> buffers_;
  /// Vector accesses only: scalar loads need not see what the shader writes.
  std::vector<u16> written_buffers_;
  std::vector<u16> read_buffers_;
  VariantKey key_;
  std::vector<LoadRun> load_runs_;
  ImageResolver images_;
};

/// The key of a draw whose buffers are plain and whose pointers are aligned.
VariantKey default_key(const Recipe& recipe);

}  // namespace relane::resources
