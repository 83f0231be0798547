// What the shader reads from an image's state, and the data of an instruction that uses it.
#include "ir/memory.hpp"
#include "usc/ir_forms.hpp"
#include "usc/textures.hpp"

namespace relane::usc {

using ir::Op;
using ir::Value;

Value Textures::word(Value state, u32 offset) { return state_word(b_, b_.add(state, offset)); }

Value Textures::field(Value state, StateField which) {
  const u32 first = which.first % 32;
  const u32 here = std::min(which.width, 32 - first);
  const Value low = b_.field(word(state, which.first / 32), first, here);
  if (here == which.width) return low;
  return b_.op(Op::Insert, low, word(state, which.first / 32 + 1), b_.constant(here),
               b_.constant(which.width - here));
}

Triple Textures::size(const Image& image, Value level) {
  if (image.is_buffer) return {word(image.state, image_state::kBufferTexels)};
  const Value absolute = b_.add(field(image.state, image_state::kBaseLevel), level);
  Triple sizes;
  for (u32 axis = 0; axis < image.texel_axes(); ++axis) {
    const Value whole = b_.add(field(image.state, image_state::kExtent[axis]), 1);
    sizes[axis] = b_.op(Op::MaxU, b_.op(Op::ShrU, whole, absolute), b_.constant(1));
  }
  if (image.shape.arrayed) sizes[image.texel_axes()] = b_.add(last_layer(image), 1);
  return sizes;
}

Value Textures::levels(const Image& image) { return field(image.state, image_state::kLevels); }

Value Textures::samples(const Image& image) {
  return b_.op(Op::Shl, b_.constant(1), field(image.state, image_state::kSamplesLog2));
}

Value Textures::last_layer(const Image& image) {
  return field(image.state, image_state::kExtent[2]);
}

Value Textures::address_of(const Image& image, Value layer) {
  constexpr StateField kLow{image_state::kAddress.first, 30};
  constexpr StateField kHigh{kLow.first + kLow.width, image_state::kAddress.width - kLow.width};
  const Value base = b_.pack(b_.shl(field(image.state, kLow), 2), field(image.state, kHigh));
  if (!layer) return base;
  return b_.add(base,
                ir::zero_extend(b_, b_.mul(layer, word(image.state, image_state::kLayerBytes))));
}

Value Textures::data_for(Lookup& lookup, std::span<const Value> texel) {
  SampleControl& control = lookup.control;
  const u32 axes = control.dimensions;
  std::vector<Value> data(lookup.position.begin(), lookup.position.begin() + axes);
  if (lookup.layer && control.lod == LodMode::Implicit) {
    // PCO gives an address only after a level of detail.
    control.lod = LodMode::Bias;
    lookup.lod = b_.f32(0);
  }
  if (control.lod == LodMode::Gradients) {
    for (u32 axis = 0; axis < axes; ++axis) {
      data.insert(data.end(), {lookup.gradients[0][axis], lookup.gradients[1][axis]});
    }
  } else if (control.lod != LodMode::Implicit) {
    control.options |= kHasLod;
    data.push_back(lookup.lod);
  }
  if (lookup.layer) {
    control.options |= kOverridesAddress;
    const Value address = address_of(lookup.image, lookup.layer);
    data.insert(data.end(), {b_.low(address), b_.high(address)});
  }

  Value extras = b_.constant(0);
  const auto add_extra = [&](Value value, LookupField place, SampleOption option) {
    if (!value) return;
    control.options |= option;
    extras = b_.bit_or(extras, b_.shl(b_.bit_and(value, low_mask(place.width)), place.first));
  };
  for (u32 axis = 0; axis < axes; ++axis) {
    add_extra(lookup.offsets[axis], kOffsetFields[axis], kHasOffsets);
  }
  add_extra(lookup.sample, kSampleNumberField, kHasSampleNumber);
  if (control.has(kHasOffsets | kHasSampleNumber)) data.push_back(extras);

  control.normalises =
      lookup.image.shape.texel == ir::TexelType::Float || control.output == SampleOutput::Weights;
  control.writes = !texel.empty();
  data.insert(data.end(), texel.begin(), texel.end());
  return b_.compose(data);
}

Value Textures::read(Lookup lookup) {
  const Value data = data_for(lookup);
  return b_.make({.op = Op::TextureRead,
                  .type = ir::vector_of(ir::kB32, lookup.control.result_words()),
                  .imm = lookup.control.pack(),
                  .args = {lookup.image.state, data, lookup.sampler}});
}

}  // namespace relane::usc
