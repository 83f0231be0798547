#include "resources/lower/bound_access.hpp"

#include <algorithm>

#include "ir/float_math.hpp"
#include "ir/memory.hpp"
#include "isa/descriptors/image_components.hpp"
#include "resources/lower/formats.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

ir::TexelType texel_type(isa::NumberFormat number, TexelView view) {
  if (view == TexelView::Bits64) return ir::TexelType::Unsigned64;
  if (view == TexelView::Bits || number == isa::NumberFormat::Uint) return ir::TexelType::Unsigned;
  return number == isa::NumberFormat::Sint ? ir::TexelType::Signed : ir::TexelType::Float;
}

/// Only reads convert sRGB: a store writes its values as they are.
Value stored_number(const BoundAccess& bound) {
  const isa::NumberFormat number = bound.format().number;
  return bound.b.constant(
      static_cast<u32>(number == isa::NumberFormat::Srgb ? isa::NumberFormat::Unorm : number));
}

Value from_srgb(ir::Builder& b, Value value) {
  const Value base = b.op(Op::FMad, value, b.f32(1 / 1.055F), b.f32(0.055F / 1.055F));
  const Value curved = b.op(Op::Exp2, b.op(Op::FMul, b.op(Op::Log2, base), b.f32(2.4F)));
  return b.select(b.op(Op::FLe, value, b.f32(0.04045F)), b.op(Op::FMul, value, b.f32(1 / 12.92F)),
                  curved);
}

Value bind_image(const BoundAccess& bound, ImageViewKind kind, bool storage) {
  const ImageKey key = bound.key();
  const ir::ImageShape shape{
      .dim =
          kind.cube ? ir::ImageDim::Cube : static_cast<ir::ImageDim>(isa::axis_count(key.type) - 1),
      .arrayed = kind.cube ? kind.cube_array != 0 : isa::has_layers(key.type),
      .multisampled = isa::is_multisampled(key.type),
      .depth = kind.texels == TexelView::Depth,
      .storage = storage,
      .coherent = storage && bound.coherent,
      .texel = texel_type(key.format().number, kind.texels),
      .format = storage ? host_format(key.format(), kind.texels).storage : 0U};
  kind.group = bound.image.group;
  const u32 binding =
      bound.binder.bind({.kind = storage ? BindingKind::StorageImage : BindingKind::SampledImage,
                         .index = bound.image.source,
                         .read = bound.access.verb != isa::ImageVerb::Store,
                         .written = bound.access.writes(),
                         .count = bound.image.count,
                         .view = std::bit_cast<u32>(kind)});
  ir::Builder& b = bound.b;
  return b.make(
      {.op = Op::Image,
       .imm = shape.pack(),
       .args = {b.constant(binding), b.constant(bound.image.count), bound.image.element}});
}

}  // namespace

u32 ImageBinder::bind(Binding wanted) {
  const auto [place, is_new] = places_.try_emplace({wanted.index, wanted.kind, wanted.view},
                                                   static_cast<u32>(bindings_.size()));
  wanted.binding = first_binding_ + place->second;
  if (is_new) bindings_.push_back(wanted);
  bindings_[place->second].read |= wanted.read;
  bindings_[place->second].written |= wanted.written;
  return wanted.binding;
}

Value read_descriptor_map(ir::Builder& b, Value word) {
  const ir::Access access{
      .space = ir::Space::Storage, .align_log2 = 2, .buffer = ir::kDescriptorMapBuffer};
  return ir::load(b, access, ir::kB32, ir::Builder::kTrue, b.shl(word, 2));
}

Value BoundAccess::word_of(const PickedDescriptor& descriptor, u32 dword) const {
  if (descriptor.words) return b.component(descriptor.words, dword);
  return read_descriptor_map(b, b.constant(descriptor.map_part + dword));
}

Value BoundAccess::unsigned_part(isa::AddressPart part) const {
  if (!part.present() || part.dword >= b.type_of(address).count) return b.constant(0);
  const Value dword = b.component(address, part.dword);
  if (part.place == isa::AddressPart::Whole) return dword;
  return b.field(dword, part.place == isa::AddressPart::HighHalf ? 16 : 0, 16);
}

Value BoundAccess::float_part(isa::AddressPart part) const {
  const Value dword =
      unsigned_part({part.present() ? isa::AddressPart::Whole : part.place, part.dword});
  if (part.place <= isa::AddressPart::Whole) return dword;
  return b.op_imm(Op::HalfToFloat, part.place == isa::AddressPart::HighHalf, dword);
}

Value BoundAccess::sampled_image(ImageViewKind kind) const {
  return bind_image(*this, kind, false);
}

