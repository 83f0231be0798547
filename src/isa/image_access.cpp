#include "isa/image_access.hpp"

#include "support/error.hpp"

namespace relane::isa {
namespace {

ImageVerb image_verb(const Instruction& instruction) {
  const OpcodeInfo& info = instruction.info();
  switch (info.family) {
    case Family::Load: return info.has(kMsaa) ? ImageVerb::LoadSamples : ImageVerb::Load;
    case Family::Store: return ImageVerb::Store;
    case Family::Atomic: return ImageVerb::Atomic;
    case Family::Sample:
      if (info.has(kSampleHorizontal)) return ImageVerb::GatherRow;
      return info.has(kSampleGather) ? ImageVerb::Gather : ImageVerb::Sample;
    default:
      return instruction.opcode == Opcode::image_get_lod ? ImageVerb::QueryLod
                                                         : ImageVerb::QuerySize;
  }
}

LodSource lod_source(const OpcodeInfo& info, ImageVerb verb) {
  if (info.has(kMip) || info.has(kSampleLod) || verb == ImageVerb::QuerySize) {
    return LodSource::Explicit;
  }
  if (verb < ImageVerb::Sample || verb == ImageVerb::GatherRow || info.has(kSampleLodZero)) {
    return LodSource::Zero;
  }
  if (info.has(kSampleDerivatives)) return LodSource::Gradients;
  return info.has(kSampleBias) ? LodSource::BiasedQuad : LodSource::Quad;
}

/// Why the fields can't go together, if they can't.
const char* illegal_image_fields(ImageAccess access, const Traits& traits) {
  if (access.gathers() && !std::has_single_bit(u32{access.dmask})) {
    return "a gather's dmask must name one component";
  }
  if (access.verb == ImageVerb::Atomic && !access.is_wide() &&
      access.dmask != (access.swaps_if_equal() ? 0x3U : 0x1U)) {
    return "an image atomic's dmask must cover its operands exactly";
  }
  const bool converts = access.verb != ImageVerb::Atomic && access.verb != ImageVerb::QuerySize &&
                        access.verb != ImageVerb::QueryLod && !access.packed;
  if (access.d16 && !converts) return "this image operation has no d16 form";
  if (!traits.has_a16_gradients && access.a16 && access.lod == LodSource::Gradients) {
    return "the width of gradients under a16 is not publicly known for the PS4 Pro";
  }
  return nullptr;
}

/// Hands out the places of an address in order. Halves share a dword only within a group.
class AddressCursor {
 public:
  AddressPart next(bool half) {
    const AddressPart::Place half_place =
        halves_ % 2 == 0 ? AddressPart::LowHalf : AddressPart::HighHalf;
    const AddressPart part{half ? half_place : AddressPart::Whole, static_cast<u8>(halves_ / 2)};
    halves_ += half ? 1 : 2;
    return part;
  }
  u32 end_group() {
    halves_ = align_up(halves_, 2U);
    return halves_ / 2;
  }

 private:
  u32 halves_ = 0;
};

}  // namespace

Result<ImageAccess> image_access(const Instruction& instruction) {
  const OpcodeInfo& info = instruction.info();
  const ImageVerb verb = image_verb(instruction);
  const u32 dim = static_cast<u32>(ImageType::D1) + static_cast<u32>(instruction.dim);
  const ImageAccess access{
      .verb = verb,
      .lod = lod_source(info, verb),
      .dim = instruction.traits().has_image_dim ? static_cast<ImageType>(dim) : ImageType::Null,
      .declares_array = instruction.da,
      .dmask = bit_field(instruction.channels, 0, 4),
      .atomic_op = static_cast<u32>(info.atomic),
      .offset = info.has(kSampleOffset),
      .compare = info.has(kSampleCompare),
      .clamp = info.has(kSampleClamp),
      .coarse = info.has(kSampleCoarse),
      .unnormalized = instruction.unorm && verb >= ImageVerb::Sample,
      .packed = info.has(kPacked),
      .sign_extends = info.has(kSigned),
      .a16 = instruction.a16,
      .g16 = info.has(kSampleG16),
      .d16 = instruction.d16,
      .coherent = instruction.glc,
  };
  if (const char* why = illegal_image_fields(access, instruction.traits())) {
    return fail(ErrorKind::Unsupported, "{}", why);
  }
  return access;
}

ImageType address_type(ImageAccess access, ImageType type) {
  if (access.dim != ImageType::Null) return access.dim;
  if (type == ImageType::D3 || type == ImageType::Cube) return type;
  if (is_multisampled(type)) {
    return access.declares_array ? ImageType::D2MsaaArray : ImageType::D2Msaa;
  }
  if (axis_count(type) == 1) return access.declares_array ? ImageType::D1Array : ImageType::D1;
  return access.declares_array ? ImageType::D2Array : ImageType::D2;
}

ImageAddress image_address(ImageAccess access, ImageType type) {
  const ImageType shape = address_type(access, type);
  const u32 axes = axis_count(shape);
  ImageAddress address;
  AddressCursor cursor;

  if (access.offset) address.offset = cursor.next(false);
  if (access.lod == LodSource::BiasedQuad) address.bias = cursor.next(access.a16);
  cursor.end_group();
  if (access.compare) address.reference = cursor.next(false);
  if (access.lod == LodSource::Gradients) {
    for (auto& gradient : address.gradients) {
      for (u32 axis = 0; axis < axes; ++axis) gradient[axis] = cursor.next(access.g16);
      cursor.end_group();
    }
  }
  if (access.verb != ImageVerb::QuerySize) {
    for (u32 axis = 0; axis < axes; ++axis) address.position[axis] = cursor.next(access.a16);
    if (has_layers(shape)) address.position[2] = cursor.next(access.a16);
    if (is_multisampled(shape)) address.sample = cursor.next(access.a16);
  }
  if (access.lod == LodSource::Explicit || access.clamp) address.lod = cursor.next(access.a16);
  address.dwords = cursor.end_group();
  return address;
}

}  // namespace relane::isa
