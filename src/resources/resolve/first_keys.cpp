// The first release's keys had no identity after their flags, and two bits for a bounds rule.
#include "resources/resolve/first_keys.hpp"

#include <algorithm>
#include <array>

#include "resources/resolve/resolver.hpp"

namespace relane::resources {
namespace {

/// Binds a descriptor of the kind that gave the old words.
BufferKey convert_first_buffer(BufferUse use, Arch arch, u32 second, u32 fourth) {
  using namespace isa::vsharp;
  constexpr BufferMode kEndsInWideAccess{1};
  const auto mode = static_cast<BufferMode>(bit_field(second, 0, 3));
  const u32 rule = bit_field(second, 3, 2);
  const u32 base_offset = bit_field(second, 5, 2);
  const bool counts_bytes = rule == static_cast<u32>(isa::BoundsRule::Bytes);
  if (mode == BufferMode::Uniform) {
    BufferKey key;
    key.describe(mode, isa::BoundsRule::Bytes, static_cast<BaseOffset>(base_offset));
    return key;
  }

  constexpr std::array<u32, 4> kBases{0, 16, 4, 1};
  isa::BufferDescriptor descriptor{
      {kBases[base_offset], second & ~BASE_ADDRESS_HI.mask(), 4096, fourth}, arch};
  auto& words = descriptor.words;
  if (!use.uses_format) descriptor.set_format({isa::DataFormat::D8});
  if (OOB_SELECT.on(arch).exists()) {
    OOB_SELECT.on(arch).set(words, rule);
  } else if (!counts_bytes && descriptor.stride() == 0) {
    STRIDE.set(words, 4);
  }
  if (mode == BufferMode::Scratch) {
    SWIZZLE_ENABLE.set(words, 1);
    ADD_TID_ENABLE.set(words, 1);
  } else if (mode == kEndsInWideAccess) {
    words[NUM_RECORDS.dword] += 4;
  } else if (mode == BufferMode::Checked && counts_bytes && base_offset == 0 && !use.formatted) {
    // The host would have checked it, had it not been empty or of an odd size.
    words[NUM_RECORDS.dword] = 0;
  }
  use.may_be_uniform = false;
  return bind_buffer(use, descriptor, {.alignment = 32}).key;
}

/// The first release's keys said of each buffer, pointer and T# what only the fit says now.
void fit_converted_key(const Recipe& recipe, std::vector<u32>& key, bool overlaps) {
  const KeyLayout layout(recipe);
  Fit fit = overlaps ? Fit::Dwords : Fit::Snug;
  const VariantKey ordinary = default_key(recipe);
  for (u32 i = 0; i < recipe.buffers.size(); ++i) {
    const BufferUse& use = recipe.buffers[i];
    BufferKey buffer = KeyLayout::buffer(key, i);
    const bool is_null = buffer.rule() == isa::BoundsRule::IndexAndOffset && buffer.stride() == 0;
    if (is_null && !use.uses_format && KeyLayout::buffer(ordinary.words, i).has_binding()) {
      buffer = KeyLayout::buffer(ordinary.words, i);
      buffer.redescribe(BufferMode::Checked, BaseOffset::None);
      KeyLayout::set_buffer(key, i, buffer);
    }
    fit = std::max(fit, fit_of(use, buffer));
  }
  for (u32 i = 0; i < recipe.alignments.size(); ++i)
    fit = std::max(fit, fit_of(layout.alignment(key, i)));
  for (const DescriptorSource& source : recipe.images.sources) {
    const u32 word = layout.images + source.key_word;
    if (source.is_sampler || source.is_table() || source.is_untraced || key[word] != 0) continue;
    key[word] = ordinary.words[word];
    fit = std::max(fit, Fit::Dwords);
  }
  if (fit != Fit::Snug) KeyLoosener(recipe).loosen(key, fit);
}

}  // namespace

std::optional<VariantKey> convert_first_key(const Recipe& recipe, std::span<const u32> words) {
  constexpr u32 kFirstBuffer = 1;
  constexpr u32 kAddedWords = KeyLayout::kBuffers - kFirstBuffer;
  const KeyLayout layout(recipe);
  if (words.size() + kAddedWords < layout.left_loads) return std::nullopt;
  // The recipe may have gained or lost operations, which matters only if one was left to the
  // shader.
  const std::span left = words.subspan(layout.left_loads - kAddedWords);
  const bool same_operations = words.size() + kAddedWords == layout.size;
  if (!same_operations && std::ranges::any_of(left, [](u32 word) { return word != 0; })) {
    return std::nullopt;
  }

  VariantKey key = layout.blank_key(recipe);
  const u32 end = same_operations ? layout.size : layout.left_loads;
  std::ranges::copy(words.subspan(layout.images - kAddedWords, end - layout.images),
                    key.words.begin() + layout.images);
  u32 flags = words[KeyLayout::kFlags];
  for (u32 i = 0; i < recipe.buffers.size(); ++i) {
    const std::span old = words.subspan(kFirstBuffer + 2 * i, 2);
    const BufferKey buffer = convert_first_buffer(recipe.buffers[i], recipe.arch, old[0], old[1]);
    KeyLayout::set_buffer(key.words, i, buffer);
    if (buffer.mode() == BufferMode::Pointer) flags |= kSomeLoadIsLeft;
  }
  if ((flags & kSomeLoadIsLeft) != 0 && std::ranges::any_of(recipe.buffers, &BufferUse::written)) {
    flags |= kBuffersAlias;
  }
  key.words[KeyLayout::kFlags] = flags;
  const bool overlaps = (flags & (kBuffersAlias | kSomeLoadIsLeft)) == kBuffersAlias;
  fit_converted_key(recipe, key.words, overlaps && !recipe.pointers_alias);
  return key;
}

}  // namespace relane::resources
