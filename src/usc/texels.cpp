// The image operations that name a texel by integers.
#include <spirv/unified1/spirv.hpp>

#include "ir/memory.hpp"
#include "ir/packing.hpp"
#include "usc/ir_forms.hpp"
#include "usc/textures.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Packing;
using ir::Value;

/// None for a format whose channels are written as they are.
std::optional<Packing> packing_for(u32 spirv_format) {
  switch (spirv_format) {
    case spv::ImageFormatRgba16f:
    case spv::ImageFormatRg16f:
    case spv::ImageFormatR16f: return Packing::Half2x16;
    case spv::ImageFormatRgba16:
    case spv::ImageFormatRg16:
    case spv::ImageFormatR16: return Packing::Unorm2x16;
    case spv::ImageFormatRgba16Snorm:
    case spv::ImageFormatRg16Snorm:
    case spv::ImageFormatR16Snorm: return Packing::Snorm2x16;
    case spv::ImageFormatRgba8:
    case spv::ImageFormatRg8:
    case spv::ImageFormatR8: return Packing::Unorm4x8;
    case spv::ImageFormatRgba8Snorm:
    case spv::ImageFormatRg8Snorm:
    case spv::ImageFormatR8Snorm: return Packing::Snorm4x8;
    case spv::ImageFormatRgb10A2: return Packing::Unorm1010102;
    case spv::ImageFormatR11fG11fB10f: return Packing::Float111110;
    default: return std::nullopt;
  }
}

/// Each channel gets the word that holds it.
Quadruple pack_texel(ir::Builder& b, Packing packing, const Quadruple& texel) {
  const u32 count = ir::component_count(packing);
  const auto from = [&](u32 first) {
    ir::Inst inst{.op = Op::PackFloats, .imm = static_cast<u32>(packing)};
    std::copy_n(texel.begin() + first, count, inst.args.begin());
    return b.make(inst);
  };
  const Value low = from(0);
  const Value high = count == 2 ? from(2) : low;
  return {low, low, high, high};
}

/// Puts a zero above each of the low 16 bits.
Value spread_bits(ir::Builder& b, Value bits) {
  u32 distance = 8;
  for (const u32 mask : {0x00ff00ffU, 0x0f0f0f0fU, 0x33333333U, 0x55555555U}) {
    bits = b.bit_and(b.bit_or(bits, b.shl(bits, distance)), mask);
    distance /= 2;
  }
  return bits;
}

/// How many bits a coordinate below `size` has.
Value bits_below(ir::Builder& b, Value size) {
  return b.add(b.op(Op::FindMsbU, b.add(size, ~0U)), 1);
}

}  // namespace

Textures::Lookup Textures::lookup_for(const TexelAddress& address) {
  const Image& image = address.image;
  const u32 axes = image.texel_axes();
  Lookup lookup{.image = image,
                .sampler = b_.constant(registers_.place_shared(Content::PointSampler, kStateWords)),
                .control = {.dimensions = axes, .lod = LodMode::Explicit, .options = kCountsTexels},
                .lod = address.level ? signed_to_float(b_, address.level) : b_.f32(0),
                .sample = address.sample};
  Triple at = address.coordinates;
  if (image.is_buffer) {
    lookup.control.dimensions = 2;
    // The buffer may end within a row.
    at = {b_.bit_and(at[0], low_mask(image_state::kBufferRowLog2)),
          b_.select(is_inside(address), b_.shr(at[0], image_state::kBufferRowLog2),
                    b_.constant(~0U))};
  }
  for (u32 axis = 0; axis < lookup.control.dimensions; ++axis) {
    lookup.position[axis] = signed_to_float(b_, at[axis]);
  }
  if (image.shape.arrayed || image.is_cube()) {
    const Value last =
        image.is_cube() ? b_.add(b_.mul(last_layer(image), 6), 5) : last_layer(image);
    lookup.layer = b_.op(Op::MinU, at[axes], last);
  }
  return lookup;
}

Quadruple Textures::fetch(const TexelAddress& address) {
  const Value texel = read(lookup_for(address));
  return {b_.component(texel, 0), b_.component(texel, 1), b_.component(texel, 2),
          b_.component(texel, 3)};
}

