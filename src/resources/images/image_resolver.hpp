#pragma once

#include <span>
#include <vector>

#include "relane/images.hpp"
#include "resources/images/table_groups.hpp"

namespace relane::resources {

struct Recipe;
class Resolver;

/// The part of a Resolver that gathers T#s and S#s and makes their keys.
class ImageResolver {
 public:
  /// `recipe` must outlive it.
  ImageResolver(const Recipe& recipe, const Host& host);

  /// Once the resolver has run its own steps. `key` is the key's words for images.
  void run(Resolver& resolver, const GuestMemory& memory, std::span<u32> key) noexcept;

  std::span<const ImageWords> images() const { return images_; }
  std::span<const SamplerWords> samplers() const { return samplers_; }
  std::span<const u32> map() const { return map_; }
  ImageView describe_image(const Binding& binding, u32 element) const;
  SamplerState describe_sampler(const Binding& binding, u32 element) const;

 private:
  struct Table {
    u32 source = 0;
    u32 first_entry = 0;
    u32 entries = 0;
    TableGroups groups;
  };

  void key_aliases_as_written(std::span<u32> key) const;
  void list_table(Table& table, Resolver& resolver, const GuestMemory& memory, std::span<u32> key);
  void add_entry(Table& table, u32 entry, const ImageWords& words, const GuestMemory& memory);
  ImageWords words_of(const Binding& binding, u32 group, u32 element) const;

  const std::vector<DescriptorSource>& sources_;
  bool gfx10_;
  bool reads_and_writes_;
  Host host_;
  /// Each source's index in `images_`, `samplers_` or `tables_`; and the other way round.
  std::vector<u32> index_of_;
  std::vector<const DescriptorSource*> image_sources_;
  std::vector<const DescriptorSource*> sampler_sources_;
  std::vector<ImageWords> images_;
  std::vector<SamplerWords> samplers_;
  std::vector<Table> tables_;
  std::vector<u32> map_;
  /// What this draw's images add to every sampler's uses.
  u32 sampler_uses_ = 0;
};

/// Fills in the key of a draw whose images hold floats or normalised numbers, with the type that
/// each is accessed as, and whose samplers are ordinary.
void default_image_key(const Recipe& recipe, std::span<u32> key);

}  // namespace relane::resources
