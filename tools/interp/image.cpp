// Runs MIMG instructions on images that lie in guest memory without tiling.
#include <algorithm>
#include <bit>
#include <cmath>

#include "interp/atomics.hpp"
#include "interp/components.hpp"
#include "interp/image_filter.hpp"
#include "interp/machine.hpp"
#include "isa/descriptors/image_components.hpp"
#include "isa/descriptors/refused_fields.hpp"
#include "isa/image_access.hpp"
#include "isa/traits.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

using isa::ImageVerb;
using isa::LodSource;
using isa::NumberFormat;

template <size_t Size>
std::array<u32, Size> descriptor_words(const Wave& wave, const isa::Operand& operand) {
  std::array<u32, Size> words{};
  std::copy_n(wave.sgprs.begin() + operand.index, operand.size, words.begin());
  return words;
}

class ImageUnit {
 public:
  ImageUnit(Machine& machine, Wave& wave, const isa::Instruction& instruction,
            isa::ImageAccess access)
      : freedom_(machine.freedom),
        wave_(wave),
        instruction_(instruction),
        access_(access),
        in_quads_(machine.shader.stage != Stage::Vertex),
        image_words_(descriptor_words<8>(wave, instruction.resource())),
        sampler_words_(descriptor_words<4>(wave, instruction.sampler())),
        sampler_(isa::decode_sampler(sampler_words_)),
        texels_(viewed_image(machine.shader.arch), machine.memory),
        image_(texels_.image()),
        parts_(isa::image_address(access, image_.type)) {
    if (access.verb == ImageVerb::Gather && access.lod == LodSource::Zero) {
      sampler_.mip = isa::MipFilter::None;
    }
    if (!instruction.traits().repeats_texel_coordinates && is_unnormalized())
      sampler_.stop_repeating();
  }

  Result<void> run() {
    isa::RefusedField refused = isa::refused_image_field(image_words_, instruction_.arch());
    if (!refused && access_.has_sampler() && image_.first_slice != 0) {
      refused = {isa::ImageField::BaseArray, image_.first_slice};
    }
    if (refused) return fail(ErrorKind::Unsupported, "{}", isa::refusal_of(refused));
    if (const char* why = obstacle()) return fail(ErrorKind::Unsupported, "{}", why);
    // Every lane's address is read before any result is written: they may share registers.
    std::array<Texel, kMaxLanes> results{};
    if (image_.type != isa::ImageType::Null) {
      wave_.for_each_active_lane(
          [&](u32 lane) { results[lane] = shaken_texel(run_lane(lane), lane); });
    }
    wave_.for_each_active_lane([&](u32 lane) { write_result(lane, results[lane]); });
    return {};
  }

 private:
  isa::ImageDescriptor viewed_image(Arch arch) const {
    isa::ImageDescriptor image = isa::decode_image(image_words_, arch);
    NumberFormat& number = image.format.number;
    if (sampler_.force_srgb && isa::has_srgb_twin(image.format.data)) {
      number = NumberFormat::Srgb;
    } else if (number == NumberFormat::Srgb &&
               isa::skips_srgb(sampler_words_, instruction_.arch())) {
      number = NumberFormat::Unorm;
    }
    return image;
  }

  const char* obstacle() const {
    if (image_.type == isa::ImageType::Null || access_.verb == ImageVerb::QuerySize) return nullptr;
    if (image_.format.data == isa::DataFormat::Fmask && access_.verb == ImageVerb::Load)
      return nullptr;
    const isa::TexelBlock block = isa::texel_block(image_.format.data);
    if (block.bytes == 0 || block.side != 1 ||
        (access_.writes() && image_.format.data == isa::DataFormat::D5_9_9_9)) {
      return "the interpreter does not convert this image format";
    }
    if (access_.verb == ImageVerb::Atomic && block.bytes != (access_.is_wide() ? 8 : 4)) {
      return "an image atomic's size differs from its texel's";
    }
    if (!access_.has_sampler()) return nullptr;
    if (isa::is_multisampled(image_.type)) return "a multisampled image can't be sampled";
    const isa::SamplerField field = isa::refused_sampler_field(sampler_words_, instruction_.arch());
    if (const char* why = isa::refusal_of(field, access_)) return why;
    if (sampler_.border == isa::BorderColour::FromTable &&
        std::ranges::max(sampler_.address) >= isa::AddressMode::HalfBorder) {
      return "a job has no table of border colours";
    }
    return nullptr;
  }

