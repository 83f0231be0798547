#include "resources/images/table_groups.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace relane::resources {

TableGroups::TableGroups(u32 entries, u32 least_length)
    : least_length_(least_length), lookup_(std::bit_ceil(2 * entries + 1)) {
  distinct_.reserve(entries);
  entries_.reserve(entries);
  order_.reserve(entries);
}

void TableGroups::clear() {
  distinct_.clear();
  entries_.clear();
  std::ranges::fill(lookup_, 0);
}

void TableGroups::add_null() { entries_.push_back(0); }

void TableGroups::add(const ImageWords& words, u32 key) {
  u32 hash = 0;
  for (const u32 word : words) hash = std::rotl(hash + word, 15) * 0x9e3779b1;
  for (hash >>= 8;; ++hash) {
    u32& known = lookup_[hash & (lookup_.size() - 1)];
    if (known == 0) {
      distinct_.push_back({words, key});
      known = static_cast<u32>(distinct_.size());
    }
    if (distinct_[known - 1].words == words) return entries_.push_back(known);
  }
}

TableKey TableGroups::finish(std::span<u32> map) {
  std::ranges::fill(map, kNoDescriptor);
  order_.resize(distinct_.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {},
                    [&](u32 index) { return join_halves(index, distinct_[index].key); });

  TableKey table;
  u32 groups = 0;
  group_start_.fill(0);
  for (u32 position = 0; position < order_.size(); ++position) {
    Distinct& descriptor = distinct_[order_[position]];
    if (groups == 0 || table.keys[groups - 1] != descriptor.key) {
      if (groups == TableKey::kMostGroups) return {.problem = TableKey::TooManyGroups};
      table.keys[groups++] = descriptor.key;
    }
    const u32 group = groups - 1;
    const u32 index = position - group_start_[group];
    descriptor.place = group << kMapGroupShift | index;
    table.lengths[group] = std::bit_ceil(std::max(index + 1, least_length_));
    group_start_[group + 1] = position + 1;
  }
  for (u32 entry = 0; entry < entries_.size(); ++entry) {
    if (entries_[entry] != 0) map[entry] = distinct_[entries_[entry] - 1].place;
  }
  return table;
}

const ImageWords& TableGroups::element(u32 group, u32 index) const {
  static constexpr ImageWords kNull{};
  if (group >= TableKey::kMostGroups || group_start_[group] >= group_start_[group + 1])
    return kNull;
  const u32 count = group_start_[group + 1] - group_start_[group];
  return distinct_[order_[group_start_[group] + (index < count ? index : 0)]].words;
}

}  // namespace relane::resources
