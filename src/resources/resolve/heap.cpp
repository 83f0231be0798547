#include "resources/resolve/heap.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "resources/image_keys.hpp"
#include "support/error.hpp"

namespace relane::resources {
namespace {

struct HashOfNumbers {
  static u32 add(u32 x, u32 y) { return x + y; }
  static std::array<u32, 2> multiply(u32 x, u32 y) { return {x * y, high_half(u64{x} * y)}; }
  static u32 mix(u32 x) {
    x = (x ^ x >> 15) * kHeapMixer;
    return x ^ x >> 15;
  }
};

/// Its place, and the view's groups brought up to date.
u32 sort_into(HeapView& view, u32 number, const ImageWords& words, const Host& host) {
  const HeapUse& use = view.use;
  u32 key = 0;
  if (use.is_sampler) {
    const SamplerKey made =
        sampler_key({words[0], words[1], words[2], words[3]}, use.uses, use.arch);
    view.uses_of_partners |= uses_of_partners(made);
    key = made.bits();
  } else {
    const ImageKey made = image_key(words, use.uses, use.arch, host);
    if (made.type == isa::ImageType::Null) return kNoDescriptor;
    if (made.refused()) return kUnusableDescriptor;
    view.uses_of_partners |= uses_of_partners(made, host);
    key = made.bits();
  }
  if (view.groups.size() == kMostHeapKinds && !view.group_of_key.contains(key))
    return kUnusableDescriptor;
  const auto [found, is_new] =
      view.group_of_key.try_emplace(key, static_cast<u32>(view.groups.size()));
  if (is_new) view.groups.push_back({key});
  std::vector<u32>& members = view.groups[found->second].members;
  members.push_back(number);
  return found->second << kMapGroupShift | static_cast<u32>(members.size() - 1);
}

}  // namespace

void DescriptorSet::clear() {
  descriptors_.resize(1);
  descriptors_[0].fill(~0U);
  rehash();
}

std::array<u32, 2> DescriptorSet::buckets_of(const ImageWords& words) const {
  const auto [first, second] = heap_hashes(HashOfNumbers{}, words, keys_);
  const auto mask = static_cast<u32>(buckets_.size() - 1);
  return {first & mask, second & mask};
}

/// On failure, some descriptor is left without a bucket.
bool DescriptorSet::place(u32 number) {
  constexpr u32 kMostEvictions = 128;
  u32 last = ~0U;
  for (u32 step = 0; step < kMostEvictions && number != 0; ++step) {
    const auto [first, second] = buckets_of(descriptors_[number]);
    last = first == last || (buckets_[first] != 0 && buckets_[second] == 0) ? second : first;
    std::swap(number, buckets_[last]);
  }
  return number == 0;
}

bool DescriptorSet::rehash() {
  constexpr u32 kMostTries = 16;
  for (u32 attempt = 0; attempt < kMostTries; ++attempt) {
    for (u32& key : keys_) key = static_cast<u32>(random_());
    buckets_.assign(std::bit_ceil(4 * descriptors_.size()), 0);
    u32 number = 1;
    while (number < descriptors_.size() && place(number)) ++number;
    if (number == descriptors_.size()) return true;
  }
  return false;
}

Result<bool> DescriptorSet::add(const ImageWords& words) {
  for (const u32 bucket : buckets_of(words)) {
    if (descriptors_[buckets_[bucket]] == words) return false;
  }
  if (descriptors_.size() == kMostHeapDescriptors) {
    return fail(ErrorKind::LimitExceeded, "a heap holds at most {} descriptors of a sort",
                kMostHeapDescriptors - 1);
  }
  descriptors_.push_back(words);
  const bool has_room = 5 * descriptors_.size() <= 2 * buckets_.size();
  if ((has_room && place(static_cast<u32>(descriptors_.size() - 1))) || rehash()) return true;
  descriptors_.pop_back();
  rehash();
  return fail(ErrorKind::LimitExceeded, "the heap's descriptors collide under every hash");
}

u32 DescriptorSet::append_to(std::vector<u32>& words) const {
  const auto offset = static_cast<u32>(words.size());
  const auto count = static_cast<u32>(buckets_.size());
  words.insert(words.end(), keys_.begin(), keys_.end());
  words.resize(offset + kHeapBucketsWord);
  words[offset + kHeapMaskWord] = count - 1;
  words[offset + kHeapDescriptorsWord] = offset + kHeapBucketsWord + count;
  words.insert(words.end(), buckets_.begin(), buckets_.end());
  for (const ImageWords& each : descriptors_) words.insert(words.end(), each.begin(), each.end());
  return offset;
}

}  // namespace relane::resources

