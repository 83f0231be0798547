#pragma once

#include <array>
#include <vector>

#include "relane/resources.hpp"
#include "support/bits.hpp"

namespace relane::resources {

/// Whether guest memory at `address` can be read, and is those bytes.
bool holds_bytes(const GuestMemory& memory, u64 address, std::span<const std::byte> bytes);

/// A few ranges that cover all that were added.
class RangeCover {
 public:
  static constexpr u32 kMostRanges = 16;

  void clear() { count_ = 0; }
  /// Joins the nearest range if that is within `gap`, or if there is no room for another.
  void add(BufferRange range, u64 gap = 0);
  std::span<const BufferRange> ranges() const { return std::span(ranges_).first(count_); }

 private:
  std::array<BufferRange, kMostRanges> ranges_{};
  u32 count_ = 0;
};

/// What the walk of a shader's tables read, so that the next draw can tell that it need not walk.
class ReadLog {
 public:
  /// Allocates all that it needs for tables of that many entries.
  explicit ReadLog(size_t entries);

  void clear();
  void note_read(BufferRange range);
  /// A T#'s texels are not mapped. That they still are not is asked each time.
  void note_missing_texels(u64 address);
  /// Ends a walk. Memory whose changes can't be told makes the log match nothing.
  void seal(const GuestMemory& memory);
  bool matches(const GuestMemory& memory) const;

 private:
  const GuestMemory* sealed_with_ = nullptr;
  RangeCover reads_;
  std::array<u64, RangeCover::kMostRanges> versions_{};
  /// Of all that was read, unless the memory has versions.
  std::vector<std::byte> copy_;
  std::vector<u64> missing_texels_;
};

}  // namespace relane::resources
