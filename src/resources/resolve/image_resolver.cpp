#include "resources/resolve/image_resolver.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "isa/descriptors/buffer.hpp"
#include "isa/traits.hpp"
#include "resources/image_keys.hpp"
#include "resources/image_views.hpp"
#include "resources/resolve/resolver.hpp"

namespace relane::resources {
namespace {

/// Notes whether a table reaches memory that the GPU owns.
class WatchedMemory final : public GuestMemory {
 public:
  explicit WatchedMemory(const GuestMemory& memory) : memory_(memory) {}

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    const ReadStatus status = memory_.read(address, out);
    gpu_owned |= status == ReadStatus::GpuOwned;
    return status == ReadStatus::Ok ? status : ReadStatus::Unmapped;
  }

  mutable bool gpu_owned = false;

 private:
  const GuestMemory& memory_;
};

template <typename Words>
void gather_words(const DescriptorSource& source, const u32* temps, Words& words) {
  for (u32 i = 0; i < words.size(); ++i) words[i] = temps[source.temps[i]];
}

SamplerWords sampler_part(const ImageWords& words) {
  return {words[0], words[1], words[2], words[3]};
}

void store_table_key(const TableKey& table, std::span<u32> key, const DescriptorSource& source) {
  std::memcpy(&key[source.key_word], &table, sizeof table);
}

/// Each element of a switch costs code, so there the arrays start shorter.
u32 least_array_length(const DescriptorSource& source, const Host& host) {
  const u32 length = indexes_descriptors(host) ? 16 : 4;
  return std::min(source.is_sampler ? length / 4 : length, source.table.most_entries);
}

}  // namespace

ImageResolver::ImageResolver(const Recipe& recipe, const Host& host)
    : recipe_(recipe), sources_(recipe.images.sources), host_(host), added_uses_(sources_.size()) {
  if (sources_.empty()) return;
  map_parts_ = descriptor_map_parts(recipe.images, host.max_table_entries);
  map_.resize(map_parts_.back(), kNoDescriptor);
  size_t most_written = 0;
  for (u32 i = 0; i < sources_.size(); ++i) {
    const DescriptorSource& source = sources_[i];
    if (source.is_table()) {
      const u32 words = map_parts_[i + 1] - map_parts_[i];
      index_of_.push_back(static_cast<u32>(tables_.size()));
      tables_.push_back({i, words - 1,
                         TableGroups(std::span(map_).subspan(map_parts_[i], words),
                                     least_array_length(source, host))});
    } else {
      auto& alike = source.is_sampler ? sampler_sources_ : image_sources_;
      index_of_.push_back(static_cast<u32>(alike.size()));
      alike.push_back(i);
    }
    if (source.uses & kUseWrite) {
      most_written += source.is_table() ? tables_.back().groups.most_distinct() : 1;
    }
  }
  images_.resize(image_sources_.size());
  samplers_.resize(sampler_sources_.size());
  if (recipe.images.reads_and_writes) written_bases_.reserve(most_written);
}

void ImageResolver::run(Resolver& resolver, const GuestMemory& memory, std::span<u32> key,
                        Tables tables) noexcept {
  const u32* const temps = resolver.temps().data();
  heap_views_.clear();
  if (std::exchange(all_added_uses_, 0) != 0) std::ranges::fill(added_uses_, 0);

  ImageWords* image = images_.data();
  for (const u32 index : image_sources_) {
    const DescriptorSource& source = sources_[index];
    gather_words(source, temps, *image);
    const ImageKey made = image_key(*image, source.uses, recipe_.arch, host_);
    key[source.key_word] = made.bits();
    std::ranges::copy(*image++, &map_[map_parts_[index]]);
    add_to_partners(index, uses_of_partners(made, host_));
  }
  const std::span listed = tables == Tables::Listed ? std::span(tables_) : std::span<Table>();
  for (const bool samplers : {false, true}) {
    for (Table& table : listed) {
      if (sources_[table.source].is_sampler == samplers) list_table(table, resolver, memory);
    }
  }
  SamplerWords* sampler = samplers_.data();
  for (const u32 index : sampler_sources_) {
    gather_words(sources_[index], temps, *sampler);
    const SamplerKey made = sampler_key(*sampler, uses(index), recipe_.arch);
    key[sources_[index].key_word] = made.bits();
    std::ranges::copy(*sampler++, &map_[map_parts_[index]]);
    if (made.bits() != 0) add_to_partners(index, uses_of_partners(made));
  }

  if (listed.size() != tables_.size()) return;  // `use_heap` makes every key again.
  constexpr u32 kFromSamplers = kUseWithBorder | kUseWithForcedSrgb | kUseLevels;
  if (recipe_.images.reads_and_writes || (all_added_uses_ & kFromSamplers)) key_images_again(key);
  for (Table& table : tables_) {
    const TableKey made = table.groups.finish();
    store_table_key(table.gpu_owned ? TableKey{.gpu_owned = 1} : made, key, sources_[table.source]);
  }
}

