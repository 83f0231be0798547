// The part of ImageResolver that leaves descriptors to a heap, once the rest of the draw is known.
#include <bit>
#include <cstring>

#include "resources/image_keys.hpp"
#include "resources/key.hpp"
#include "resources/resolve/image_resolver.hpp"

namespace relane::resources {

bool ImageResolver::is_out_of_reach(u32 source, std::span<const u8> left,
                                    std::span<const u32> key) const {
  const DescriptorSource& from = sources_[source];
  if (from.is_untraced || (from.is_table() && table_key(source, key).gpu_owned)) return true;
  return !left.empty() &&
         std::ranges::any_of(from.temps, [&](Temp temp) { return left[temp] != 0; });
}

TableKey ImageResolver::table_key(u32 source, std::span<const u32> key) const {
  TableKey table;
  const u32 first = KeyLayout(recipe_).images + sources_[source].key_word;
  std::memcpy(static_cast<void*>(&table), &key[first], sizeof table);
  return table;
}

bool ImageResolver::needs_heap(std::span<const u32> key) const {
  if ((key[KeyLayout::kFlags] & kSomeLoadIsLeft) == 0 && !has_untraced_ &&
      !std::ranges::any_of(tables_, &Table::gpu_owned)) {
    return false;
  }
  const std::vector<u8> left = find_left_temps(recipe_, key);
  for (u32 source = 0; source < sources_.size(); ++source) {
    if (is_out_of_reach(source, left, key)) return true;
  }
  return false;
}

void ImageResolver::use_heap(const std::shared_ptr<DescriptorHeap::Contents>& heap,
                             std::vector<u32>& key) {
  if (tables_.empty() && !needs_heap(key)) return;
  const std::vector<u8> left = find_left_temps(recipe_, key);
  std::vector<bool> in_heap(sources_.size());
  for (u32 source = 0; source < sources_.size(); ++source)
    in_heap[source] = sources_[source].is_table() || is_out_of_reach(source, left, key);
  heap_ = heap;
  ++table_version_;
  heap_views_.assign(sources_.size(), nullptr);
  std::ranges::fill(added_uses_, 0);
  const std::span image_key_words = std::span(key).subspan(KeyLayout(recipe_).images);
  for (const bool samplers : {false, true, false}) {
    for (u32 source = 0; source < sources_.size(); ++source) {
      if (sources_[source].is_sampler == samplers)
        key_beside_heap(source, in_heap[source], image_key_words);
    }
  }

  for (u32 source = 0; source < sources_.size(); ++source) {
    const HeapView* const view = heap_views_[source];
    if (view == nullptr) continue;
    map_[map_parts_[source]] = heap->set_offsets[view->use.is_sampler ? 1 : 0];
    map_[map_parts_[source] + 1] = view->offset.value_or(0);
    key.insert(key.end(), {source, static_cast<u32>(view->groups.size())});
    for (const HeapView::Group& group : view->groups) {
      const auto count = static_cast<u32>(group.members.size());
      // Devices have room for few samplers.
      const u32 least =
          view->use.is_sampler ? std::min(heap->least_array_length, 64U) : heap->least_array_length;
      key.insert(key.end(), {group.key, std::bit_ceil(std::max(count, least))});
    }
  }
}

void ImageResolver::key_beside_heap(u32 source, bool in_heap, std::span<u32> key) {
  const DescriptorSource& from = sources_[source];
  // Which images are written is not known, so every load must be able to see a store.
  const bool may_be_written = recipe_.images.reads_and_writes && (uses(source) & kUseFetch) != 0;
  const u32 all_uses = uses(source) | use_if(may_be_written, kUseWrite);
  if (in_heap) {
    heap_views_[source] = &heap_->view_for(from.is_sampler, all_uses, recipe_.arch, host_);
    std::fill_n(&key[from.key_word], from.is_table() ? kTableKeyWords : 1, 0);
    add_to_partners(source, heap_views_[source]->uses_of_partners);
  } else if (from.is_sampler) {
    const SamplerKey made = sampler_key(bound_samplers_[index_of_[source]], all_uses, recipe_.arch);
    key[from.key_word] = made.bits();
    add_to_partners(source, uses_of_partners(made));
  } else {
    const ImageKey made =
        image_key(bound_images_[index_of_[source]], all_uses, recipe_.arch, host_);
    key[from.key_word] = made.bits();
    add_to_partners(source, uses_of_partners(made, host_));
  }
}

}  // namespace relane::resources
