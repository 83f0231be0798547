#pragma once

#include <span>
#include <vector>

#include "relane/resources.hpp"
#include "resources/images/sources.hpp"

namespace relane::resources {

/// Sorts one table's descriptors into groups, draw after draw, in memory that it allocates once.
class TableGroups {
 public:
  TableGroups(u32 entries, u32 least_length);

  void clear();
  /// The next entry. An S# is padded with zeroes.
  void add(const ImageWords& words, u32 key);
  void add_null();
  /// Fills the table's part of the descriptor map; entries that were not added are null.
  TableKey finish(std::span<u32> map);

  /// An array's spare elements repeat its first, so that the caller needs no stand-in.
  const ImageWords& element(u32 group, u32 index) const;

 private:
  struct Distinct {
    ImageWords words{};
    u32 key = 0;
    /// What the map says for it.
    u32 place = 0;
  };

  u32 least_length_;
  std::vector<Distinct> distinct_;
  /// Open addressing; one more than an index into `distinct_`. So is each of `entries_`.
  std::vector<u32> lookup_;
  std::vector<u32> entries_;
  /// Indices into `distinct_`, group after group.
  std::vector<u32> order_;
  std::array<u32, TableKey::kMostGroups + 1> group_start_{};
};

}  // namespace relane::resources
