#pragma once

#include <array>
#include <bit>

#include "isa/descriptors/image.hpp"
#include "isa/instruction.hpp"
#include "relane/error.hpp"

namespace relane::isa {

enum class ImageVerb : u32 {
  Load,
  /// The first component of four samples of a texel, among which dmask picks.
  LoadSamples,
  Store,
  Atomic,
  QuerySize,
  // These take a sampler.
  Sample,
  Gather,
  /// One component of four texels in a row.
  GatherRow,
  QueryLod,
};

/// Where the level of detail comes from.
enum class LodSource : u32 {
  Zero,
  Explicit,
  Gradients,
  /// The differences between the coordinates of a quad's lanes.
  Quad,
  BiasedQuad,
};

/// What a MIMG instruction does, without its registers: all 112 opcodes, in one word.
struct ImageAccess {
  ImageVerb verb : 4 = ImageVerb::Load;
  LodSource lod : 3 = LodSource::Zero;
  /// Null if the instruction has none, so that the T# and `declares_array` shape the address.
  ImageType dim : 4 = ImageType::Null;
  u32 declares_array : 1 = 0;
  u32 dmask : 4 = 0;
  u32 atomic_op : 5 = 0;
  u32 offset : 1 = 0;
  u32 compare : 1 = 0;
  u32 clamp : 1 = 0;
  /// The first lane's gradients serve its whole quad.
  u32 coarse : 1 = 0;
  u32 unnormalized : 1 = 0;
  /// Moves a texel's bits as they are.
  u32 packed : 1 = 0;
  u32 sign_extends : 1 = 0;
  u32 a16 : 1 = 0;
  u32 g16 : 1 = 0;
  u32 d16 : 1 = 0;
  u32 coherent : 1 = 0;

  u32 bits() const { return std::bit_cast<u32>(*this); }
  static ImageAccess from_bits(u32 bits) { return std::bit_cast<ImageAccess>(bits); }

  AtomicOp atomic() const { return static_cast<AtomicOp>(atomic_op); }
  bool swaps_if_equal() const {
    return atomic() == AtomicOp::CompareSwap || atomic() == AtomicOp::FCompareSwap;
  }
  /// Whether an atomic works on 64 bits.
  bool is_wide() const { return dmask == (swaps_if_equal() ? 0xfU : 0x3U); }
  bool has_sampler() const { return verb >= ImageVerb::Sample; }
  bool writes() const { return verb == ImageVerb::Store || verb == ImageVerb::Atomic; }
  bool uses_quad() const { return lod >= LodSource::Quad; }
  /// Whether `dmask` names one component, of which four values come back.
  bool gathers() const { return verb == ImageVerb::Gather || verb == ImageVerb::GatherRow; }
  u32 gathered_component() const { return static_cast<u32>(std::countr_zero(u32{dmask})); }
  /// Which of an operation's four values are packed into the data registers.
  u32 data_mask() const { return gathers() ? 0xf : dmask; }
};

/// Not for ray intersection. Fails for fields that the manuals call illegal.
Result<ImageAccess> image_access(const Instruction& instruction);

/// One number among an address's dwords.
struct AddressPart {
  enum Place : u8 { Absent, Whole, LowHalf, HighHalf };

  Place place = Absent;
  u8 dword = 0;

  bool present() const { return place != Absent; }
  bool operator==(const AddressPart&) const = default;
};

/// Where each number is. They are floats for an access with a sampler and unsigned without one.
struct ImageAddress {
  /// Three signed 6-bit texel offsets, one in each of the low bytes.
  AddressPart offset;
  AddressPart bias;
  AddressPart reference;
  /// Horizontal, then vertical.
  std::array<std::array<AddressPart, 3>, 2> gradients;
  /// x, y, then z, the layer or the face. A 1D array's layer is the third too. A sampled cube has x
  /// and y from 1 to 2 and steps its face by 8 for each cube; a loaded one steps it by 6.
  std::array<AddressPart, 3> position;
  AddressPart sample;
  /// The level, or the least level for an access that clamps.
  AddressPart lod;
  u32 dwords = 0;
};

/// The type that gives the address its shape. Here and below, `type` is the T#'s.
ImageType address_type(ImageAccess access, ImageType type);
ImageAddress image_address(ImageAccess access, ImageType type);

}  // namespace relane::isa
