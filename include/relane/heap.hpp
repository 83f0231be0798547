// For T#s and S#s that only the GPU can find. The shader looks each one up, by its own words, in a
// heap that the caller fills.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "relane/error.hpp"
#include "relane/export.h"
#include "relane/resources.hpp"

namespace relane {

/// The descriptors that shaders may pick, for one device. Any number of shaders may share a heap,
/// one thread at a time, but each gets code for every kind of descriptor that it holds.
class DescriptorHeap {
 public:
  /// A module has an array for each kind. Its length is a power of two, at least this, and the heap
  /// needs a new module only when it outgrows one.
  RELANE_API explicit DescriptorHeap(std::uint32_t least_array_length);
  DescriptorHeap() : DescriptorHeap(1) {}

  /// Whether it is new. Add only images whose texels can be bound. After a change, resolve again.
  /// Those that were there keep their places in the arrays.
  RELANE_API Result<bool> add_image(const ImageWords& words);
  RELANE_API Result<bool> add_sampler(const SamplerWords& words);
  RELANE_API void clear();

  /// What to bind as `BindingKind::DescriptorHeap`, once the draw's shaders are resolved. Until the
  /// heap is changed, it only grows at its end.
  RELANE_API std::span<const std::uint32_t> words() const noexcept;

  /// Opaque outside the library. Copies of a heap share it.
  struct Contents;

 private:
  friend RELANE_API void resolve(const Draw&, const GuestMemory&, DescriptorHeap&, Resolution&);
  std::shared_ptr<Contents> contents_;
};

/// Whether a draw that has been resolved without a heap can't be emitted without one.
RELANE_API bool needs_heap(const Resolution& resolution);

/// As the other `resolve`, but it reads no table. Each descriptor that the shader picks at run
/// time is left to the heap, and so is one that can't be traced or read. It may allocate.
RELANE_API void resolve(const Draw& draw, const GuestMemory& memory, DescriptorHeap& heap,
                        Resolution& resolution);

/// One record of a `BindingKind::MissingDescriptors` buffer, as the shader writes it. One that
/// finds its record taken is recorded by a later run.
struct MissingDescriptor {
  enum class Kind : std::uint32_t { None, Image, Sampler };

  Kind kind = Kind::None;
  /// An S# has the first four.
  ImageWords words{};
};

inline constexpr std::uint32_t kMissingDescriptorRecords = 4096;

/// Those in a copy of such a buffer.
RELANE_API std::vector<MissingDescriptor> read_missing_descriptors(
    std::span<const std::byte> buffer);

}  // namespace relane
