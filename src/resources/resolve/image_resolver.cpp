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

constexpr u32 kUsesFromSamplers = kUseWithBorder | kUseWithForcedSrgb | kUseLevels;

/// Notes what a table reads, and whether the GPU owns any of it.
class WatchedMemory final : public GuestMemory {
 public:
  WatchedMemory(const GuestMemory& memory, ReadLog& log, Resolver& resolver)
      : memory_(memory), log_(log), resolver_(resolver) {}

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    const ReadStatus status = memory_.read(address, out);
    log_.note_read({address, out.size()});
    if (status != ReadStatus::GpuOwned) return status;
    gpu_owned = true;
    resolver_.note_gpu_owned({address, out.size()});
    return ReadStatus::Unmapped;
  }

  mutable bool gpu_owned = false;

 private:
  const GuestMemory& memory_;
  ReadLog& log_;
  Resolver& resolver_;
};

/// Floats, with the type that the source is accessed as.
ImageWords ordinary_image(const DescriptorSource& source, Arch arch) {
  // Every access can use 32-bit floats, but only four components show all that a load gives.
  const bool narrow = (source.uses & (kUseCompare | kUseAtomic)) != 0;
  return isa::encode_image(
      {.type = source.declared_type,
       .format = {narrow ? isa::DataFormat::D32 : isa::DataFormat::D32_32_32_32,
                  isa::NumberFormat::Float},
       .extent = {2, 2, 1},
       .levels = 2},
      arch);
}

SamplerWords ordinary_sampler() {
  return isa::encode_sampler(
      {.linear_mag = true, .linear_min = true, .mip = isa::MipFilter::Linear});
}

size_t count_entries(const Recipe& recipe, const Host& host) {
  if (recipe.images.tables == 0) return 0;
  return descriptor_map_parts(recipe.images, host.max_table_entries).back();
}

template <typename Words>
void gather_words(const DescriptorSource& source, const u32* temps, Words& words) {
  for (u32 i = 0; i < words.size(); ++i) words[i] = temps[source.temps[i]];
}

