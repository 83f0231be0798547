#include "spirv/images.hpp"

#include <algorithm>

#include "ir/access.hpp"

namespace relane::spirv {
namespace {

using ir::Op;
using ir::TexelType;
using ir::Value;

/// An instruction's mask of optional image operands, then those operands, lowest bit first.
class OptionalOperands {
 public:
  void add(spv::ImageOperandsMask bit, Id first, Id second = 0) {
    words_[0] |= bit;
    words_[count_++] = first;
    if (second != 0) words_[count_++] = second;
  }
  std::span<const u32> words() const { return {words_.data(), count_ == 1 ? 0 : count_}; }

 private:
  std::array<u32, 6> words_{};
  size_t count_ = 1;
};

spv::Op sample_opcode(Op op, bool compares) {
  if (op == Op::ImageGather) return compares ? spv::OpImageDrefGather : spv::OpImageGather;
  if (op == Op::ImageQuadSample) {
    return compares ? spv::OpImageSampleDrefImplicitLod : spv::OpImageSampleImplicitLod;
  }
  return compares ? spv::OpImageSampleDrefExplicitLod : spv::OpImageSampleExplicitLod;
}

/// Whether every Vulkan device can store to this format.
bool is_basic_storage_format(u32 format) {
  return format <= spv::ImageFormatRgba8Snorm ||
         (format >= spv::ImageFormatRgba32i && format <= spv::ImageFormatR32i) ||
         (format >= spv::ImageFormatRgba32ui && format <= spv::ImageFormatR32ui);
}

}  // namespace

void Images::emit(Value value) {
  const ir::Inst& inst = e_.function[value];
  // Where the host has this, nothing else checks a texel's bounds.
  if (has(inst.op, ir::kTexelAccess)) e_.rely_on(Feature::RobustImages);
  switch (inst.op) {
    case Op::Image:
    case Op::Texture:
    case Op::ImageOperands: return;
    case Op::ImageSample:
    case Op::ImageQuadSample:
    case Op::ImageGather: return sample(value);
    case Op::ImageLoad: return load_texel(value);
    case Op::ImageStore: return store_texel(inst);
    case Op::ImageAtomic: return atomic(value);
    case Op::ImageLod:
    case Op::ImageSize:
    case Op::ImageLevels: return query(value);
    default: return e_.refuse("a guest image access was not lowered", ErrorKind::Internal);
  }
}

ir::ImageShape Images::shape_of(Value image_or_texture) const {
  const ir::Inst& inst = e_.function[image_or_texture];
  return inst.op == Op::Texture ? shape_of(inst.args[0]) : ir::ImageShape::unpack(inst.imm);
}

Id Images::component_type(ir::ImageShape shape) {
  switch (shape.texel) {
    case TexelType::Float: return e_.float_type();
    case TexelType::Signed: return e_.writer.type(spv::OpTypeInt, {32, 1});
    case TexelType::Unsigned64: return e_.type(ir::kB64);
    default: return e_.uint_type();
  }
}

Id Images::texel_type(ir::ImageShape shape, u32 components) {
  const Id component = component_type(shape);
  return components == 1 ? component : e_.writer.type(spv::OpTypeVector, {component, components});
}

Id Images::image_type(ir::ImageShape shape) {
  return e_.writer.type(spv::OpTypeImage,
                        {component_type(shape), static_cast<u32>(shape.dim), shape.depth,
                         shape.arrayed, shape.multisampled, shape.storage ? 2U : 1U, shape.format});
}

void Images::declare_capabilities(ir::ImageShape shape) {
  Writer& writer = e_.writer;
  if (shape.dim == ir::ImageDim::D1) {
    writer.capability(shape.storage ? spv::CapabilityImage1D : spv::CapabilitySampled1D);
  }
  if (shape.dim == ir::ImageDim::Cube && shape.arrayed) {
    e_.require(Feature::ImageCubeArray);
    writer.capability(spv::CapabilitySampledCubeArray);
  }
  if (shape.storage && shape.multisampled) {
    e_.require(Feature::StorageImageMultisample);
    writer.capability(spv::CapabilityStorageImageMultisample);
    if (shape.arrayed) writer.capability(spv::CapabilityImageMSArray);
  }
  if (shape.texel == TexelType::Unsigned64) {
    e_.require(Feature::Int64);
    e_.require(Feature::ImageAtomics64);
    writer.capability(spv::CapabilityInt64Atomics);
    writer.capability(spv::CapabilityInt64ImageEXT);
    writer.extension("SPV_EXT_shader_image_int64");
  } else if (!is_basic_storage_format(shape.format)) {
    writer.capability(spv::CapabilityStorageImageExtendedFormats);
  }
}

void Images::mark(Id id, bool non_uniform) {
  if (non_uniform) e_.writer.decorate(id, spv::DecorationNonUniform);
}

/// `place` is the binding, its length and the element. A sampler has the default shape.
Images::Handle Images::point_to(Id type, std::span<const Value, 3> place, ir::ImageShape shape) {
  constexpr spv::StorageClass kStorage = spv::StorageClassUniformConstant;
  Writer& writer = e_.writer;
  const u32 binding = e_.function[place[0]].imm;
  const u32 length = e_.function[place[1]].imm;
  const size_t position = binding - e_.layout.first_binding;
  variables_.resize(std::max(variables_.size(), position + 1));
  Id& variable = variables_[position];
  if (variable == 0) {
    variable = writer.variable(
        kStorage, length == 1 ? type : writer.type(spv::OpTypeArray, {type, e_.get(place[1])}));
    declare_capabilities(shape);
    writer.decorate(variable, spv::DecorationDescriptorSet, {e_.layout.set});
    writer.decorate(variable, spv::DecorationBinding, {binding});
    if (shape.coherent) {
      writer.decorate(variable, spv::DecorationCoherent);
      writer.decorate(variable, spv::DecorationAliased);
    }
  }
  if (length == 1) return {variable, type};

  const bool non_uniform = !e_.function.constant(place[2]);
  if (non_uniform) {
    e_.require(Feature::DescriptorIndexing);
    e_.require(Feature::DynamicImageIndexing);
    writer.capability(shape.storage ? spv::CapabilityStorageImageArrayDynamicIndexing
                                    : spv::CapabilitySampledImageArrayDynamicIndexing);
    writer.capability(spv::CapabilityShaderNonUniform);
    writer.capability(shape.storage ? spv::CapabilityStorageImageArrayNonUniformIndexing
                                    : spv::CapabilitySampledImageArrayNonUniformIndexing);
  }
  const Id element =
      writer.op(spv::OpAccessChain, writer.pointer(kStorage, type), {variable, e_.get(place[2])});
  mark(element, non_uniform);
  return {element, type, non_uniform};
}

Images::Handle Images::point_to_image(Value image) {
  const ir::ImageShape shape = shape_of(image);
  return point_to(image_type(shape), std::span(e_.function[image].args).first<3>(), shape);
}

Images::Handle Images::load(Handle pointer) {
  pointer.id = e_.writer.op(spv::OpLoad, pointer.type, {pointer.id});
  mark(pointer.id, pointer.non_uniform);
  return pointer;
}

Id Images::load_texture(Value texture) {
  const auto& args = e_.function[texture].args;
  const Handle image = load(point_to_image(args[0]));
  const Handle sampler = load(
      point_to(e_.writer.type(spv::OpTypeSampler), std::span(args).last<3>(), ir::ImageShape{}));
  const Id both =
      e_.writer.op(spv::OpSampledImage, e_.writer.type(spv::OpTypeSampledImage, {image.type}),
                   {image.id, sampler.id});
  mark(both, image.non_uniform || sampler.non_uniform);
  return both;
}

void Images::define_texel(Value value, Id texel, ir::ImageShape shape) {
  if (shape.texel == TexelType::Float) return e_.define(value, texel, View::Float);
  if (shape.texel == TexelType::Signed)
    texel = e_.writer.op(spv::OpBitcast, e_.uint_type(4), {texel});
  e_.define(value, texel);
}

Id Images::constant_offset(ir::ImageShape shape, ir::SampleMode mode) {
  constexpr ir::ImageShape kSigned{.texel = TexelType::Signed};
  const auto along = [&](u32 axis) {
    return e_.writer.constant(spv::OpConstant, component_type(kSigned),
                              {static_cast<u32>(mode.offset(axis))});
  };
  if (shape.dim == ir::ImageDim::D1) return along(0);
  if (shape.dim == ir::ImageDim::D2) {
    return e_.writer.constant(spv::OpConstantComposite, texel_type(kSigned, 2),
                              {along(0), along(1)});
  }
  return e_.writer.constant(spv::OpConstantComposite, texel_type(kSigned, 3),
                            {along(0), along(1), along(2)});
}

void Images::sample(Value value) {
  const ir::Inst& inst = e_.function[value];
  const auto [predicate, texture, coordinates, carrier] = inst.args;
  const auto [reference, least_lod, lod, vertical_gradient] = e_.function[carrier].args;
  const auto mode = ir::SampleMode::unpack(inst.imm);
  const ir::ImageShape shape = shape_of(texture);
  const auto number = [&](Value operand) { return e_.get(operand, View::Float); };

  OptionalOperands optional;
  switch (mode.lod) {
    case ir::LodMode::Implicit: break;
    case ir::LodMode::Bias: optional.add(spv::ImageOperandsBiasMask, number(lod)); break;
    case ir::LodMode::Explicit: optional.add(spv::ImageOperandsLodMask, number(lod)); break;
    case ir::LodMode::Gradients: {
      const Id horizontal = number(lod);
      optional.add(spv::ImageOperandsGradMask, horizontal, number(vertical_gradient));
    }
  }
  if (mode.offsets != 0)
    optional.add(spv::ImageOperandsConstOffsetMask, constant_offset(shape, mode));
  if (mode.offsets != 0 && inst.op == Op::ImageGather) {
    e_.require(Feature::ImageGatherExtended);
    e_.writer.capability(spv::CapabilityImageGatherExtended);
  }
  if (mode.clamps_lod) {
    e_.require(Feature::ImageMinLod);
    e_.writer.capability(spv::CapabilityMinLod);
    optional.add(spv::ImageOperandsMinLodMask, number(least_lod));
  }

  const spv::Op opcode = sample_opcode(inst.op, mode.compares);
  const Id type = texel_type(shape, inst.type.count);
  const Id place = number(coordinates);
  Id third = inst.op == Op::ImageGather ? e_.uint_constant(mode.component) : 0;
  if (mode.compares) third = number(reference);
  const Id source = load_texture(texture);
  const Id texel = third != 0 ? e_.writer.op(opcode, type, {source, place, third}, optional.words())
                              : e_.writer.op(opcode, type, {source, place}, optional.words());
  define_texel(value, texel, shape);
}

void Images::load_texel(Value value) {
  const auto [predicate, image, coordinates, carrier] = e_.function[value].args;
  const ir::ImageShape shape = shape_of(image);
  OptionalOperands optional;
  if (shape.multisampled || !shape.storage) {
    optional.add(shape.multisampled ? spv::ImageOperandsSampleMask : spv::ImageOperandsLodMask,
                 e_.get(e_.function[carrier].args[0]));
  }
  const Id texel =
      e_.writer.op(shape.storage ? spv::OpImageRead : spv::OpImageFetch, texel_type(shape),
                   {load(point_to_image(image)).id, e_.get(coordinates)}, optional.words());
  define_texel(value, texel, shape);
}

void Images::store_texel(const ir::Inst& inst) {
  const auto [predicate, image, coordinates, carrier] = inst.args;
  const auto& operands = e_.function[carrier].args;
  const ir::ImageShape shape = shape_of(image);
  Id texel = e_.get(operands[1], shape.texel == TexelType::Float ? View::Float : View::Uint);
  if (shape.texel == TexelType::Signed)
    texel = e_.writer.op(spv::OpBitcast, texel_type(shape), {texel});
  OptionalOperands optional;
  if (shape.multisampled) optional.add(spv::ImageOperandsSampleMask, e_.get(operands[0]));
  e_.writer.effect(spv::OpImageWrite, {load(point_to_image(image)).id, e_.get(coordinates), texel},
                   optional.words());
}

void Images::atomic(Value value) {
  // In the order of AtomicOp.
  constexpr std::array kOpcodes{spv::OpAtomicExchange, spv::OpAtomicCompareExchange,
                                spv::OpAtomicIAdd,     spv::OpAtomicISub,
                                spv::OpAtomicSMin,     spv::OpAtomicUMin,
                                spv::OpAtomicSMax,     spv::OpAtomicUMax,
                                spv::OpAtomicAnd,      spv::OpAtomicOr,
                                spv::OpAtomicXor};
  const ir::Inst& inst = e_.function[value];
  if (inst.imm >= kOpcodes.size())
    return e_.refuse("an atomic was not expanded", ErrorKind::Internal);
  const auto [predicate, image, coordinates, carrier] = inst.args;
  const auto [sample, data, comparand, unused] = e_.function[carrier].args;

  const Id type = component_type(shape_of(image));
  const Handle pointer = point_to_image(image);
  const Id texel =
      e_.writer.op(spv::OpImageTexelPointer, e_.writer.pointer(spv::StorageClassImage, type),
                   {pointer.id, e_.get(coordinates), e_.get(sample)});
  mark(texel, pointer.non_uniform);
  const Id scope = e_.uint_constant(spv::ScopeDevice);
  const Id relaxed = e_.uint_constant(spv::MemorySemanticsMaskNone);
  const spv::Op opcode = kOpcodes[inst.imm];
  e_.define(value,
            opcode == spv::OpAtomicCompareExchange
                ? e_.writer.op(opcode, type,
                               {texel, scope, relaxed, relaxed, e_.get(data), e_.get(comparand)})
                : e_.writer.op(opcode, type, {texel, scope, relaxed, e_.get(data)}));
}

void Images::query(Value value) {
  const ir::Inst& inst = e_.function[value];
  Writer& writer = e_.writer;
  writer.capability(spv::CapabilityImageQuery);
  if (inst.op == Op::ImageLod) {
    const Id place = e_.get(inst.args[2], View::Float);
    const Id lod =
        writer.op(spv::OpImageQueryLod, e_.float_type(2), {load_texture(inst.args[1]), place});
    return e_.define(value, lod, View::Float);
  }
  const ir::ImageShape shape = shape_of(inst.args[0]);
  const Id image = load(point_to_image(inst.args[0])).id;
  const Id type = e_.type(inst.type);
  if (inst.op == Op::ImageLevels) {
    const spv::Op opcode = shape.multisampled ? spv::OpImageQuerySamples : spv::OpImageQueryLevels;
    e_.define(value, writer.op(opcode, type, {image}));
  } else if (shape.storage || shape.multisampled) {
    e_.define(value, writer.op(spv::OpImageQuerySize, type, {image}));
  } else {
    e_.define(value, writer.op(spv::OpImageQuerySizeLod, type, {image, e_.get(inst.args[1])}));
  }
}

}  // namespace relane::spirv
