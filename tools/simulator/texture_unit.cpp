#include "simulator/texture_unit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "simulator/texture_filter.hpp"
#include "simulator/twiddled_texels.hpp"
#include "support/error.hpp"

namespace relane::simulator {
namespace {

namespace image_state = usc::image_state;
namespace sampler_state = usc::sampler_state;
using interp::Vector3;

constexpr double kSteps = 256;
constexpr u32 kStepsInLimit = isa::SamplerDescriptor::kLodOne / usc::kLodLimitSteps;

/// A request's data, taken apart.
struct SampleData {
  Vector3 position{};
  double lod = 0;
  std::array<Vector3, 2> gradients{};
  std::optional<u64> address;
  std::array<i32, 3> offsets{};
  u32 sample = 0;
  interp::Texel texel{};

  explicit SampleData(const TextureRequest& request) : gradients(request.quad_gradients) {
    const usc::SampleControl control = request.control;
    const u32* next = request.data.data();
    const auto take_float = [&] { return std::bit_cast<float>(*next++); };
    for (u32 axis = 0; axis < control.dimensions; ++axis) position[axis] = take_float();
    if (control.has(usc::kHasLod)) lod = take_float();
    for (u32 axis = 0; control.lod == usc::LodMode::Gradients && axis < control.dimensions;
         ++axis) {
      for (Vector3& gradient : gradients) gradient[axis] = take_float();
    }
    if (control.has(usc::kOverridesAddress)) {
      address = join_halves(next[0], next[1]);
      next += 2;
    }
    const u32 extras = control.has(usc::kHasOffsets | usc::kHasSampleNumber) ? *next++ : 0;
    for (u32 axis = 0; control.has(usc::kHasOffsets) && axis < control.dimensions; ++axis) {
      const auto [first, width] = usc::kOffsetFields[axis];
      offsets[axis] = sign_extend(bit_field(extras, first, width), width);
    }
    if (control.has(usc::kHasSampleNumber)) {
      sample = bit_field(extras, usc::kSampleNumberField.first, usc::kSampleNumberField.width);
    }
    if (control.writes != 0) std::copy_n(next, texel.size(), texel.begin());
  }
};

isa::Format format_in(const usc::StateWords& state, bool normalises) {
  using enum isa::NumberFormat;
  isa::Format format = layout_of(static_cast<image_state::Format>(image_state::kFormat.in(state)));
  if (!normalises && format.number != Float) format.number = format.number == Snorm ? Sint : Uint;
  return format;
}

/// One layer, or one cube. Its type is Null if the state names none.
isa::ImageDescriptor image_in(const TextureRequest& request, const SampleData& data) {
  using enum isa::ImageType;
  using enum isa::ComponentSelect;
  constexpr std::array kTypes{D1, D2, D3, Cube, D2, Null, Null, Null};
  constexpr std::array kSelects{X, Y, Z, W, One, Zero, Zero, Zero};
  const auto get = [&](usc::StateField field) { return low_half(field.in(request.image)); };
  const bool has_rows = get(image_state::kType) == static_cast<u32>(image_state::Type::Rows);
  isa::ImageDescriptor image{
      .address = data.address.value_or(4 * image_state::kAddress.in(request.image)),
      .type = kTypes[get(image_state::kType)],
      .format = format_in(request.image, request.control.normalises != 0),
      .base_level = has_rows ? 0 : get(image_state::kBaseLevel),
      .levels = has_rows ? 1 : std::max(get(image_state::kLevels), 1U),
      .samples = 1U << get(image_state::kSamplesLog2),
      .min_lod = get(image_state::kLeastLod) * kStepsInLimit};
  for (u32 i = 0; i < 4; ++i) image.swizzle[i] = kSelects[get(image_state::kSelects[i])];
  for (u32 axis = 0; axis < isa::axis_count(image.type); ++axis) {
    image.extent[axis] = get(image_state::kExtent[axis]) + 1;
  }
  if (image.type == Cube) image.layers = isa::kCubeFaces;
  return image;
}

TwiddledTexels::Storage storage_in(const usc::StateWords& state) {
  if (image_state::kType.in(state) == static_cast<u32>(image_state::Type::Rows)) {
    return {.row_texels = low_half(image_state::kLastOfRow.in(state)) + 1};
  }
  return {.has_levels = image_state::kHasLevels.in(state) != 0};
}

isa::SamplerDescriptor sampler_in(const usc::StateWords& state) {
  using enum isa::AddressMode;
  constexpr std::array kModes{Wrap, Mirror, Clamp, MirrorOnce, Border, Border, Border, Border};
  const auto get = [&](usc::StateField field) { return low_half(field.in(state)); };
  isa::SamplerDescriptor sampler{
      .linear_mag = get(sampler_state::kLinearMag) != 0,
      .linear_min = get(sampler_state::kLinearMin) != 0,
      .mip = get(sampler_state::kLinearMip) != 0 ? isa::MipFilter::Linear : isa::MipFilter::Point,
      .border = static_cast<isa::BorderColour>(std::min(get(sampler_state::kBorder) / 2, 2U)),
      .unnormalized = get(sampler_state::kCountsTexels) != 0,
      .seamless_cube = get(sampler_state::kKeepsCubeSeams) == 0,
      .min_lod = get(sampler_state::kLeastLod) * kStepsInLimit,
      .max_lod = get(sampler_state::kMostLod) * kStepsInLimit,
      .lod_bias = static_cast<i32>(get(sampler_state::kBias) - sampler_state::kNoBias)};
  for (u32 axis = 0; axis < 3; ++axis) {
    sampler.address[axis] = kModes[get(sampler_state::kAddressModes[axis])];
  }
  return sampler;
}

class TextureUnit {
 public:
  TextureUnit(const TextureRequest& request, interp::AddressSpace& memory)
      : control_(request.control),
        data_(request),
        sampler_(sampler_in(request.sampler)),
        texels_(image_in(request, data_), storage_in(request.image), memory),
        filter_(texels_, sampler_, image_state::kGamma.in(request.image) != 0) {}

