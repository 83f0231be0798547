#include "resources/resolve/table_groups.hpp"

#include <algorithm>
#include <bit>

namespace relane::resources {
namespace {

constexpr size_t kMostDistinctDescriptors = 1U << 17;

constexpr bool is_mark(u32 word) { return word >= kUnusableDescriptor; }

}  // namespace

TableGroups::TableGroups(std::span<u32> map, u32 least_length)
    : map_(map),
      least_length_(least_length),
      most_distinct_(static_cast<u32>(std::min(map.size(), kMostDistinctDescriptors))),
      lookup_(std::bit_ceil(2 * most_distinct_ - 1)) {
  distinct_.reserve(most_distinct_);
  order_.reserve(most_distinct_);
}

void TableGroups::clear() {
  distinct_.clear();
  entries_ = 0;
  std::ranges::fill(lookup_, 0);
}

TableGroups::Distinct* TableGroups::add(const ImageWords& words) {
  // The guest can make hashes collide. A descriptor that is not found soon is taken for new.
  constexpr u32 kMostProbes = 32;
  u32 hash = 0;
  for (const u32 word : words) hash = std::rotl(hash + word, 15) * 0x9e3779b1;
  u32* bucket = nullptr;
  for (u32 probe = 0; probe < kMostProbes; ++probe) {
    bucket = &lookup_[((hash >> 8) + probe) & (lookup_.size() - 1)];
    if (*bucket == 0) break;
    if (distinct_[*bucket - 1].words == words) {
      map_[entries_++] = *bucket - 1;
      return nullptr;
    }
  }
  if (distinct_.size() == most_distinct_) {
    add_mark(kUnusableDescriptor);
    return nullptr;
  }
  map_[entries_++] = static_cast<u32>(distinct_.size());
  distinct_.push_back({words});
  *bucket = static_cast<u32>(distinct_.size());
  return &distinct_.back();
}

bool TableGroups::is_usable(u32 entry) const {
  const u32 word = map_[std::min(entry, entries_ - 1)];
  return !is_mark(word) && distinct_[word].usable;
}

TableKey TableGroups::finish() {
  TableKey table;
  u32 groups = 0;
  const auto group_of = [&](u32 key) {
    return static_cast<u32>(std::find(table.keys.begin(), table.keys.begin() + groups, key) -
                            table.keys.begin());
  };
  for (Distinct& descriptor : distinct_) {
    if (!descriptor.usable || group_of(descriptor.key) < groups) continue;
    descriptor.usable = groups < TableKey::kMostGroups;
    if (descriptor.usable) table.keys[groups++] = descriptor.key;
  }
  std::ranges::sort(std::span(table.keys).first(groups));

  order_.clear();
  group_start_.fill(0);
  for (u32 group = 0; group < groups; ++group) {
    u32 count = 0;
    for (u32 index = 0; index < distinct_.size(); ++index) {
      Distinct& descriptor = distinct_[index];
      if (!descriptor.usable || descriptor.key != table.keys[group]) continue;
      descriptor.place = group << kMapGroupShift | count++;
      order_.push_back(index);
    }
    table.lengths[group] = std::bit_ceil(std::max(count, least_length_));
    group_start_[group + 1] = static_cast<u32>(order_.size());
  }

  for (u32& word : map_.first(entries_)) {
    if (!is_mark(word)) word = distinct_[word].usable ? distinct_[word].place : kUnusableDescriptor;
    // What lies past a table's true end is arbitrary, and must not change the key.
    table.has_unusable |= word == kUnusableDescriptor || word == kPastTable;
  }
  table.goes_on = map_[entries_ - 1] == kPastTable;
  std::ranges::fill(map_.subspan(entries_), u32{map_[entries_ - 1]});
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
