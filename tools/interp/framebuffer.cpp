#include "interp/framebuffer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "interp/components.hpp"

namespace relane::interp {
namespace {

using Color = std::array<float, 4>;

isa::NumberFormat stored_number(isa::Format format) {
  return format.number == isa::NumberFormat::Srgb ? isa::NumberFormat::Unorm : format.number;
}

/// Applies a transfer function to the colour channels of an sRGB pixel. Alpha is linear.
Quad32 convert_srgb(isa::Format format, const Quad32& channels, float (*curve)(float)) {
  if (format.number != isa::NumberFormat::Srgb) return channels;
  const auto [red, green, blue, alpha] = std::bit_cast<Color>(channels);
  return std::bit_cast<Quad32>(Color{curve(red), curve(green), curve(blue), alpha});
}

float light_from_srgb(float x) {
  return x <= 0.04045F ? x / 12.92F : std::pow((x + 0.055F) / 1.055F, 2.4F);
}
float srgb_from_light(float x) {
  return x <= 0.0031308F ? x * 12.92F : 1.055F * std::pow(x, 1 / 2.4F) - 0.055F;
}

struct BlendInputs {
  Color source, second, target;

  float factor(BlendFactor which, u32 channel) const {
    using enum BlendFactor;
    switch (which) {
      case Zero: return 0;
      case One: return 1;
      case SourceColor: return source[channel];
      case InverseSourceColor: return 1 - source[channel];
      case SourceAlpha: return source[3];
      case InverseSourceAlpha: return 1 - source[3];
      case TargetAlpha: return target[3];
      case InverseTargetAlpha: return 1 - target[3];
      case TargetColor: return target[channel];
      case InverseTargetColor: return 1 - target[channel];
      case SaturatedSourceAlpha: return channel == 3 ? 1 : std::min(source[3], 1 - target[3]);
      case SecondColor: return second[channel];
      case InverseSecondColor: return 1 - second[channel];
      case SecondAlpha: return second[3];
      case InverseSecondAlpha: return 1 - second[3];
    }
    return 0;
  }