void ImageResolver::add_to_partners(u32 source, u32 uses) {
  if (uses == 0) return;
  all_added_uses_ |= uses;
  for (const u32 partner : sources_[source].partners) added_uses_[partner] |= uses;
}

/// A table may be listed past its true end, where only garbage lies.
void ImageResolver::list_table(Table& table, Resolver& resolver, const GuestMemory& memory) {
  const DescriptorSource& source = sources_[table.source];
  const u32 paired = source.table.images;
  const WatchedMemory watched(memory);
  table.groups.clear();
  for (u32 entry = 0; entry < source.table.most_entries; ++entry) {
    resolver.run_table_operations(source.table, entry * source.table.stride, watched);
    const bool ended = has_ended(source.table, entry, resolver.temps());
    if (entry == table.entries && !ended) {
      table.groups.add_mark(kPastTable);
      break;
    }
    table.gpu_owned = watched.gpu_owned;
    ImageWords words;
    gather_words(source, resolver.temps().data(), words);
    if (!source.is_sampler) {
      add_image(table, words, memory);
    } else if (ended || paired == DescriptorTable::kNoSource ||
               tables_[index_of_[paired]].groups.is_usable(entry)) {
      add_sampler(table, words);
    } else {
      table.groups.add_mark(kNoDescriptor);
    }
    if (ended) break;
  }

  u32 wanted = 0;
  for (const TableGroups::Distinct& each : table.groups.distinct()) {
    if (!each.usable) continue;
    wanted |= source.is_sampler ? uses_of_partners(SamplerKey::from_bits(each.key))
                                : uses_of_partners(ImageKey::from_bits(each.key), host_);
  }
  add_to_partners(table.source, wanted);
}

/// Whether this entry, whose operations have just run, and every later one lie past the table's
/// V#s.
bool ImageResolver::has_ended(const DescriptorTable& table, u32 entry,
                              std::span<const u32> temps) const {
  const auto is_past = [&](u32 index) {
    const auto [first, second, third, offset_temp] = recipe_.operations[index].in;
    const isa::BufferDescriptor buffer{{temps[first], temps[second], temps[third]}};
    const u32 offset = temps[offset_temp];
    if ((offset & ~3U) < buffer.scalar_size()) return false;
    // Unless it only picks a field of the entry, what is added may wrap a large index round.
    const u64 last_offset = offset + u64{table.most_entries - 1 - entry} * table.stride;
    return offset - entry * table.stride < table.stride || high_half(last_offset) == 0;
  };
  return !table.bounded_loads.empty() && std::ranges::all_of(table.bounded_loads, is_past);
}

void ImageResolver::add_image(Table& table, const ImageWords& words, const GuestMemory& memory) {
  if (isa::image_type(words) == isa::ImageType::Null) return table.groups.add_mark(kNoDescriptor);
  const ImageKey made = image_key(words, sources_[table.source].uses, recipe_.arch, host_);
  if (made.type == isa::ImageType::Null) return table.groups.add_mark(kNoDescriptor);
  if (made.refused()) return table.groups.add_mark(kUnusableDescriptor);
  if (TableGroups::Distinct* added = table.groups.add(words)) {
    std::array<std::byte, 4> first_texel{};
    added->key = made.bits();
    added->usable =
        memory.read(isa::image_base(words, recipe_.arch), first_texel) != ReadStatus::Unmapped;
  }
}

void ImageResolver::add_sampler(Table& table, const ImageWords& words) {
  if (TableGroups::Distinct* added = table.groups.add(words)) {
    added->key = sampler_key(sampler_part(words), uses(table.source), recipe_.arch).bits();
  }
}

