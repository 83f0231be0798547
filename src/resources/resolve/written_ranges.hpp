#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "relane/resources.hpp"
#include "support/bits.hpp"

namespace relane::resources {

/// The guest memory that a draw's buffer stores may change. It allocates only when it is made.
class WrittenRanges {
 public:
  struct Span {
    u64 first = 0;
    u64 end = 0;

    bool overlaps(BufferRange range) const {
      return range.address < end && first < range.address + range.size;
    }
  };

  explicit WrittenRanges(std::vector<u16> written)
      : written_(std::move(written)), spans_(written_.size()) {}

  bool has_buffers() const { return !written_.empty(); }

  /// Takes the ranges of a draw, and gives whether two written ones overlap.
  bool assign(std::span<const BufferRange> buffers) {
    count_ = 0;
    for (const u16 index : written_) {
      const auto [address, size] = buffers[index];
      if (size != 0) spans_[count_++] = {address, address + size};
    }
    if (count_ < 2) return false;
    const std::span spans(spans_.data(), count_);
    std::ranges::sort(spans, {}, &Span::first);
    bool overlap = false;
    for (u32 i = 1; i < count_; ++i) {
      overlap |= spans[i].first < spans[i - 1].end;
      spans[i].end = std::max(spans[i].end, spans[i - 1].end);
    }
    return overlap;
  }

  /// From the first byte to the last: a cheap test that most ranges fail.
  Span hull() const { return count_ == 0 ? Span{} : Span{spans_[0].first, spans_[count_ - 1].end}; }

  bool overlaps(BufferRange range) const {
    const std::span spans(spans_.data(), count_);
    const auto next = std::ranges::upper_bound(spans, range.address, {}, &Span::end);
    return range.size != 0 && next != spans.end() && next->overlaps(range);
  }

 private:
  std::vector<u16> written_;
  /// In order of `first`; `end` is the furthest so far.
  std::vector<Span> spans_;
  u32 count_ = 0;
};

}  // namespace relane::resources