  Result<TextureWords> run() {
    const isa::ImageDescriptor& image = texels_.image();
    const u32 axes = is_cube() ? 3 : isa::axis_count(image.type);
    if (image.type == isa::ImageType::Null || image.format.data == isa::DataFormat::Invalid ||
        control_.has(usc::kProjects) || control_.output > usc::SampleOutput::Weights) {
      return fail(ErrorKind::InvalidInput, "samples in a way that the simulator does not know");
    }
    if (axes != control_.dimensions) {
      return fail(ErrorKind::InvalidInput, "samples an image of {} dimensions with {} coordinates",
                  axes, u32{control_.dimensions});
    }
    const TextureWords words = control_.writes != 0 ? write() : read();
    if (const std::optional<u64> stray = texels_.stray()) {
      return fail(ErrorKind::InvalidInput, "samples unmapped address {:#x}", *stray);
    }
    return words;
  }

 private:
  bool is_cube() const { return texels_.image().type == isa::ImageType::Cube; }

  interp::TexelPlace place() const {
    const auto whole = [&](u32 axis) {
      const double at = data_.position[axis];
      return at >= 0 && at < 0x1p20 ? static_cast<u32>(at) : ~0U;
    };
    return {whole(0), whole(1), whole(2), 0, data_.sample};
  }

  /// The shader has packed what it normalises, and gives each channel the word that holds it.
  TextureWords write() {
    const isa::ElementLayout layout = isa::element_layout(texels_.image().format.data);
    interp::Texel stored{};
    u32 first = 0;
    for (u32 channel = 0; channel < layout.components; ++channel) {
      const isa::ComponentSelect select = texels_.image().swizzle[channel];
      if (select < isa::ComponentSelect::X) continue;
      const u32 component = static_cast<u32>(select) % 4;
      const u32 width = layout.width[component];
      if (texels_.is_integer()) {
        stored[component] = data_.texel[channel];
      } else {
        const u32 bit = layout.first_bit[component];
        stored[bit / 32] |= bit_field(data_.texel[channel], first % 32, width) << bit % 32;
      }
      first += width;
    }
    if (texels_.is_integer()) {
      texels_.write(place(), stored);
    } else {
      texels_.write_bits(place(), stored);
    }
    return {};
  }

