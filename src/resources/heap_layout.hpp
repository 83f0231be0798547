// The layout of DescriptorHeap::words(), which the heap writes and the shader reads.
//
// Images and samplers each have a set: a cuckoo hash table, so that a look-up has no loop. A set is
// a header, its buckets, and its descriptors of eight dwords. A bucket holds a descriptor's number,
// and an empty one that of a first descriptor which is never used. Each way of using descriptors
// has a list of places, with a word for each as in the descriptor map.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "resources/descriptor_map.hpp"

namespace relane::resources {

/// A set's header starts with a key to the hash for each of a descriptor's dwords.
inline constexpr u32 kHeapMaskWord = 8;
inline constexpr u32 kHeapDescriptorsWord = 9;
inline constexpr u32 kHeapBucketsWord = 12;
inline constexpr u32 kMostHeapDescriptors = 1U << kMapGroupShift;
/// The last group is left to the map's marks.
inline constexpr u32 kMostHeapKinds = (1U << (32 - kMapGroupShift)) - 1;

/// The two hashes of a descriptor, by UMAC's NH. `Math` does the arithmetic, on numbers or in IR.
template <typename Math, typename Word>
std::array<Word, 2> heap_hashes(Math math, const std::array<Word, 8>& words,
                                const std::array<Word, 8>& keys) {
  std::array<Word, 2> sum{};
  for (u32 i = 0; i < words.size(); i += 2) {
    const Word x = math.add(words[i], keys[i]);
    const std::array<Word, 2> product = math.multiply(x, math.add(words[i + 1], keys[i + 1]));
    for (u32 half = 0; half < 2; ++half)
      sum[half] = i == 0 ? product[half] : math.add(sum[half], product[half]);
  }
  const Word first = math.mix(math.add(sum[0], math.mix(sum[1])));
  return {first, math.mix(math.add(first, sum[1]))};
}
inline constexpr u32 kHeapMixer = 0x9e3779b1;

/// The descriptors that have one key, and are one array.
struct DescriptorGroup {
  u32 key = 0;
  u32 length = 0;
};

/// For each source that is left to the heap, a VariantKey ends with its number, how many groups it
/// has, and those. Its part of the descriptor map starts with the offsets of its set and its
/// places.
using HeapGroups = std::map<u32, std::vector<DescriptorGroup>>;

/// Nothing, if the words are damaged.
inline std::optional<HeapGroups> read_heap_groups(std::span<const u32> words, size_t sources) {
  HeapGroups all;
  while (!words.empty()) {
    if (words.size() < 2 || words[0] >= sources || words[1] > (words.size() - 2) / 2)
      return std::nullopt;
    std::vector<DescriptorGroup>& groups = all[words[0]];
    const u32 count = words[1];
    for (words = words.subspan(2); groups.size() < count; words = words.subspan(2)) {
      if (words[1] == 0 || words[1] > kMostHeapDescriptors) return std::nullopt;
      groups.push_back({words[0], words[1]});
    }
  }
  return all;
}

}  // namespace relane::resources
