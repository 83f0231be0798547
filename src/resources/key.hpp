// The words of a VariantKey. A key holds all that the code depends on in a draw's descriptors and
// pointers, such as strides, formats, alignment and overlap. `specialise` sees nothing else of the
// draw, so draws with equal keys can share a module. Addresses and sizes stay out of it: they
// reach the shader through bindings and constants.
//
// In order: flags, two words for the shader's identity, two for each buffer, those for images, the
// alignments, and a bit for each operation of the recipe. That bit says a load is "left" to the
// shader, because the GPU owns its memory or the shader may have written it. Last come the groups
// of any descriptors that are left to a heap.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "isa/descriptors/buffer.hpp"
#include "relane/resources.hpp"
#include "resources/recipe.hpp"

namespace relane::resources {

inline constexpr u32 kBuffersAlias = 1U << 0;
/// A load or a descriptor is left to the shader, so all temps are among the constants.
inline constexpr u32 kSomeLoadIsLeft = 1U << 1;
/// Two pointers are so close that lanes of one wave may reach the same bytes through them.
inline constexpr u32 kPointersMeet = 1U << 2;

/// How much of where a draw's buffers lie the module has to allow for; see resolve/fit.hpp.
enum class Fit : u8 {
  /// Every base is aligned for the host, nothing overlaps, and no buffer or texture is null.
  Snug,
  /// Bases and pointers are multiples of 4.
  Dwords,
  Bytes,
  /// Only `make_generic` gives this.
  Generic,
};
inline constexpr u32 kFitBits = 3U << 3;
constexpr u32 flag_of(Fit fit) { return static_cast<u32>(fit) << 3; }

enum class BufferMode : u8 {
  /// The shader applies the descriptor's bounds rule.
  Checked,
  /// The same, read only and at constant offsets.
  CheckedUniform,
  /// The binding ends where the buffer does, and not in the middle of a wide access.
  HostChecks,
  /// Read only. The offsets are constants that are all in range, or the binding ends where the
  /// buffer does.
  Uniform,
  Scratch,
  /// It may reach further than the host can bind, so the shader goes through pointers.
  Pointer,
  /// The key says nothing of it, so the shader decodes the descriptor and goes through pointers.
  Undecoded,
};

/// What is known of the distance from the start of the binding to the descriptor's base.
enum class BaseOffset : u8 { None, MultipleOf16, MultipleOf4, Any };

/// The descriptor's second and fourth dwords, less what does not change the code. The second's
/// address bits make room for the enumerations.
struct BufferKey {
  static constexpr u32 kFurthestShared = 255;

  std::array<u32, 2> words{};

  void describe(BufferMode mode, isa::BoundsRule rule, BaseOffset offset) {
    words[0] |=
        static_cast<u32>(mode) | static_cast<u32>(rule) << 3 | static_cast<u32>(offset) << 6;
  }
  void redescribe(BufferMode mode, BaseOffset offset) {
    words[0] &= ~(7U | 3U << 6);
    describe(mode, isa::BoundsRule{}, offset);
  }
  /// It uses the binding of the buffer that is that many before it.
  void share(u32 back) { words[0] |= back << 8; }
  u32 shares_back() const { return bit_field(words[0], 8, 8); }
  u32 stride() const { return isa::BufferDescriptor{{0, words[0]}}.stride(); }
  bool has_binding() const { return mode() < BufferMode::Scratch; }
  /// With neither a stride nor swizzling in its shape, an offset is the distance from the base.
  bool is_raw(const BufferUse& use) const {
    return rule() == isa::BoundsRule::Bytes && !use.formatted && words[0] >> 16 == 0;
  }
  BufferMode mode() const { return static_cast<BufferMode>(bit_field(words[0], 0, 3)); }
  isa::BoundsRule rule() const { return static_cast<isa::BoundsRule>(bit_field(words[0], 3, 3)); }
  BaseOffset base_offset() const { return static_cast<BaseOffset>(bit_field(words[0], 6, 2)); }
};

/// An alignment is one of three, so that a pointer makes few variants.
enum class Aligned : u8 { Not, ToDwords, AsWanted };

struct KeyLayout {
  static constexpr u32 kFlags = 0;
  static constexpr u32 kIdentity = 1;
  static constexpr u32 kBuffers = 3;
  static constexpr u32 kAlignmentsPerWord = 16;

  explicit KeyLayout(const Recipe& recipe)
      : images(kBuffers + 2 * static_cast<u32>(recipe.buffers.size())),
        alignments(images + recipe.images.key_words),
        left_loads(alignments +
                   divide_up(static_cast<u32>(recipe.alignments.size()), kAlignmentsPerWord)),
        size(left_loads + divide_up(static_cast<u32>(recipe.operations.size()), 32U)) {}

  u32 images;
  u32 alignments;
  u32 left_loads;
  u32 size;

  /// A key that says nothing yet but whose it is.
  VariantKey blank_key(const Recipe& recipe) const {
    VariantKey key{std::vector<u32>(size)};
    key.words[kIdentity] = low_half(recipe.identity);
    key.words[kIdentity + 1] = high_half(recipe.identity);
    return key;
  }
  static u64 identity(std::span<const u32> key) {
    return join_halves(key[kIdentity], key[kIdentity + 1]);
  }
  static BufferKey buffer(std::span<const u32> key, u32 index) {
    return {{key[kBuffers + 2 * index], key[kBuffers + 2 * index + 1]}};
  }
  static void set_buffer(std::span<u32> key, u32 index, BufferKey buffer) {
    key[kBuffers + 2 * index] = buffer.words[0];
    key[kBuffers + 2 * index + 1] = buffer.words[1];
  }
  Aligned alignment(std::span<const u32> key, u32 index) const {
    const u32 word = key[alignments + index / kAlignmentsPerWord];
    return static_cast<Aligned>(bit_field(word, 2 * (index % kAlignmentsPerWord), 2));
  }
  void add_alignment(std::span<u32> key, u32 index, Aligned aligned) const {
    key[alignments + index / kAlignmentsPerWord] |= static_cast<u32>(aligned)
                                                    << 2 * (index % kAlignmentsPerWord);
  }
  bool is_left(std::span<const u32> key, u32 operation) const {
    return test_bit(key[left_loads + operation / 32], operation % 32);
  }
  void leave(std::span<u32> key, u32 operation) const {
    key[kFlags] |= kSomeLoadIsLeft;
    key[left_loads + operation / 32] |= 1U << operation % 32;
  }
};

/// Nonzero for each temp that depends on a load which is left to the shader. Empty if none is.
inline std::vector<u8> find_left_temps(const Recipe& recipe, std::span<const u32> key) {
  if ((key[KeyLayout::kFlags] & kSomeLoadIsLeft) == 0) return {};
  const KeyLayout layout(recipe);
  std::vector<u8> left(recipe.initial_temps.size());
  for (u32 i = 0; i < recipe.operations.size(); ++i) {
    const Operation& operation = recipe.operations[i];
    const auto is_left = [&](Temp temp) { return temp == kNoTemp || left[temp] != 0; };
    if (layout.is_left(key, i) || std::ranges::any_of(operation.in, is_left))
      std::fill_n(left.begin() + operation.out, operation.count, 1);
  }
  return left;
}

}  // namespace relane::resources