namespace relane {

using resources::HeapView;

Result<bool> DescriptorHeap::Contents::add(bool is_sampler, const ImageWords& descriptor) {
  Result<bool> is_new = sets[is_sampler ? 1 : 0].add(descriptor);
  if (!is_new || *is_new) words.clear();
  return is_new;
}

const HeapView& DescriptorHeap::Contents::view_for(bool is_sampler, u32 uses, Arch arch,
                                                   const Host& host) {
  if (words.empty()) {
    for (u32 i = 0; i < sets.size(); ++i) set_offsets[i] = sets[i].append_to(words);
    for (HeapView& view : views) view.offset.reset();
  }
  const resources::HeapUse use{is_sampler, uses, arch, host.features.has(Feature::RobustImages),
                               host.missing_formats};
  const auto found = std::ranges::find(views, use, &HeapView::use);
  HeapView& view = found != views.end() ? *found : views.emplace_back(HeapView{use});
  if (view.offset) return view;

  const auto descriptors = sets[is_sampler ? 1 : 0].descriptors();
  if (view.places.empty()) view.places.push_back(resources::kUnusableDescriptor);
  for (auto number = static_cast<u32>(view.places.size()); number < descriptors.size(); ++number)
    view.places.push_back(resources::sort_into(view, number, descriptors[number], host));
  view.offset = static_cast<u32>(words.size());
  words.insert(words.end(), view.places.begin(), view.places.end());
  return view;
}

ImageWords DescriptorHeap::Contents::element(const HeapView& view, u32 group, u32 index) const {
  if (group >= view.groups.size()) return {};
  const std::vector<u32>& members = view.groups[group].members;
  return sets[view.use.is_sampler ? 1 : 0]
      .descriptors()[members[index < members.size() ? index : 0]];
}

DescriptorHeap::DescriptorHeap(u32 least_array_length) : contents_(std::make_shared<Contents>()) {
  contents_->least_array_length = std::min(least_array_length, resources::kMostHeapDescriptors);
}

Result<bool> DescriptorHeap::add_image(const ImageWords& words) {
  return contents_->add(false, words);
}

Result<bool> DescriptorHeap::add_sampler(const SamplerWords& words) {
  ImageWords padded{words[0], words[1], words[2], words[3]};
  isa::ssharp::DERIV_ADJUST_VALUES.set(padded, 0);
  return contents_->add(true, padded);
}

void DescriptorHeap::clear() {
  for (resources::DescriptorSet& set : contents_->sets) set.clear();
  for (HeapView& view : contents_->views) view = {view.use};
  contents_->words.clear();
}

std::span<const u32> DescriptorHeap::words() const noexcept { return contents_->words; }

std::vector<MissingDescriptor> read_missing_descriptors(std::span<const std::byte> buffer) {
  std::vector<MissingDescriptor> found;
  for (; buffer.size() >= sizeof(MissingDescriptor);
       buffer = buffer.subspan(sizeof(MissingDescriptor))) {
    MissingDescriptor record;
    std::memcpy(static_cast<void*>(&record), buffer.data(), sizeof record);
    if (record.kind != MissingDescriptor::Kind::None) found.push_back(record);
  }
  return found;
}

}  // namespace relane
