// The C API's part for heaps of descriptors.
#include <algorithm>

#include "embedding/c_handles.hpp"
#include "relane/heap.hpp"

namespace relane::embedding {
namespace {

static_assert(sizeof(relane_missing_descriptor) == sizeof(MissingDescriptor));

template <typename Words>
Words words_at(const u32* first) {
  Words words{};
  std::copy_n(first, words.size(), words.begin());
  return words;
}

Result<void> outcome_of(const Result<bool>& added) {
  if (!added) return pass_on(added);
  return {};
}

}  // namespace
}  // namespace relane::embedding

// GCC would not export these from within a namespace.
using namespace relane;
using namespace relane::embedding;

relane_status relane_heap_create(uint32_t least_array_length, relane_heap** heap,
                                 relane_error** error) {
  return make_handle({}, heap, error,
                     [&] { return Result<DescriptorHeap>(DescriptorHeap(least_array_length)); });
}

relane_status relane_heap_add_image(relane_heap* heap, const uint32_t words[8],
                                    relane_error** error) {
  return guarded({heap, words}, error,
                 [&] { return outcome_of(heap->heap.add_image(words_at<ImageWords>(words))); });
}

relane_status relane_heap_add_sampler(relane_heap* heap, const uint32_t words[4],
                                      relane_error** error) {
  return guarded({heap, words}, error,
                 [&] { return outcome_of(heap->heap.add_sampler(words_at<SamplerWords>(words))); });
}

void relane_heap_clear(relane_heap* heap) {
  if (heap != nullptr) heap->heap.clear();
}

const uint32_t* relane_heap_words(const relane_heap* heap, size_t* count) {
  const std::span<const u32> words = heap != nullptr ? heap->heap.words() : std::span<const u32>();
  if (count != nullptr) *count = words.size();
  return words.data();
}

bool relane_needs_heap(const relane_resolution* resolution) {
  bool needs = false;
  guarded({resolution}, nullptr, [&]() -> Result<void> {
    needs = needs_heap(*resolution->resolution);
    return {};
  });
  return needs;
}

relane_status relane_resolve_with_heap(const relane_draw* draw, const relane_memory* memory,
                                       relane_heap* heap, relane_resolution* resolution,
                                       relane_error** error) {
  return guarded({heap, resolution}, error, [&]() -> Result<void> {
    resolve(from_c(draw), MemoryFromC(memory), heap->heap, *resolution->owned);
    return {};
  });
}

void relane_heap_destroy(relane_heap* heap) { delete heap; }