void ImageResolver::list_written_bases() {
  written_bases_.clear();
  const auto add = [&](const ImageWords& words) {
    written_bases_.push_back(isa::image_base(words, recipe_.arch));
  };
  for (const u32 source : image_sources_) {
    if (sources_[source].uses & kUseWrite) add(images_[index_of_[source]]);
  }
  for (Table& table : tables_) {
    if (!(sources_[table.source].uses & kUseWrite)) continue;
    for (const TableGroups::Distinct& each : table.groups.distinct()) add(each.words);
  }
  std::ranges::sort(written_bases_);
}

/// A load must see the lane's own store, even one made through another T#.
u32 ImageResolver::final_image_key(const ImageWords& words, u32 source) const {
  const u64 base = isa::image_base(words, recipe_.arch);
  const bool written =
      (uses(source) & kUseFetch) && std::ranges::binary_search(written_bases_, base);
  return image_key(words, uses(source) | use_if(written, kUseWrite), recipe_.arch, host_).bits();
}

/// Once the samplers and all the written images are known.
void ImageResolver::key_images_again(std::span<u32> key) {
  if (recipe_.images.reads_and_writes) list_written_bases();
  for (const u32 source : image_sources_) {
    key[sources_[source].key_word] = final_image_key(images_[index_of_[source]], source);
  }
  for (Table& table : tables_) {
    if (sources_[table.source].is_sampler) continue;
    for (TableGroups::Distinct& each : table.groups.distinct()) {
      each.key = final_image_key(each.words, table.source);
      if (ImageKey::from_bits(each.key).refused()) each.usable = false;
    }
  }
}

ImageWords ImageResolver::words_of(const Binding& binding, u32 group, u32 element) const {
  if (binding.index >= sources_.size()) return {};
  const DescriptorSource& source = sources_[binding.index];
  if (!heap_views_.empty() && heap_views_[binding.index] != nullptr)
    return heap_->element(*heap_views_[binding.index], group, element);
  const u32 index = index_of_[binding.index];
  if (source.is_table()) return tables_[index].groups.element(group, element);
  if (!source.is_sampler) return images_[index];
  ImageWords words{};
  std::ranges::copy(samplers_[index], words.begin());
  return words;
}

ImageView ImageResolver::describe_image(const Binding& binding, u32 element) const {
  const u32 group = std::bit_cast<ImageViewKind>(binding.view).group;
  return image_view(words_of(binding, group, element), recipe_.arch, binding);
}

SamplerState ImageResolver::describe_sampler(const Binding& binding, u32 element) const {
  const u32 group = std::bit_cast<SamplerKind>(binding.view).group;
  return sampler_state(sampler_part(words_of(binding, group, element)), binding);
}

void default_image_key(const Recipe& recipe, std::vector<u32>& key) {
  const Host host;
  const u32 first = KeyLayout(recipe).images;
  for (u32 index = 0; index < recipe.images.sources.size(); ++index) {
    const DescriptorSource& source = recipe.images.sources[index];
    // Every access can use 32-bit floats, but only four components show all that a load gives.
    const bool narrow = (source.uses & (kUseCompare | kUseAtomic)) != 0;
    const isa::ImageDescriptor image{
        .type = source.declared_type,
        .format = {narrow ? isa::DataFormat::D32 : isa::DataFormat::D32_32_32_32,
                   isa::NumberFormat::Float},
        .extent = {2, 2, 1},
        .levels = 2};
    const SamplerWords sampler = isa::encode_sampler(
        {.linear_mag = true, .linear_min = true, .mip = isa::MipFilter::Linear});
    const u32 made = source.is_sampler ? sampler_key(sampler, source.uses, recipe.arch).bits()
                                       : image_key(isa::encode_image(image, recipe.arch),
                                                   source.uses, recipe.arch, host)
                                             .bits();
    if (source.is_untraced) {
      key.insert(key.end(), {index, 1, made, 1});
      continue;
    }
    key[first + source.key_word] = made;
    if (source.is_table()) {
      const bool goes_on =
          source.table.most_entries > host.max_table_entries && source.table.bounded_loads.empty();
      store_table_key({.goes_on = goes_on,
                       .has_unusable = goes_on,
                       .keys = {made},
                       .lengths = {std::bit_ceil(least_array_length(source, host))}},
                      std::span(key).subspan(first), source);
    }
  }
}

}  // namespace relane::resources
