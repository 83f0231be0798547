#include "resources/images/image_resolver.hpp"

#include <cstring>

#include "resources/images/keys.hpp"
#include "resources/images/views.hpp"
#include "resources/resolver.hpp"

namespace relane::resources {
namespace {

/// Notes how a table entry's reads went.
class WatchedMemory final : public GuestMemory {
 public:
  explicit WatchedMemory(const GuestMemory& memory) : memory_(memory) {}

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    const ReadStatus status = memory_.read(address, out);
    any_read |= status == ReadStatus::Ok;
    gpu_owned |= status == ReadStatus::GpuOwned;
    return status == ReadStatus::Ok ? status : ReadStatus::Unmapped;
  }

  mutable bool any_read = false;
  mutable bool gpu_owned = false;

 private:
  const GuestMemory& memory_;
};

template <typename Words>
void gather_words(const DescriptorSource& source, const u32* cells, Words& words) {
  for (u32 i = 0; i < words.size(); ++i) words[i] = cells[source.cells[i]];
}

SamplerWords sampler_part(const ImageWords& words) {
  return {words[0], words[1], words[2], words[3]};
}

void store_table_key(const TableKey& table, std::span<u32> key, const DescriptorSource& source) {
  std::memcpy(&key[source.key_word], &table, sizeof table);
}

/// Each element of a switch costs code, so there the arrays start shorter.
u32 least_array_length(const DescriptorSource& source, const Host& host) {
  const u32 length = host.features.has(Feature::DescriptorIndexing) ? 16 : 4;
  return std::min(source.is_sampler ? length / 4 : length, source.table.most_entries);
}

}  // namespace

ImageResolver::ImageResolver(const Recipe& recipe, const Host& host)
    : sources_(recipe.images.sources),
      gfx10_(recipe.gfx10),
      reads_and_writes_(recipe.images.reads_and_writes),
      host_(host) {
  for (const DescriptorSource& source : sources_) {
    if (source.is_table()) {
      const u32 entries = mapped_entries(source.table, host.max_table_entries);
      tables_.push_back({static_cast<u32>(index_of_.size()), static_cast<u32>(map_.size()), entries,
                         TableGroups(entries, least_array_length(source, host))});
      index_of_.push_back(static_cast<u32>(tables_.size()) - 1);
      map_.resize(map_.size() + entries + 1, kNoDescriptor);
    } else {
      auto& alike = source.is_sampler ? sampler_sources_ : image_sources_;
      index_of_.push_back(static_cast<u32>(alike.size()));
      alike.push_back(&source);
    }
  }
  images_.resize(image_sources_.size());
  samplers_.resize(sampler_sources_.size());
}

void ImageResolver::run(Resolver& resolver, const GuestMemory& memory,
                        std::span<u32> key) noexcept {
  const u32* const cells = resolver.cells().data();
  sampler_uses_ = 0;
  ImageWords* image = images_.data();
  for (const DescriptorSource* source : image_sources_) {
    gather_words(*source, cells, *image);
    const ImageKey made = image_key(*image++, source->uses, gfx10_, host_);
    key[source->key_word] = made.bits();
    if (is_sampled_as_bits(made)) sampler_uses_ = kUseWithBits;
  }
  if (reads_and_writes_) key_aliases_as_written(key);
  for (const bool samplers : {false, true}) {
    for (Table& table : tables_) {
      if (sources_[table.source].is_sampler == samplers) list_table(table, resolver, memory, key);
    }
  }
  SamplerWords* sampler = samplers_.data();
  for (const DescriptorSource* source : sampler_sources_) {
    gather_words(*source, cells, *sampler);
    key[source->key_word] = sampler_key(*sampler++, source->uses | sampler_uses_).bits();
  }
}

