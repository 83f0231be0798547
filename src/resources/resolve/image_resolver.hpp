#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "relane/images.hpp"
#include "resources/image_keys.hpp"
#include "resources/resolve/heap.hpp"
#include "resources/resolve/read_log.hpp"
#include "resources/resolve/table_groups.hpp"

namespace relane::resources {

struct Recipe;
class Resolver;

enum class Tables : u8 { Listed, LeftToHeap };

/// A T#, in words that are quick to compare.
using ImageShape = std::array<u64, 4>;

/// The part of a Resolver that gathers T#s and S#s and makes their keys.
class ImageResolver {
 public:
  /// `recipe` must outlive it.
  ImageResolver(const Recipe& recipe, const Host& host);
  /// Its tables point into its map.
  ImageResolver(const ImageResolver&) = delete;
  ImageResolver& operator=(const ImageResolver&) = delete;

  /// Once the resolver has run its own operations. `key` is the key's words for images.
  void run(Resolver& resolver, const GuestMemory& memory, std::span<u32> key,
           Tables tables) noexcept;

  /// Writes a bit for each source that is a null T#, and says whether any is.
  bool copy_nulls(u32* out) const;

  /// These two take the whole key, once it is otherwise complete.
  bool needs_heap(std::span<const u32> key) const;
  void use_heap(const std::shared_ptr<DescriptorHeap::Contents>& heap, std::vector<u32>& key);

  std::span<const ImageWords> images() const { return images_; }
  std::span<const SamplerWords> samplers() const { return samplers_; }
  std::span<const u32> map() const { return map_; }
  u64 table_version() const { return table_version_; }
  ImageView describe_image(const Binding& binding, u32 element) const;
  SamplerState describe_sampler(const Binding& binding, u32 element) const;

 private:
  struct Table {
    u32 source = 0;
    u32 entries = 0;
    TableGroups groups;
    bool gpu_owned = false;
    /// What its descriptors add to their partners' uses.
    u32 uses_of_partners = 0;
    TableKey key;
  };

  /// A T# that comes from no table, with what its last one gave.
  struct LoneImage {
    u32 source = 0;
    u32 key_word = 0;
    u32 map_part = 0;
    /// The first of its temps, if they lie together.
    std::optional<u32> first_temp;
    ImageShape shape{};
    ImageShape keyed_bits{};
    bool is_null = false;
    u32 key = 0;
    u32 uses_of_partners = 0;
  };

  u32 uses(u32 source) const { return sources_[source].uses | added_uses_[source]; }
  void add_to_partners(u32 source, u32 uses);
  bool is_null(u32 source) const { return test_bit(nulls_[source / 32], source % 32); }
  void gather_images(const u32* temps, std::span<u32> key);
  void key_anew(LoneImage& image, const ImageWords& words);
  void gather_samplers(const u32* temps, std::span<u32> key);
  void find_table_inputs();
  bool tables_are_unchanged(const u32* temps, const GuestMemory& memory) const;
  void walk_tables(Resolver& resolver, const GuestMemory& memory, std::span<u32> key);
  void list_table(Table& table, Resolver& resolver, const GuestMemory& memory);
  bool has_ended(const DescriptorTable& table, u32 entry, std::span<const u32> temps) const;
  void add_image(Table& table, const ImageWords& words, const GuestMemory& memory);
  void add_sampler(Table& table, const ImageWords& words);
  void list_written_bases();
  u32 final_image_key(const ImageWords& words, u32 source) const;
  void key_tables_again();
  TableKey table_key(u32 source, std::span<const u32> key) const;
  bool is_out_of_reach(u32 source, std::span<const u8> left, std::span<const u32> key) const;
  void key_beside_heap(u32 source, bool in_heap, std::span<u32> key);
  ImageWords words_of(const Binding& binding, u32 group, u32 element) const;

  const Recipe& recipe_;
  const std::vector<DescriptorSource>& sources_;
  Host host_;
  bool has_untraced_ = std::ranges::any_of(sources_, &DescriptorSource::is_untraced);
  /// Each source's index in `images_`, `samplers_` or `tables_`; and the other way round.
  std::vector<u32> index_of_;
  std::vector<u32> image_sources_;
  std::vector<u32> sampler_sources_;
  std::vector<ImageWords> images_;
  std::vector<SamplerWords> samplers_;
  /// What is keyed and bound for each. A null T# has its last one here, and so does an S# that
  /// samples only null ones, so that they make no key of their own.
  std::vector<ImageWords> bound_images_;
  std::vector<SamplerWords> bound_samplers_;
  std::vector<LoneImage> lone_images_;
  std::vector<u32> nulls_;
  std::vector<Table> tables_;
  /// All that the last walk of the tables depended on: memory, temps with their values, and uses.
  ReadLog table_reads_;
  std::vector<std::pair<u32, u32>> table_inputs_;
  std::vector<u32> uses_at_walk_;
  u64 table_version_ = 0;
  std::vector<u32> map_parts_;
  std::vector<u32> map_;
  /// What this draw's descriptors add to each source's uses, and to any.
  std::vector<u32> added_uses_;
  u32 all_added_uses_ = 0;
  /// In order. Listed only for a shader that loads texels too.
  std::vector<u64> written_bases_;
  /// The last that was used. For each source its view there, or null; empty if this draw uses none.
  std::shared_ptr<DescriptorHeap::Contents> heap_;
  std::vector<const HeapView*> heap_views_;
};

/// Fills in the key of a draw whose images hold floats or normalised numbers, with the type that
/// each is accessed as, and whose samplers are ordinary.
void default_image_key(const Recipe& recipe, std::vector<u32>& key);

}  // namespace relane::resources
