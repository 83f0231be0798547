#include "isa/descriptors/refused_fields.hpp"

#include "isa/descriptors/linear_image.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

RefusedField refused_gfx10_field(const std::array<u32, 8>& words, ImageType type) {
  const u32 format = bit_field(words[1], 20, 9);
  if (format == 0) return {};
  if (image_format(words, true).data == DataFormat::Invalid) return {ImageField::Format, format};
  if (test_bit(words[5], 23)) return {ImageField::CornerSamples, 1};
  if (test_bit(words[5], 24)) return {ImageField::LinkedResource, 1};
  const u32 array_pitch = bit_field(words[5], 0, 4);
  if (array_pitch != 0 && type != ImageType::D3) return {ImageField::ArrayPitch, array_pitch};
  return {};
}

bool is_known_number(Format format) {
  if (format.number == NumberFormat::Float && format.data < DataFormat::GbGr) {
    // No float is narrower than ten bits.
    const auto width = element_layout(format.data).width;
    return std::ranges::none_of(width, [](u32 bits) { return bits != 0 && bits < 10; });
  }
  return format.number <= NumberFormat::Float || format.number == NumberFormat::Srgb;
}

RefusedField refused_gfx7_field(const std::array<u32, 8>& words, ImageType type) {
  const Format format = image_format(words, false);
  if (format.data == DataFormat::Invalid) return {};
  if (format.data != DataFormat::Fmask && texel_block(format.data).bytes == 0) {
    return {ImageField::DataFormat, static_cast<u32>(format.data)};
  }
  if (!is_known_number(format)) return {ImageField::NumberFormat, static_cast<u32>(format.number)};
  if (test_bit(words[2], 31)) return {ImageField::Interlaced, 1};
  const u32 base_array = bit_field(words[5], 0, 13);
  if (base_array != 0 && type == ImageType::D3) return {ImageField::BaseArray, base_array};
  return {};
}

}  // namespace

RefusedField refused_image_field(const std::array<u32, 8>& words, bool gfx10) {
  const ImageType type = image_type(words);
  if (type == ImageType::Null) return {};
  return gfx10 ? refused_gfx10_field(words, type) : refused_gfx7_field(words, type);
}

std::string refusal_of(RefusedField refused) {
  const auto named = [&](const char* name, const char* where = "") {
    return fmt::format("a T# whose {} is {} is not translated{}", name, refused.value, where);
  };
  switch (refused.field) {
    case ImageField::Format: return named("FORMAT");
    case ImageField::DataFormat: return named("DATA_FORMAT");
    case ImageField::NumberFormat: return named("NUM_FORMAT", " with this DATA_FORMAT");
    case ImageField::Interlaced: return named("INTERLACED");
    case ImageField::CornerSamples: return named("CORNER_SAMPLES");
    case ImageField::LinkedResource: return named("LINKED_RESOURCE");
    case ImageField::ArrayPitch: return named("ARRAY_PITCH", ", unless it is 3D");
    case ImageField::BaseArray: return named("BASE_ARRAY", " for this access to a 3D image");
    case ImageField::MinLod: return named("MIN_LOD", " where the shader has to pick the level");
    default: return "the T#'s BC_SWIZZLE or DST_SEL reorders this border colour";
  }
}

const char* refusal_of(SamplerField field, ImageAccess access) {
  switch (field) {
    case SamplerField::FilterMode: return "an S# whose FILTER_MODE is 3 is not translated";
    case SamplerField::MipFilter: return "an S# whose MIP_FILTER is 3 is not translated";
    case SamplerField::McCoordTrunc:
      return "an S# with MC_COORD_TRUNC and a linear filter is not translated";
    case SamplerField::DerivAdjust:
      return access.lod >= LodSource::Gradients
                 ? "an S# with DERIV_ADJUST_EN is not translated where derivatives give the LOD"
                 : nullptr;
    default: return nullptr;
  }
}

}  // namespace relane::isa
