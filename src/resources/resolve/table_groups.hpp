#pragma once

#include <array>
#include <span>
#include <vector>

#include "relane/resources.hpp"
#include "resources/descriptor_map.hpp"

namespace relane::resources {

/// Sorts one table's descriptors into groups, draw after draw, in memory that it allocates once.
class TableGroups {
 public:
  struct Distinct {
    /// An S# is padded with zeroes.
    ImageWords words{};
    u32 key = 0;
    bool usable = true;
    /// What the map says for it.
    u32 place = 0;
  };

  /// `map` is the table's part of the descriptor map.
  TableGroups(std::span<u32> map, u32 least_length);

  void clear();
  /// The next entry. Gives the descriptor if it is a new one, for the caller to fill in the rest.
  Distinct* add(const ImageWords& words);
  /// The next entry is kNoDescriptor or the like.
  void add_mark(u32 mark) { map_[entries_++] = mark; }

  /// Until `finish`. Entries that were not added repeat the last that was.
  bool is_usable(u32 entry) const;
  std::span<Distinct> distinct() { return distinct_; }
  u32 most_distinct() const { return most_distinct_; }
  /// Fills in the map. Kinds of descriptor that come after the first few are unusable.
  TableKey finish();

  /// An array's spare elements repeat its first, so that the caller needs no stand-in.
  const ImageWords& element(u32 group, u32 index) const;

 private:
  /// Until `finish`, it holds indices into `distinct_`, and marks.
  std::span<u32> map_;
  u32 entries_ = 0;
  u32 least_length_;
  u32 most_distinct_;
  std::vector<Distinct> distinct_;
  /// Open addressing; one more than an index into `distinct_`.
  std::vector<u32> lookup_;
  /// Indices into `distinct_`, group after group.
  std::vector<u32> order_;
  std::array<u32, TableKey::kMostGroups + 1> group_start_{};
};

}  // namespace relane::resources