  /// Filters, levels of detail and conversions from narrow formats are the device's own.
  Texel shaken_texel(Texel values, u32 lane) const {
    const bool is_load = access_.verb == ImageVerb::Load || access_.verb == ImageVerb::LoadSamples;
    const bool converts = is_load && !access_.packed && image_.format.number != NumberFormat::Float;
    if (access_.verb != ImageVerb::QueryLod &&
        (texels_.is_integer() || !(access_.has_sampler() || converts)))
      return values;
    for (u32 i = 0; i < 4; ++i)
      values[i] = shaken(freedom_, values[i], join_halves(4 * lane + i, instruction_.offset));
    return values;
  }

  Texel run_lane(u32 lane) {
    const Filter filter(texels_, sampler_, isa::border_channels(image_words_, instruction_.arch()));
    switch (access_.verb) {
      case ImageVerb::Load: return load(place(lane));
      case ImageVerb::LoadSamples: return load_samples(place(lane));
      case ImageVerb::Store: store(place(lane), data(lane)); return {};
      case ImageVerb::Atomic: return atomic(place(lane), data(lane));
      case ImageVerb::QuerySize: return query_size(place(lane).level);
      case ImageVerb::Sample: return filter.sample(point(lane));
      case ImageVerb::Gather:
        return filter.gather(point(lane), access_.gathered_component(), instruction_.traits());
      case ImageVerb::GatherRow:
        return filter.gather_row(point(lane), access_.gathered_component());
      case ImageVerb::QueryLod: {
        const double lod = point(lane).lod;
        return {std::bit_cast<u32>(static_cast<float>(filter.clamp_lod(lod))),
                std::bit_cast<u32>(static_cast<float>(lod))};
      }
    }
    return {};
  }

  u32 unsigned_part(isa::AddressPart part, u32 lane) const {
    if (!part.present() || part.dword >= instruction_.address().size) return 0;
    const u32 dword = wave_.vgprs[instruction_.image_address(part.dword)][lane];
    if (part.place == isa::AddressPart::Whole) return dword;
    return bit_field(dword, part.place == isa::AddressPart::HighHalf ? 16 : 0, 16);
  }

  float float_part(isa::AddressPart part, u32 lane) const {
    const u32 width = part.place == isa::AddressPart::Whole ? 32 : 16;
    return std::bit_cast<float>(
        decode_component(unsigned_part(part, lane), width, NumberFormat::Float));
  }

  TexelPlace place(u32 lane) const {
    const u32 axes = isa::axis_count(image_.type);
    const bool multisampled = isa::is_multisampled(image_.type);
    const bool has_z =
        axes > 2 || isa::has_layers(image_.type) || instruction_.traits().checks_lone_layer;
    const auto read = [&](bool used, isa::AddressPart part) {
      return used ? unsigned_part(part, lane) : 0;
    };
    return {.x = read(true, parts_.position[0]),
            .y = read(axes > 1, parts_.position[1]),
            .z = read(has_z, parts_.position[2]),
            .level = read(!multisampled, parts_.lod),
            .sample = read(multisampled, parts_.sample)};
  }

  Texel load(TexelPlace at) const {
    at.sample %= image_.samples;
    if (image_.format.data == isa::DataFormat::Fmask) return texels_.swizzle({isa::kIdentityFmask});
    if (!access_.packed) return texels_.swizzle(texels_.read(at));
    Texel bits = texels_.read_bits(at);
    if (access_.sign_extends && texels_.bytes() < 4) {
      bits[0] = static_cast<u32>(sign_extend(bits[0], 8 * texels_.bytes()));
    }
    return bits;
  }

