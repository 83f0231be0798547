// The layout of Resolution::descriptor_map(), which `resolve` fills and the shader reads. Each
// source has a part. A table's has a word for each entry, and one for every index past them. Any
// other's has the descriptor's own dwords, for the fields that the host can't apply.
#pragma once

#include <algorithm>
#include <vector>

#include "relane/host.hpp"
#include "resources/image_sources.hpp"

namespace relane::resources {

/// A table's word is a group and an element of its array, or one of the three values that follow.
inline constexpr u32 kMapGroupShift = 20;
inline constexpr u32 kNoDescriptor = ~0U;
inline constexpr u32 kPastTable = ~1U;
inline constexpr u32 kUnusableDescriptor = ~2U;

/// In all the tables of one shader. An entry that takes many operations to work out counts as
/// several.
inline constexpr u32 kMostTableEntries = 1U << 22;
inline constexpr u32 kOperationsOfAnEntry = 16;

/// If not, the shader branches to one access for each element of an array.
constexpr bool indexes_descriptors(const Host& host) {
  return host.features.has(Feature::DescriptorIndexing) &&
         host.features.has(Feature::DynamicImageIndexing);
}

/// Where each source's part starts, and then where the last ends.
inline std::vector<u32> descriptor_map_parts(const ImageRecipe& recipe, u32 host_limit) {
  // Entries that are worked out, not read, cost little.
  constexpr u32 kComputedEntries = 4096;
  std::vector<u32> starts(recipe.sources.size() + 1);
  for (size_t i = 0; i < recipe.sources.size(); ++i) {
    const DescriptorTable& table = recipe.sources[i].table;
    u32 words = recipe.sources[i].is_sampler ? 4 : 8;
    if (recipe.sources[i].is_table()) {
      const u32 limit = std::max(host_limit, table.loads ? 1 : kComputedEntries);
      const u32 cost = std::max(
          divide_up(table.end_operation - table.first_operation, kOperationsOfAnEntry), 1U);
      words = std::min({table.most_entries, limit, kMostTableEntries / recipe.tables / cost}) + 1;
    }
    starts[i + 1] = starts[i] + words;
  }
  return starts;
}

}  // namespace relane::resources
