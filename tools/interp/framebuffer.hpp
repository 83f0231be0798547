#pragma once

#include <vector>

#include "interp/graphics_stage.hpp"

namespace relane::interp {

/// One pixel of a target, from and to what a shader exports: floats, or integers for such formats.
Quad32 decode_pixel(isa::Format format, std::span<const std::byte> bytes);
void encode_pixel(isa::Format format, const Quad32& channels, std::span<std::byte> bytes);

/// Every sample of a draw's targets, with the depth test and blending.
class Framebuffer {
 public:
  Framebuffer(const DrawState& state, const AddressSpace& memory);

  /// Returns those of the samples in `coverage` that pass, and writes their depths.
  u32 test_depth(const Fragment& fragment, u32 coverage, std::optional<float> exported);
  void write(const Fragment& fragment, u32 coverage, const ShadedPixel& pixel);
  void resolve(AddressSpace& memory);

 private:
  struct Samples {
    Target target;
    size_t size;
    std::vector<std::byte> bytes;

    std::span<std::byte> at(u64 index) { return std::span(bytes).subspan(index * size, size); }
  };

  Samples load(const Target& target, const AddressSpace& memory) const;
  void store(Samples& samples, bool average, AddressSpace& memory) const;
  u64 first_sample(const Fragment& fragment) const;

  const DrawState& state_;
  std::vector<Samples> colors_;
  std::optional<Samples> depths_;
};

}  // namespace relane::interp