  float combine(const BlendEquation& equation, u32 channel) const {
    const float from_source = source[channel] * factor(equation.source, channel);
    const float from_target = target[channel] * factor(equation.target, channel);
    switch (equation.op) {
      case BlendOp::Add: return from_source + from_target;
      case BlendOp::Subtract: return from_source - from_target;
      case BlendOp::ReverseSubtract: return from_target - from_source;
      case BlendOp::Min: return std::min(source[channel], target[channel]);
      case BlendOp::Max: return std::max(source[channel], target[channel]);
    }
    return 0;
  }
};

Quad32 blend_pixel(const Blend& blend, isa::Format format, const Quad32& source,
                   const Quad32& second, const Quad32& old) {
  const auto in_range = [&](const Quad32& bits) {
    auto color = std::bit_cast<Color>(bits);
    const float least = isa::is_signed(format.number) ? -1 : 0;
    if (format.number == isa::NumberFormat::Float) return color;
    for (float& channel : color) channel = std::clamp(channel, least, 1.0F);
    return color;
  };
  const BlendInputs inputs{in_range(source), in_range(second), std::bit_cast<Color>(old)};
  return std::bit_cast<Quad32>(Color{inputs.combine(blend.color, 0), inputs.combine(blend.color, 1),
                                     inputs.combine(blend.color, 2),
                                     inputs.combine(blend.alpha, 3)});
}

}  // namespace

Quad32 decode_pixel(isa::Format format, std::span<const std::byte> bytes) {
  const isa::ElementLayout layout = isa::element_layout(format.data);
  Quad32 words{};
  std::memcpy(words.data(), bytes.data(), layout.bytes);
  Quad32 channels{0, 0, 0, component_one(stored_number(format))};
  for (u32 channel = 0; channel < layout.components; ++channel) {
    const u32 first = layout.first_bit[channel];
    const u32 width = layout.width[channel];
    channels[channel] = decode_component(bit_field(words[first / 32], first % 32, width), width,
                                         stored_number(format));
  }
  return convert_srgb(format, channels, light_from_srgb);
}

void encode_pixel(isa::Format format, const Quad32& channels, std::span<std::byte> bytes) {
  const isa::ElementLayout layout = isa::element_layout(format.data);
  const Quad32 stored = convert_srgb(format, channels, srgb_from_light);
  Quad32 words{};
  for (u32 channel = 0; channel < layout.components; ++channel) {
    const u32 first = layout.first_bit[channel];
    const u32 width = layout.width[channel];
    const u32 bits = encode_component(stored[channel], width, stored_number(format));
    words[first / 32] |= (bits & low_mask(width)) << first % 32;
  }
  std::memcpy(bytes.data(), words.data(), layout.bytes);
}

Framebuffer::Framebuffer(const DrawState& state, const AddressSpace& memory) : state_(state) {
  for (const Target& target : state.targets) colors_.push_back(load(target, memory));
  if (state.depth) depths_ = load(*state.depth, memory);
}

Framebuffer::Samples Framebuffer::load(const Target& target, const AddressSpace& memory) const {
  Samples samples{target, isa::element_layout(target.format.data).bytes,
                  std::vector<std::byte>(state_.bytes_of(target) * state_.samples)};
  for (u64 index = 0; index < state_.pixel_count() * state_.samples; ++index) {
    memory.load(target.address + index / state_.samples * samples.size, samples.at(index));
  }
  return samples;
}

u64 Framebuffer::first_sample(const Fragment& fragment) const {
  const u64 row = u64{fragment.layer} * state_.height + fragment.y;
  return (row * state_.width + fragment.x) * state_.samples;
}

u32 Framebuffer::test_depth(const Fragment& fragment, u32 coverage, std::optional<float> exported) {
  for (u32 sample = 0; sample < state_.samples && depths_; ++sample) {
    if (!test_bit(coverage, sample)) continue;
    const std::span<std::byte> bytes = depths_->at(first_sample(fragment) + sample);
    const float depth = std::clamp(exported.value_or(fragment.sample_depths[sample]),
                                   state_.least_depth, state_.most_depth);
    float old = 0;
    std::memcpy(&old, bytes.data(), sizeof old);
    const u32 order = depth < old ? 0 : depth == old ? 1 : 2;
    if (test_bit(static_cast<u32>(state_.depth_compare), order)) {
      if (state_.writes_depth) std::memcpy(bytes.data(), &depth, sizeof depth);
    } else {
      coverage &= ~(1U << sample);
    }
  }
  return coverage;
}

void Framebuffer::write(const Fragment& fragment, u32 coverage, const ShadedPixel& pixel) {
  for (size_t index = 0; index < colors_.size(); ++index) {
    const std::optional<Quad32>& exported = pixel.colors[index];
    const Target& target = colors_[index].target;
    for (u32 sample = 0; sample < state_.samples && exported; ++sample) {
      if (!test_bit(coverage, sample)) continue;
      const std::span<std::byte> bytes = colors_[index].at(first_sample(fragment) + sample);
      const Quad32 color =
          target.blend ? blend_pixel(*target.blend, target.format, *exported, pixel.second_source,
                                     decode_pixel(target.format, bytes))
                       : *exported;
      encode_pixel(target.format, color, bytes);
    }
  }
}

void Framebuffer::store(Samples& samples, bool average, AddressSpace& memory) const {
  const isa::Format format = samples.target.format;
  for (u64 pixel = 0; pixel < state_.pixel_count(); ++pixel) {
    const u64 first = pixel * state_.samples;
    if (average) {
      Color mean{};
      for (u32 sample = 0; sample < state_.samples; ++sample) {
        const auto color = std::bit_cast<Color>(decode_pixel(format, samples.at(first + sample)));
        for (u32 i = 0; i < 4; ++i) mean[i] += color[i] / static_cast<float>(state_.samples);
      }
      encode_pixel(format, std::bit_cast<Quad32>(mean), samples.at(first));
    }
    memory.store(samples.target.address + pixel * samples.size, samples.at(first));
  }
}

void Framebuffer::resolve(AddressSpace& memory) {
  for (Samples& samples : colors_) {
    store(samples, state_.samples > 1 && !isa::is_integer(samples.target.format.number), memory);
  }
  if (depths_) store(*depths_, false, memory);
}

}  // namespace relane::interp