  TextureWords read() {
    TextureWords words{};
    if (control_.has(usc::kHasSampleNumber)) {
      std::ranges::copy(texels_.swizzle(filter_.decoded(texels_.read(place()))), words.begin());
      return words;
    }
    const interp::SamplePoint point = find_point();
    if (control_.output == usc::SampleOutput::Weights) return weights(point);
    if (control_.output == usc::SampleOutput::Filtered) {
      std::ranges::copy(filter_.sample(point), words.begin());
      return words;
    }
    const std::array<interp::Texel, 4> four = filter_.four_texels(point);
    for (size_t i = 0; i < four.size(); ++i) {
      std::copy_n(four[i].begin(), control_.channels, &words[i * control_.channels]);
    }
    return words;
  }

  interp::SamplePoint find_point() {
    interp::SamplePoint point{.position = data_.position, .offset = data_.offsets};
    if (is_cube()) project_on_face(point);
    point.lod = data_.lod + sampler_.lod_bias / kSteps;
    if (control_.lod != usc::LodMode::Explicit) point.lod += lod_of_gradients();
    if (std::isnan(point.lod)) point.lod = 0;
    if (control_.output != usc::SampleOutput::Filtered) {
      point.lod = std::round(std::clamp(point.lod, -127.0, 127.0) * kSteps) / kSteps;
    }
    if (control_.has(usc::kCountsTexels) || sampler_.unnormalized) {
      // So that a whole number of texels is still one when the filter multiplies it back.
      constexpr double kNudge = 0x1p-30;
      const std::array<u32, 3> sides = texels_.extent(filter_.nearest_level(point.lod));
      for (u32 axis = 0; axis < 3; ++axis) {
        point.position[axis] = (point.position[axis] + kNudge) / sides[axis];
      }
    }
    return point;
  }

  void project_on_face(interp::SamplePoint& point) {
    for (u32 face = 1; face < isa::kCubeFaces; ++face) {
      if (interp::along_face(face, data_.position)[2] >=
          interp::along_face(point.layer, data_.position)[2]) {
        point.layer = face;
      }
    }
    const auto [s, t, major] = interp::along_face(point.layer, data_.position);
    point.position = {(s / major + 1) / 2, (t / major + 1) / 2, 0};
    for (Vector3& gradient : data_.gradients) {
      const auto [ds, dt, dm] = interp::along_face(point.layer, gradient);
      gradient = {(ds - s * dm / major) / (2 * major), (dt - t * dm / major) / (2 * major), 0};
    }
  }

  /// As in lavapipe, the logarithm of a step's square is linear between powers of two.
  double lod_of_gradients() const {
    const std::array<u32, 3> sides = texels_.extent(0);
    const auto length = [&](const Vector3& step) {
      return std::hypot(step[0] * sides[0], step[1] * sides[1], step[2] * sides[2]);
    };
    const double longest = std::max(length(data_.gradients[0]), length(data_.gradients[1]));
    if (!std::isnormal(longest * longest)) return std::log2(longest);
    int exponent = 0;
    const double fraction = std::frexp(longest * longest, &exponent);
    return (exponent + 2 * fraction - 2) / 2;
  }

  TextureWords weights(const interp::SamplePoint& point) const {
    TextureWords words{};
    const auto set = [&](u32 which, double byte) {
      words[which] = std::bit_cast<u32>(static_cast<float>(byte / 255));
    };
    const auto steps_past_whole = [](double lod) { return kSteps * (lod - std::floor(lod)); };
    const Vector3 fractions = filter_.footprint(point, filter_.nearest_level(point.lod)).fractions;
    for (u32 axis = 0; axis < isa::axis_count(texels_.image().type); ++axis) {
      set(usc::kFractionU + axis, kSteps * fractions[axis]);
    }
    const double clamped = filter_.clamp_lod(point.lod);
    set(usc::kClampedLevel, std::floor(clamped));
    set(usc::kClampedLevelFraction, steps_past_whole(clamped));
    set(usc::kUnclampedLevel, std::floor(point.lod) + usc::kUnclampedLevelBias);
    set(usc::kUnclampedLevelFraction, steps_past_whole(point.lod));
    return words;
  }

  usc::SampleControl control_;
  SampleData data_;
  isa::SamplerDescriptor sampler_;
  TwiddledTexels texels_;
  TextureFilter filter_;
};

}  // namespace

Result<TextureWords> use_texture_unit(const TextureRequest& request, interp::AddressSpace& memory) {
  return TextureUnit(request, memory).run();
}

}  // namespace relane::simulator
