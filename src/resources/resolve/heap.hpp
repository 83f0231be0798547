#pragma once

#include <deque>
#include <map>
#include <random>

#include "relane/heap.hpp"
#include "resources/heap_layout.hpp"

namespace relane::resources {

/// The T#s or the S#s of a heap.
class DescriptorSet {
 public:
  DescriptorSet() { clear(); }

  void clear();
  /// Whether it is new.
  Result<bool> add(const ImageWords& words);
  std::span<const ImageWords> descriptors() const { return descriptors_; }
  /// Gives its offset.
  u32 append_to(std::vector<u32>& words) const;

 private:
  std::array<u32, 2> buckets_of(const ImageWords& words) const;
  bool place(u32 number);
  bool rehash();

  std::vector<ImageWords> descriptors_;
  std::vector<u32> buckets_;
  std::array<u32, 8> keys_{};
  std::mt19937 random_;
};

/// All that a descriptor's key depends on, besides its words.
struct HeapUse {
  bool is_sampler = false;
  u32 uses = 0;
  Arch arch = Arch::Gfx700;
  bool robust_images = false;
  FormatSet missing_formats{};

  bool operator==(const HeapUse&) const = default;
};

/// A set's descriptors, sorted into groups for one use.
struct HeapView {
  struct Group {
    u32 key = 0;
    /// Numbers in the set.
    std::vector<u32> members;
  };

  HeapUse use;
  std::vector<Group> groups;
  std::map<u32, u32> group_of_key;
  /// For each descriptor that has been sorted.
  std::vector<u32> places;
  u32 uses_of_partners = 0;
  /// Of the places, if they are among the heap's words.
  std::optional<u32> offset;
};

}  // namespace relane::resources

namespace relane {

struct DescriptorHeap::Contents {
  u32 least_array_length = 1;
  /// Images, then samplers.
  std::array<resources::DescriptorSet, 2> sets;
  std::array<u32, 2> set_offsets{};
  /// Resolutions point to these, so none is ever removed.
  std::deque<resources::HeapView> views;
  /// Empty after a change.
  std::vector<u32> words;

  Result<bool> add(bool is_sampler, const ImageWords& descriptor);
  /// Up to date, and among the words.
  const resources::HeapView& view_for(bool is_sampler, u32 uses, Arch arch, const Host& host);
  /// An array's spare elements repeat its first.
  ImageWords element(const resources::HeapView& view, u32 group, u32 index) const;
};

}  // namespace relane