  Texel load_samples(TexelPlace at) const {
    Texel values{};
    for (u32& value : values) {
      value = load(at)[0];
      if (isa::is_multisampled(image_.type)) ++at.sample;
    }
    return values;
  }

  void store(const TexelPlace& at, const Texel& values) {
    if (access_.packed) return texels_.write_bits(at, values);
    texels_.write(at, texels_.unswizzle(values, instruction_.arch()));
  }

  Texel atomic(const TexelPlace& at, const Texel& operands) {
    const Texel old = texels_.read_bits(at);
    const bool wide = access_.is_wide();
    const u64 value = wide ? join_halves(operands[0], operands[1]) : operands[0];
    const u64 other = wide ? join_halves(operands[2], operands[3]) : operands[1];
    const u64 result = atomic_result(access_.atomic(), wide ? 64 : 32, join_halves(old[0], old[1]),
                                     value, other, isa::Mode{wave_.mode});
    texels_.write_bits(at, {low_half(result), high_half(result)});
    return old;
  }

  Texel query_size(u32 level) const {
    if (level >= image_.levels) return {0, 0, 0, image_.levels};
    std::array<u32, 3> size = texels_.extent(level);
    size[2] -= std::min(size[2], image_.first_slice);
    const u32 axes = isa::axis_count(image_.type);
    if (isa::has_layers(image_.type)) size[axes] = image_.layers;
    const isa::ImageType shape = isa::address_type(access_, image_.type);
    const u32 asked = isa::axis_count(shape) + isa::has_layers(shape);
    std::fill(size.begin() + std::max(axes, asked), size.end(), 0);
    return {size[0], size[1], size[2], image_.levels};
  }

  bool is_cube() const { return image_.type == isa::ImageType::Cube; }

  bool is_unnormalized() const {
    return !is_cube() && (access_.unnormalized || sampler_.unnormalized);
  }

  double normalised(double value, u32 axis) const {
    return is_unnormalized() ? value / texels_.extent(0)[axis] : value;
  }

  /// Only the position and the layer.
  SamplePoint location(u32 lane) const {
    SamplePoint at;
    for (u32 axis = 0; axis < isa::axis_count(image_.type); ++axis) {
      at.position[axis] = normalised(float_part(parts_.position[axis], lane), axis);
      if (is_cube()) at.position[axis] = std::fmin(std::fmax(at.position[axis] - 1, 0), 1);
    }
    const double given = float_part(parts_.position[2], lane);
    const double nearest = is_cube() ? std::floor(given + 0.5) : given - std::remainder(given, 1);
    const bool cuts = (sampler_.truncates && !is_cube()) || std::isinf(given);
    const double third = cuts ? std::floor(given) : nearest;
    const auto index = static_cast<u32>(std::fmin(std::fmax(third, 0), 65535));
    at.layer = std::min(index, image_.layers - 1);
    if (is_cube()) {
      const u32 cube = std::min(index / 8, image_.layers / isa::kCubeFaces - 1);
      at.layer = cube * isa::kCubeFaces + std::min(index % 8, 4 + index % 2);
    }
    return at;
  }

  SamplePoint point(u32 lane) const {
    SamplePoint at = location(lane);
    for (u32 axis = 0; axis < 3; ++axis) {
      at.offset[axis] = sign_extend(unsigned_part(parts_.offset, lane) >> (8 * axis), 6);
    }
    at.lod = base_lod(at, lane) + float_part(parts_.bias, lane) +
             sampler_.lod_bias / double{isa::SamplerDescriptor::kLodOne};
    if (access_.clamp) at.lod = std::fmax(at.lod, float_part(parts_.lod, lane));
    if (access_.compare) {
      at.reference = float_part(parts_.reference, lane);
      if (image_.format.number == NumberFormat::Unorm ||
          isa::clamps_reference(image_words_, instruction_.arch())) {
        at.reference = std::clamp(*at.reference, 0.0F, 1.0F);
      }
    }
    return at;
  }

