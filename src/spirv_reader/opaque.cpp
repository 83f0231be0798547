#include "spirv_reader/opaque.hpp"

#include "usc/ir_forms.hpp"

namespace relane::spirv_reader {
namespace {

bool is_array_type(const Type& type) {
  return type.kind == spv::Op::OpTypeArray || type.kind == spv::Op::OpTypeRuntimeArray;
}

}  // namespace

Entry opaque_variable(Context& c, const Instruction& inst, Id pointee) {
  using spv::Decoration;
  Place place{.pointee = pointee,
              .binding = {c.module.decoration(inst.result, Decoration::DescriptorSet).value_or(0),
                          c.module.decoration(inst.result, Decoration::Binding).value_or(0)}};
  const Type* type = &c.type(pointee);
  for (; is_array_type(*type); type = &c.type(type->element)) {
    place.descriptors = low_half(std::min<u64>(u64{place.descriptors} * type->count, ~0U));
  }
  switch (type->kind) {
    case spv::Op::OpTypeImage: place.opaque = usc::Content::Image; break;
    case spv::Op::OpTypeSampler: place.opaque = usc::Content::Sampler; break;
    case spv::Op::OpTypeSampledImage: {
      // GLSL's samplerBuffer has this type, but no sampler.
      const bool is_buffer = spv::Dim(c.module.definition(type->element)[1]) == spv::Dim::Buffer;
      place.opaque = is_buffer ? usc::Content::Image : usc::Content::CombinedImageSampler;
      break;
    }
    default: c.refuse("uniforms outside a block, but for images and samplers");
  }
  return {inst.type, {c.b.constant(0), c.b.constant(0)}, place};
}

void step_in_descriptors(Context& c, Entry& pointer, Value index) {
  const Type& array = c.type(pointer.place->pointee);
  c.require(is_array_type(array), "an index does not fit what it indexes");
  pointer.place->pointee = array.element;
  pointer.values[1] = c.b.add(c.b.mul(pointer.values[1], array.count), index);
}

Value descriptor_state(Context& c, const Entry& pointer, usc::Content content) {
  const Place& place = *pointer.place;
  usc::RegisterMap& registers = c.shader.registers;
  usc::Placement wanted = usc::descriptor_placement(content);
  wanted.set = place.binding.set;
  wanted.binding = place.binding.binding;
  c.spend(registers.layout().size() / 8);
  const u32 stride = wanted.count;
  const Value element = pointer.values[1];
  if (place.descriptors == 0) {
    wanted.unsized = true;
    wanted.count = 1;
    const Value sound = c.b.select(c.is_sound(), element, c.b.constant(0));
    return c.b.add(c.b.mul(sound, stride), usc::state_word(c.b, registers.place(wanted)));
  }
  const u32 last = place.descriptors - 1;
  if (const std::optional<u32> known = c.b.function().constant(element)) {
    wanted.element = std::min(*known, last);
    return c.b.constant(registers.place(wanted));
  }
  const Value within = c.b.op(Op::MinU, element, c.b.constant(last));
  return c.b.add(c.b.mul(within, stride), registers.place_array(wanted, place.descriptors));
}

Values load_opaque(Context& c, const Entry& pointer) {
  if (is_array_type(c.type(pointer.place->pointee))) c.refuse("an array of images as one value");
  const Value state = descriptor_state(c, pointer, *pointer.place->opaque);
  if (c.type(pointer.place->pointee).kind != spv::Op::OpTypeSampledImage) return {state};
  return {state, c.b.add(state, usc::image_state::kWords)};
}

}  // namespace relane::spirv_reader
