#pragma once

#include <array>
#include <optional>

#include "interp/address_space.hpp"
#include "isa/descriptors/linear_image.hpp"

namespace relane::interp {

/// Four components, each the bits of a float or an integer; or the dwords of a stored texel.
using Texel = std::array<u32, 4>;

/// All but `x` and `y` count from the start of the T#'s view. `z` is a depth, a layer or a face.
struct TexelPlace {
  u32 x = 0;
  u32 y = 0;
  u32 z = 0;
  u32 level = 0;
  u32 sample = 0;
};

/// The texels that a T# describes, held in guest memory without tiling.
class Texels {
 public:
  Texels(const isa::ImageDescriptor& image, AddressSpace& memory)
      : image_(image), memory_(memory) {}
  virtual ~Texels() = default;

  const isa::ImageDescriptor& image() const { return image_; }
  u32 bytes() const { return isa::texel_block(image_.format.data).bytes; }
  bool is_integer() const { return isa::is_integer(image_.format.number); }
  /// Of a level in view.
  std::array<u32, 3> extent(u32 level) const {
    return image_.level_extent(image_.base_level + level);
  }

  /// A place outside the image reads as zero bits and ignores writes.
  Texel read_bits(const TexelPlace& place) const;
  void write_bits(const TexelPlace& place, const Texel& bits);

  /// Converted from the format, before the swizzle.
  Texel read(const TexelPlace& place) const;
  void write(const TexelPlace& place, const Texel& components);

  u32 one() const;
  Texel swizzle(const Texel& components) const;
  /// The components that a store of `values` writes.
  Texel unswizzle(const Texel& values, Arch arch) const;

  /// None for a place outside the image.
  virtual std::optional<u64> address_of(const TexelPlace& place) const;

 private:
  isa::ImageDescriptor image_;
  AddressSpace& memory_;
};

}  // namespace relane::interp