Value Textures::is_inside(const TexelAddress& address) {
  const Image& image = address.image;
  Triple sizes = size(image, b_.constant(0));
  if (image.is_cube()) sizes[2] = b_.mul(b_.add(last_layer(image), 1), 6);
  Value inside = address.sample ? b_.below(address.sample, samples(image)) : ir::Builder::kTrue;
  for (u32 axis = 0; axis < 3 && sizes[axis]; ++axis) {
    inside = b_.bit_and(inside, b_.below(address.coordinates[axis], sizes[axis]));
  }
  return inside;
}

Quadruple Textures::packed(const Image& image, const Quadruple& texel) {
  if (image.shape.texel != ir::TexelType::Float) return texel;
  if (image.shape.format != spv::ImageFormatUnknown) {
    const std::optional<Packing> packing = packing_for(image.shape.format);
    return packing ? pack_texel(b_, *packing, texel) : texel;
  }
  const Value format =
      b_.field(word(image.state, image_state::kPacking), 0, image_state::kPackFormatBits);
  Quadruple words = texel;
  for (u32 packing = 0; packing < kPackFormats.size(); ++packing) {
    const Value chosen = b_.eq(format, static_cast<u32>(kPackFormats[packing]));
    const Quadruple these = pack_texel(b_, static_cast<Packing>(packing), texel);
    for (u32 i = 0; i < 4; ++i) words[i] = b_.select(chosen, these[i], words[i]);
  }
  return words;
}

void Textures::write(Value predicate, const TexelAddress& address, const Quadruple& texel) {
  predicate = b_.bit_and(predicate, is_inside(address));
  Lookup lookup = lookup_for(address);
  const Value data = data_for(lookup, packed(address.image, texel));
  b_.make({.op = Op::TextureWrite,
           .imm = lookup.control.pack(),
           .args = {predicate, address.image.state, data, lookup.sampler}});
}

/// The axes' bits alternate, y's first, for as long as each axis has any. A 3D image does that with
/// blocks of four texels each way.
Value Textures::twiddled_index(const TexelAddress& address) {
  const auto [x, y, z] = address.coordinates;
  const u32 axes = address.image.texel_axes();
  if (axes == 1) return x;
  const Triple sizes = size(address.image, b_.constant(0));
  const auto alternate = [&](Value low_x, Value low_y) {
    return b_.bit_or(b_.shl(spread_bits(b_, low_x), 1), spread_bits(b_, low_y));
  };
  if (axes == 2) {
    const Value common = bits_below(b_, b_.op(Op::MinU, sizes[0], sizes[1]));
    const Value mask = b_.add(b_.op(Op::Shl, b_.constant(1), common), ~0U);
    const Value rest = b_.op(Op::Shl, b_.bit_and(b_.bit_or(x, y), b_.bit_not(mask)), common);
    return b_.bit_or(alternate(b_.bit_and(x, mask), b_.bit_and(y, mask)), rest);
  }

  constexpr u32 kMostBits = 11;
  Value index =
      b_.bit_or(alternate(b_.bit_and(x, 3), b_.bit_and(y, 3)), b_.shl(b_.bit_and(z, 3), 4));
  Value next = b_.constant(6);
  for (u32 bit = 2; bit < kMostBits; ++bit) {
    for (const u32 axis : {1, 0, 2}) {
      index = b_.bit_or(index, b_.op(Op::Shl, b_.field(address.coordinates[axis], bit, 1), next));
      next = b_.add(next, bool_to_word(b_, b_.below(b_.constant(1U << bit), sizes[axis])));
    }
  }
  return index;
}

Textures::Pointer Textures::point_to(const TexelAddress& address, u32 texel_bytes) {
  const Image& image = address.image;
  const bool has_layers = image.shape.arrayed || image.is_cube();
  const Value base =
      address_of(image, has_layers ? address.coordinates[image.texel_axes()] : Value{});
  const Value offset = b_.mul(twiddled_index(address), texel_bytes);
  return {b_.add(base, ir::zero_extend(b_, offset)), is_inside(address)};
}

}  // namespace relane::usc