  double base_lod(const SamplePoint& at, u32 lane) const {
    if (access_.lod == LodSource::Explicit) return float_part(parts_.lod, lane);
    if (access_.lod == LodSource::Zero || (access_.uses_quad() && !in_quads_)) return 0;
    double longest = 0;
    for (u32 direction = 0; direction < 2; ++direction) {
      Vector3 step = gradient(at, lane, direction);
      for (u32 axis = 0; axis < 3; ++axis) step[axis] *= texels_.extent(0)[axis];
      longest = std::fmax(longest, std::hypot(step[0], step[1], step[2]));
    }
    return std::log2(longest);
  }

  Vector3 gradient(const SamplePoint& at, u32 lane, u32 direction) const {
    const u32 first = lane & ~3U;
    Vector3 step{};
    if (access_.lod == LodSource::Gradients) {
      const u32 source = access_.coarse && in_quads_ ? first : lane;
      for (u32 axis = 0; axis < isa::axis_count(image_.type); ++axis) {
        step[axis] = normalised(float_part(parts_.gradients[direction][axis], source), axis);
      }
      return step;
    }

    // A quad may straddle the faces of a cube.
    const auto spatial = [&](u32 other) {
      const SamplePoint there = location(other);
      if (!is_cube()) return there.position;
      return cube_direction(there.layer % isa::kCubeFaces, there.position[0], there.position[1]);
    };
    const Vector3 from = spatial(first);
    const Vector3 to = spatial(first + 1 + direction);
    for (u32 axis = 0; axis < 3; ++axis) step[axis] = to[axis] - from[axis];
    if (!is_cube()) return step;
    const auto [ds, dt, outward] = along_face(at.layer % isa::kCubeFaces, step);
    return {ds / 2 - (at.position[0] - 0.5) * outward, dt / 2 - (at.position[1] - 0.5) * outward};
  }

  NumberFormat register_number() const {
    return texels_.is_integer() ? image_.format.number : NumberFormat::Float;
  }

  /// What dmask leaves out is zero.
  Texel data(u32 lane) const {
    Texel values{};
    for (u32 i = 0, next = 0; i < 4; ++i) {
      if (!test_bit(access_.dmask, i)) continue;
      const u32 dword =
          wave_.vgprs[instruction_.data().index + (access_.d16 ? next / 2 : next)][lane];
      values[i] = access_.d16
                      ? decode_component(bit_field(dword, next % 2 * 16, 16), 16, register_number())
                      : dword;
      ++next;
    }
    return values;
  }

  void write_result(u32 lane, const Texel& values) {
    const isa::Operand& dst = instruction_.dst;
    if (!dst.present()) return;
    // Every texel is resident, so a status dword is zero; so is what an empty dmask gives.
    const u32 status = instruction_.tfe || instruction_.lwe;
    if (status != 0) wave_.set_vgpr(dst.index + dst.size - 1, lane, 0);
    if (access_.dmask == 0) wave_.set_vgpr(dst.index, lane, 0);

    for (u32 i = 0, next = 0; i < 4; ++i) {
      const u32 offset = access_.d16 ? next / 2 : next;
      if (!test_bit(access_.data_mask(), i) || offset >= dst.size - status) continue;
      u32 dword = wave_.vgprs[dst.index + offset][lane];
      const u32 shift = next++ % 2 * 16;
      dword = access_.d16 ? (dword & ~(0xffffU << shift)) |
                                encode_component(values[i], 16, register_number()) << shift
                          : values[i];
      wave_.set_vgpr(dst.index + offset, lane, dword);
    }
  }

  const Freedom* freedom_;
  Wave& wave_;
  const isa::Instruction& instruction_;
  isa::ImageAccess access_;
  /// Which vertices share a quad is unspecified.
  bool in_quads_;
  std::array<u32, 8> image_words_;
  std::array<u32, 4> sampler_words_;
  isa::SamplerDescriptor sampler_;
  Texels texels_;
  const isa::ImageDescriptor& image_;
  isa::ImageAddress parts_;
};

}  // namespace

Result<void> execute_image(Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  const auto access = isa::image_access(instruction);
  if (!access) return pass_on(access);
  return ImageUnit(machine, wave, instruction, *access).run();
}

}  // namespace relane::interp