Value BoundAccess::storage_image(ImageViewKind kind) const { return bind_image(*this, kind, true); }

Value BoundAccess::texture(Value image_value, SamplerKind kind) const {
  // No host filters integers.
  kind.integer = ir::ImageShape::unpack(b[image_value].imm).texel != ir::TexelType::Float;
  kind.point |= kind.integer;
  kind.never_repeats = !isa::traits_of(arch).repeats_texel_coordinates && is_unnormalized();
  kind.group = sampler.group;
  const u32 binding = binder.bind({.kind = BindingKind::Sampler,
                                   .index = sampler.source,
                                   .read = true,
                                   .count = sampler.count,
                                   .view = std::bit_cast<u32>(kind)});
  return b.op(Op::Texture, image_value, b.constant(binding), b.constant(sampler.count),
              sampler.element);
}

FourValues BoundAccess::size(Value image_value, Value level) const {
  const u32 count = ir::ImageShape::unpack(b[image_value].imm).size_components();
  FourValues sizes = split(b.make({.op = Op::ImageSize,
                                   .type = ir::vector_of(ir::kB32, count),
                                   .args = {image_value, b.constant(0)}}));
  // Asked for another level's size, lavapipe gives every lane that of the first lane's level.
  for (u32 axis = 0; axis < isa::axis_count(type()) && !b.function().is_constant(level, 0);
       ++axis) {
    sizes[axis] = b.op(Op::MaxU, b.op(Op::ShrU, sizes[axis], level), b.constant(1));
  }
  return sizes;
}

FourValues BoundAccess::split(Value vector) const {
  FourValues values;
  for (u32 i = 0; i < 4; ++i) {
    values[i] = i < b.type_of(vector).count ? b.component(vector, i) : b.constant(0);
  }
  return values;
}

isa::Swizzle BoundAccess::read_swizzle() const {
  return isa::read_swizzle(format().data, key().swizzle());
}

FourValues BoundAccess::swizzled(const FourValues& components) const {
  return swizzled(components, read_swizzle());
}

FourValues BoundAccess::swizzled(const FourValues& components, const isa::Swizzle& swizzle) const {
  const Value zero = b.constant(0);
  const std::array<Value, 8> choices{zero,          one(),         zero,          zero,
                                     components[0], components[1], components[2], components[3]};
  FourValues values;
  for (u32 i = 0; i < 4; ++i) values[i] = choices[static_cast<u32>(swizzle[i])];
  return values;
}

FourValues BoundAccess::unpacked(const FourValues& dwords) const {
  const isa::ElementLayout layout = isa::element_layout(format().data);
  FourValues components{b.constant(0), b.constant(0), b.constant(0), one()};
  for (u32 i = 0; i < layout.components; ++i) {
    const u32 first = layout.first_bit[i];
    const Value bits = b.field(dwords[first / 32], first % 32, layout.width[i]);
    components[i] = decode_component(b, bits, b.constant(layout.width[i]), stored_number(*this));
    if (format().number == isa::NumberFormat::Srgb && i < 3)
      components[i] = from_srgb(b, components[i]);
  }
  return components;
}

FourValues BoundAccess::packed(const FourValues& components) const {
  const isa::ElementLayout layout = isa::element_layout(format().data);
  FourValues dwords{b.constant(0), b.constant(0), b.constant(0), b.constant(0)};
  for (u32 i = 0; i < layout.components; ++i) {
    const u32 first = layout.first_bit[i];
    const Value bits = encode_buffer_component(b, components[i], b.constant(layout.width[i]),
                                               stored_number(*this));
    dwords[first / 32] = b.bit_or(dwords[first / 32], b.shl(bits, first % 32));
  }
  return dwords;
}

Value BoundAccess::truncated(Value value, u32 width) const {
  if (width == 32) return value;
  const ir::FloatMath math(b, ir::kB32);
  const u32 kept_bits = std::min(width, 15U) - 5;
  const Value capped = math.clamp(value, -ir::kLargestHalf, ir::kLargestHalf);
  const Value cut = b.bit_and(capped, ~low_mask(23 - kept_bits));
  return b.select(math.less(math.abs(value), math.infinity()), cut, value);
}

Value BoundAccess::saturated(Value value, u32 width) const {
  if (width == 32) return value;
  if (!isa::is_signed(format().number)) return b.op(Op::MinU, value, b.constant(low_mask(width)));
  const u32 most = low_mask(width - 1);
  return b.op(Op::MaxS, b.op(Op::MinS, value, b.constant(most)), b.constant(~most));
}

}  // namespace relane::resources