bool has_shape(const ImageWords& words, const ImageShape& shape, const ImageShape& mask) {
  const auto given = std::bit_cast<ImageShape>(words);
  return (((given[0] ^ shape[0]) & mask[0]) | ((given[1] ^ shape[1]) & mask[1]) |
          ((given[2] ^ shape[2]) & mask[2]) | (given[3] ^ shape[3])) == 0;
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
    : recipe_(recipe),
      sources_(recipe.images.sources),
      host_(host),
      nulls_(divide_up<size_t>(sources_.size(), 32)),
      table_reads_(count_entries(recipe, host)),
      uses_at_walk_(sources_.size()),
      added_uses_(sources_.size()) {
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
  for (const u32 index : image_sources_) {
    const DescriptorSource& source = sources_[index];
    bound_images_.push_back(ordinary_image(source, recipe.arch));
    LoneImage& image =
        lone_images_.emplace_back(LoneImage{index, source.key_word, map_parts_[index]});
    const auto is_apart = [](u32 one, u32 next) { return next != one + 1; };
    if (std::ranges::adjacent_find(source.temps, is_apart) == source.temps.end())
      image.first_temp = source.temps[0];
    image.keyed_bits = std::bit_cast<ImageShape>(keyed_image_bits(source.uses, recipe.arch));
    key_anew(image, {});
  }
  bound_samplers_.resize(samplers_.size(), ordinary_sampler());
  if (!tables_.empty()) find_table_inputs();
  if (recipe.images.reads_and_writes) written_bases_.reserve(most_written);
}

void ImageResolver::run(Resolver& resolver, const GuestMemory& memory, std::span<u32> key,
                        Tables tables) noexcept {
  const u32* const temps = resolver.temps().data();
  heap_views_.clear();
  gather_images(temps, key);
  if (!tables_.empty() && tables == Tables::LeftToHeap) {
    table_reads_.clear();
    return gather_samplers(temps, key);  // `use_heap` makes every key again.
  }
  const bool reuses = tables_.empty() || tables_are_unchanged(temps, memory);
  if (reuses) {
    for (const Table& table : tables_) add_to_partners(table.source, table.uses_of_partners);
    gather_samplers(temps, key);
  }
  if (!tables_.empty() && (!reuses || added_uses_ != uses_at_walk_)) {
    walk_tables(resolver, memory, key);
  } else if (recipe_.images.reads_and_writes && tables_.empty()) {
    list_written_bases();
  }
  if (recipe_.images.reads_and_writes || (all_added_uses_ & kUsesFromSamplers)) {
    for (const u32 source : image_sources_)
      key[sources_[source].key_word] = final_image_key(bound_images_[index_of_[source]], source);
  }
  for (const Table& table : tables_) store_table_key(table.key, key, sources_[table.source]);
}

void ImageResolver::gather_images(const u32* temps, std::span<u32> key) {
  if (std::exchange(all_added_uses_, 0) != 0) std::ranges::fill(added_uses_, 0);
  std::ranges::fill(nulls_, 0);
  ImageWords* words = images_.data();
  ImageWords* bound = bound_images_.data();
  u32* const map = map_.data();
  for (LoneImage& image : lone_images_) {
    if (image.first_temp) {
      std::memcpy(words, temps + *image.first_temp, sizeof *words);
    } else {
      gather_words(sources_[image.source], temps, *words);
    }
    // One draw's texture is mostly of the same kind as the last's, and so has its key.
    if (!has_shape(*words, image.shape, image.keyed_bits)) key_anew(image, *words);
    if (image.is_null) {
      nulls_[image.source / 32] |= 1U << image.source % 32;
    } else {
      *bound = *words;
    }
    key[image.key_word] = image.key;
    std::memcpy(map + image.map_part, bound++, sizeof *words);
    ++words;
    if (image.uses_of_partners != 0) add_to_partners(image.source, image.uses_of_partners);
  }
}

void ImageResolver::key_anew(LoneImage& image, const ImageWords& words) {
  const DescriptorSource& source = sources_[image.source];
  const auto key_of = [&](const ImageWords& given) {
    return image_key(given, source.uses, recipe_.arch, host_);
  };
  ImageKey made = key_of(words);
  image.is_null = made.type == isa::ImageType::Null;
  if (image.is_null) {
    ImageWords& last = bound_images_[index_of_[image.source]];
    if (ImageKey::from_bits(image.key).refused()) last = ordinary_image(source, recipe_.arch);
    made = key_of(last);
  }
  image.shape = std::bit_cast<ImageShape>(words);
  image.key = made.bits();
  image.uses_of_partners = uses_of_partners(made, host_);
}

void ImageResolver::gather_samplers(const u32* temps, std::span<u32> key) {
  for (size_t i = 0; i < samplers_.size(); ++i) {
    const u32 index = sampler_sources_[i];
    const DescriptorSource& source = sources_[index];
    gather_words(source, temps, samplers_[i]);
    const bool is_unused =
        std::ranges::all_of(source.partners, [&](u32 image) { return is_null(image); });
    if (!is_unused) bound_samplers_[i] = samplers_[i];
    SamplerKey made = sampler_key(bound_samplers_[i], uses(index), recipe_.arch);
    if (is_unused && made.refused != isa::SamplerField{}) {
      bound_samplers_[i] = ordinary_sampler();
      made = sampler_key(bound_samplers_[i], uses(index), recipe_.arch);
    }
    key[source.key_word] = made.bits();
    std::memcpy(&map_[map_parts_[index]], &bound_samplers_[i], sizeof(SamplerWords));
    if (made.bits() != 0) add_to_partners(index, uses_of_partners(made));
  }
}

bool ImageResolver::copy_nulls(u32* out) const {
  u32 any = 0;
  for (const u32 bits : nulls_) any |= * out++ = bits;
  return any != 0;
}

/// The temps that a walk reads and does not write itself.
void ImageResolver::find_table_inputs() {
  std::vector<u8> is_listed(recipe_.initial_temps.size());
  const auto add = [&](std::span<const Temp> temps) {
    for (const Temp temp : temps) {
      if (temp != kNoTemp && std::exchange(is_listed[temp], 1) == 0)
        table_inputs_.emplace_back(temp, 0);
    }
  };
  for (const Table& table : tables_) is_listed[sources_[table.source].table.selector_temp] = 1;
  for (const Operation& each :
       std::span(recipe_.operations).subspan(recipe_.first_table_operation)) {
    add(each.in);
    std::fill_n(is_listed.begin() + each.out, each.count, 1);
  }
  for (const DescriptorSource& source : sources_) {
    if (source.is_table() || (recipe_.images.reads_and_writes && (source.uses & kUseWrite)))
      add(source.temps);
  }
}

bool ImageResolver::tables_are_unchanged(const u32* temps, const GuestMemory& memory) const {
  const auto is_same = [&](std::pair<u32, u32> input) {
    return temps[input.first] == input.second;
  };
  return std::ranges::all_of(table_inputs_, is_same) && table_reads_.matches(memory);
}

void ImageResolver::walk_tables(Resolver& resolver, const GuestMemory& memory, std::span<u32> key) {
  const u32* const temps = resolver.temps().data();
  ++table_version_;
  table_reads_.clear();
  gather_images(temps, key);
  for (const bool samplers : {false, true}) {
    for (Table& table : tables_) {
      if (sources_[table.source].is_sampler == samplers) list_table(table, resolver, memory);
    }
  }
  gather_samplers(temps, key);
  if (recipe_.images.reads_and_writes) list_written_bases();
  if (recipe_.images.reads_and_writes || (all_added_uses_ & kUsesFromSamplers)) key_tables_again();
  for (Table& table : tables_) {
    table.key = table.groups.finish();
    if (table.gpu_owned) table.key = {.gpu_owned = 1};
  }
  std::ranges::copy(added_uses_, uses_at_walk_.begin());
  for (auto& [temp, value] : table_inputs_) value = temps[temp];
  if (!std::ranges::any_of(tables_, &Table::gpu_owned)) table_reads_.seal(memory);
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
  const WatchedMemory watched(memory, table_reads_, resolver);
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
  table.uses_of_partners = wanted;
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
    const u64 base = isa::image_base(words, recipe_.arch);
    added->usable = memory.read(base, first_texel) != ReadStatus::Unmapped;
    if (!added->usable) table_reads_.note_missing_texels(base);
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
    if ((sources_[source].uses & kUseWrite) && !is_null(source)) add(images_[index_of_[source]]);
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
void ImageResolver::key_tables_again() {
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
  if (!source.is_sampler) return bound_images_[index];
  ImageWords words{};
  std::ranges::copy(bound_samplers_[index], words.begin());
  return words;
}

ImageView ImageResolver::describe_image(const Binding& binding, u32 element) const {
  const u32 group = std::bit_cast<ImageViewKind>(binding.view).group;
  const ImageView view = image_view(words_of(binding, group, element), recipe_.arch, binding);
  const bool in_heap = binding.index < heap_views_.size() && heap_views_[binding.index] != nullptr;
  if (binding.index >= sources_.size() || in_heap || !is_null(binding.index)) return view;
  const bool is_cube = std::bit_cast<ImageViewKind>(binding.view).cube;
  return {.samples = view.samples,
          .vk_format = view.vk_format,
          .vk_view_type = view.vk_view_type,
          .layers = is_cube ? isa::kCubeFaces : 1,
          .is_null = true};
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
    const u32 made =
        source.is_sampler
            ? sampler_key(ordinary_sampler(), source.uses, recipe.arch).bits()
            : image_key(ordinary_image(source, recipe.arch), source.uses, recipe.arch, host).bits();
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