/// A load must see the lane's own store, even one made through another T#.
void ImageResolver::key_aliases_as_written(std::span<u32> key) const {
  for (u32 written = 0; written < images_.size(); ++written) {
    if (!(image_sources_[written]->uses & kUseWrite)) continue;
    for (u32 other = 0; other < images_.size(); ++other) {
      const DescriptorSource& source = *image_sources_[other];
      if (!(source.uses & kUseFetch) ||
          isa::image_base(images_[written]) != isa::image_base(images_[other]))
        continue;
      key[source.key_word] =
          image_key(images_[other], source.uses | kUseWrite, gfx10_, host_).bits();
    }
  }
}

void ImageResolver::list_table(Table& table, Resolver& resolver, const GuestMemory& memory,
                               std::span<u32> key) {
  const DescriptorSource& source = sources_[table.source];
  const WatchedMemory watched(memory);
  const auto reaches = [&](u32 entry) {
    watched.any_read = false;
    resolver.run_table_steps(source.table, entry * source.table.stride, watched);
    return watched.any_read || !source.table.loads;
  };

  table.groups.clear();
  for (u32 entry = 0; entry < table.entries; ++entry) {
    ImageWords words{};
    if (reaches(entry)) gather_words(source, resolver.cells().data(), words);
    add_entry(table, entry, words, memory);
  }
  TableKey made = table.groups.finish(std::span(map_).subspan(table.first_entry, table.entries));
  if (watched.gpu_owned) made = {.problem = TableKey::GpuOwned};
  if (source.table.has_end && table.entries < source.table.most_entries && reaches(table.entries)) {
    made = {.problem = TableKey::TooLong};
  }
  store_table_key(made, key, source);
}

/// A table may be listed past its true end, where only garbage lies.
void ImageResolver::add_entry(Table& table, u32 entry, const ImageWords& words,
                              const GuestMemory& memory) {
  const DescriptorSource& source = sources_[table.source];
  if (source.is_sampler) {
    if (source.table.images != DescriptorTable::kNoSource) {
      const Table& images = tables_[index_of_[source.table.images]];
      if (entry >= images.entries || map_[images.first_entry + entry] == kNoDescriptor) {
        return table.groups.add_null();
      }
    }
    return table.groups.add(words,
                            sampler_key(sampler_part(words), source.uses | sampler_uses_).bits());
  }
  const ImageKey made = image_key(words, source.uses, gfx10_, host_);
  std::array<std::byte, 4> first_texel{};
  if (made.type == isa::ImageType::Null ||
      memory.read(isa::image_base(words), first_texel) == ReadStatus::Unmapped) {
    return table.groups.add_null();
  }
  if (is_sampled_as_bits(made)) sampler_uses_ = kUseWithBits;
  table.groups.add(words, made.bits());
}

ImageWords ImageResolver::words_of(const Binding& binding, u32 group, u32 element) const {
  if (binding.index >= sources_.size()) return {};
  const DescriptorSource& source = sources_[binding.index];
  const u32 index = index_of_[binding.index];
  if (source.is_table()) return tables_[index].groups.element(group, element);
  if (!source.is_sampler) return images_[index];
  ImageWords words{};
  std::ranges::copy(samplers_[index], words.begin());
  return words;
}

ImageView ImageResolver::describe_image(const Binding& binding, u32 element) const {
  const u32 group = std::bit_cast<ImageViewKind>(binding.view).group;
  return image_view(words_of(binding, group, element), gfx10_, binding);
}

SamplerState ImageResolver::describe_sampler(const Binding& binding, u32 element) const {
  const u32 group = std::bit_cast<SamplerKind>(binding.view).group;
  return sampler_state(sampler_part(words_of(binding, group, element)), binding);
}

void default_image_key(const Recipe& recipe, std::span<u32> key) {
  const Host host;
  for (const DescriptorSource& source : recipe.images.sources) {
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
    const u32 made = source.is_sampler ? sampler_key(sampler, source.uses).bits()
                                       : image_key(isa::encode_image(image, recipe.gfx10),
                                                   source.uses, recipe.gfx10, host)
                                             .bits();
    key[source.key_word] = made;
    if (source.is_table()) {
      store_table_key(
          {.keys = {made}, .lengths = {std::bit_ceil(least_array_length(source, host))}}, key,
          source);
    }
  }
}

}  // namespace relane::resources
