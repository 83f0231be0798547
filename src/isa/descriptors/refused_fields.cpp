#include "isa/descriptors/refused_fields.hpp"

#include "isa/descriptors/linear_image.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

bool is_known_number(Format format) {
  if (format.number == NumberFormat::Float && format.data < DataFormat::GbGr) {
    // No float is narrower than ten bits.
    const auto width = element_layout(format.data).width;
    return std::ranges::none_of(width, [](u32 bits) { return bits != 0 && bits < 10; });
  }
  return format.number <= NumberFormat::Float || format.number == NumberFormat::Srgb;
}

RefusedField refused_format(const std::array<u32, 8>& words, Format format, Arch arch) {
  if (has_unified_formats(arch)) {
    const u32 field = tsharp::FORMAT.on(arch).in(words);
    const bool is_unknown = field != 0 && format.data == DataFormat::Invalid;
    return is_unknown ? RefusedField{ImageField::Format, field} : RefusedField{};
  }
  if (format.data == DataFormat::Invalid) return {};
  if (format.data != DataFormat::Fmask && texel_block(format.data).bytes == 0) {
    return {ImageField::DataFormat, static_cast<u32>(format.data)};
  }
  if (!is_known_number(format)) return {ImageField::NumberFormat, static_cast<u32>(format.number)};
  return {};
}

}  // namespace

RefusedField refused_image_field(const std::array<u32, 8>& words, Arch arch) {
  using namespace tsharp;
  const ImageType type = image_type(words);
  if (type == ImageType::Null) return {};
  const Format format = image_format(words, arch);
  const RefusedField refused = refused_format(words, format, arch);
  if (refused || format.data == DataFormat::Invalid) return refused;
  if (INTERLACED.on(arch).in(words) != 0) return {ImageField::Interlaced, 1};
  if (CORNER_SAMPLES.on(arch).in(words) != 0) return {ImageField::CornerSamples, 1};
  if (LINKED_RESOURCE.on(arch).in(words) != 0) return {ImageField::LinkedResource, 1};
  const u32 array_pitch = ARRAY_PITCH.on(arch).in(words);
  if (array_pitch != 0 && type != ImageType::D3) return {ImageField::ArrayPitch, array_pitch};
  // Only ARRAY_PITCH gives a 3D image's BASE_ARRAY a meaning.
  const u32 base_array = ARRAY_PITCH.on(arch).exists() ? 0 : BASE_ARRAY.on(arch).in(words);
  if (base_array != 0 && type == ImageType::D3) return {ImageField::BaseArray, base_array};
  return {};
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
