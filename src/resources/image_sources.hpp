// The recipe's part for images and samplers.
#pragma once

#include <array>
#include <vector>

#include "ir/function.hpp"
#include "isa/descriptors/image.hpp"

namespace relane::resources {

/// A descriptor that depends on one value which only the shader knows. `resolve` works it out for
/// each multiple of `stride` that the value may be.
struct DescriptorTable {
  static constexpr u32 kNoSource = ~0U;

  ir::Value selector;
  /// If present, what counts is the selector's value in the first of these lanes.
  ir::Value first_of;
  u32 selector_temp = 0;
  u32 stride = 1;
  /// As far as the code shows.
  u32 most_entries = 0;
  /// The recipe's operations that depend on the selector.
  u32 first_operation = 0;
  u32 end_operation = 0;
  /// Whether those operations read memory.
  bool loads = false;
  /// If the selector serves only as an offset in V#s, the operations that load through them. Once
  /// it is past all their ends, the descriptor stays the same.
  std::vector<u32> bounded_loads;
  /// For S#s that are only ever used with the same entry of a table of T#s: that table.
  u32 images = kNoSource;
};

/// Where one T# or S# comes from.
struct DescriptorSource {
  /// An S# has four.
  std::array<u32, 8> temps{};
  bool is_sampler = false;
  /// Only the shader can find it, so it has no temps and needs a heap.
  bool is_untraced = false;
  /// DescriptorUse bits.
  u32 uses = 0;
  /// What its accesses take it for.
  isa::ImageType declared_type = isa::ImageType::D2;
  DescriptorTable table;
  /// The S#s that a T# is sampled with, or the T#s that an S# samples.
  std::vector<u32> partners;
  /// Where its words are, counted from the first that the key has for images.
  u32 key_word = 0;

  bool is_table() const { return static_cast<bool>(table.selector); }
};

/// Indices into `ImageRecipe::sources`.
struct ImageAccessSources {
  ir::Value access;
  u32 image = 0;
  /// The image's again, for an access that takes no sampler.
  u32 sampler = 0;
};

struct ImageRecipe {
  std::vector<DescriptorSource> sources;
  /// In the function's order.
  std::vector<ImageAccessSources> accesses;
  u32 key_words = 0;
  u32 tables = 0;
  bool reads_and_writes = false;
  /// Some access must see the writes of other invocations, or those made through another T#.
  bool coherent = false;
};

/// A table's words in the key. Descriptors with equal keys are a group, and a group is an array.
struct TableKey {
  static constexpr u32 kMostGroups = 8;

  u32 gpu_owned : 8 = 0;
  /// Whether the map may hold kPastTable, and kUnusableDescriptor.
  u32 goes_on : 1 = 0;
  u32 has_unusable : 1 = 0;
  u32 unused : 22 = 0;
  /// In increasing order.
  std::array<u32, kMostGroups> keys{};
  /// Powers of two, so that a growing table seldom needs a new module. Zero ends the groups.
  std::array<u32, kMostGroups> lengths{};
};
inline constexpr u32 kTableKeyWords = sizeof(TableKey) / sizeof(u32);

}  // namespace relane::resources
