#include "runner/differing_outputs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "interp/framebuffer.hpp"
#include "interp/freedom.hpp"
#include "interp/integers.hpp"
#include "runner/draw_job.hpp"

namespace relane::runner {
namespace {

/// No evidence excuses more: two steps of an 8-bit channel; relative, above 1.
constexpr float kMostPixelError = 2.01F / 255;
constexpr float kUnbounded = std::numeric_limits<float>::infinity();

std::array<float, 4> channels_of(isa::Format format, Bytes pixel) {
  return std::bit_cast<std::array<float, 4>>(interp::decode_pixel(format, pixel));
}

u64 number_at(const interp::AddressSpace& memory, u64 address, u32 bytes) {
  std::array<std::byte, 8> contents{};
  memory.load(address, std::span(contents).first(bytes));
  return load_le<u64>(contents, 0);
}

DifferingOutput output_at(const Job& job, u64 address, const interp::AddressSpace::Range& range) {
  const auto pixel_of = [&](const interp::Target& target, bool is_fixed_function) {
    const u32 size = isa::element_layout(target.format.data).bytes;
    return DifferingOutput(address - (address - target.address) % size, size, &target,
                           is_fixed_function);
  };
  const auto holds = [&](const interp::Target& target) {
    return address - target.address < job.draw->bytes_of(target);
  };
  if (job.draw) {
    for (const interp::Target& target : job.draw->targets) {
      if (holds(target)) return pixel_of(target, target.blend || job.draw->samples > 1);
    }
    if (job.draw->depth && holds(*job.draw->depth)) return pixel_of(*job.draw->depth, true);
  }
  const u64 first = address - (address - range.address) % sizeof(u32);
  return {first, low_half(std::min<u64>(sizeof(u32), range.end() - first)), nullptr, false};
}

}  // namespace

DifferingOutput::DifferingOutput(u64 address, u32 size, const interp::Target* target,
                                 bool is_fixed_function)
    : size_(static_cast<u8>(size)), address_(address), target_(target) {
  // Vulkan leaves the precision of blends, resolves and depths to the device.
  if (is_fixed_function) allowances_[0].fill(kUnbounded);
}

DifferingOutput::Contents DifferingOutput::contents_in(const Memory& memory) const {
  Contents contents{};
  memory.load(address_, std::span(contents).first(size_));
  return contents;
}

bool DifferingOutput::differs(const Memory& one, const Memory& other) const {
  return contents_in(one) != contents_in(other);
}

void DifferingOutput::note_movement(const Memory& before, const Memory& after,
                                    Allowance allowance) {
  if (target_ == nullptr) return;
  const auto from = channels_of(target_->format, contents_in(before));
  const auto to = channels_of(target_->format, contents_in(after));
  std::array<float, 4>& most = allowances_[static_cast<size_t>(allowance)];
  for (u32 i = 0; i < 4; ++i) {
    const bool became_nan = std::isnan(to[i]) && !std::isnan(from[i]);
    most[i] = became_nan ? kUnbounded : std::fmax(most[i], std::abs(to[i] - from[i]));
  }
}

void DifferingOutput::note_nans(const Memory& plainest, const Memory& all_ones,
                                const Memory& device) {
  for (const u32 width : {16, 32, 64}) {
    const int bytes = static_cast<int>(width / 8);
    const int stride = std::min(bytes, 4);
    for (int first = stride - bytes; first < size_; first += stride) {
      const auto in = [&](const Memory& memory) {
        return number_at(memory, address_ + static_cast<u64>(first), width / 8);
      };
      const u64 sign = u64{1} << (width - 1);
      // Integer code may have fixed the sign.
      const u64 fixed = ~(in(plainest) ^ in(all_ones)) & sign;
      if ((in(plainest) & ~sign) != interp::plainest_nan(width) ||
          (in(all_ones) & ~sign) != sign - 1 || !interp::is_nan(in(device), width) ||
          ((in(device) ^ in(plainest)) & fixed) != 0) {
        continue;
      }
      for (int byte = std::max(first, 0); byte < std::min<int>(first + bytes, size_); ++byte)
        nan_bytes_ |= 1U << byte;
    }
  }
}

bool DifferingOutput::channel_fits(u32 channel, const Contents& got, const Contents& wanted,
                                   Allowance allowance) const {
  const isa::Format format = target_->format;
  const isa::ElementLayout layout = isa::element_layout(format.data);
  const u32 width = layout.width[channel];
  const auto stored_in = [&](const Contents& pixel) {
    const u32 first = layout.first_bit[channel];
    const u64 bits = bit_field(load_le<u32>(pixel, size_t{first} / 32 * 4), first % 32, width);
    return format.number == isa::NumberFormat::Snorm ? interp::to_signed(bits, width)
                                                     : static_cast<i64>(bits);
  };
  const i64 steps = std::abs(stored_in(got) - stored_in(wanted));
  if (steps == 0 || isa::is_integer(format.number)) return steps == 0;

  const auto distance = [&](isa::Format as) {
    return std::abs(channels_of(as, got)[channel] - channels_of(as, wanted)[channel]);
  };
  const auto is_close = [&](isa::Format as) {
    return distance(as) <=
           kMostPixelError * std::max(1.0F, std::abs(channels_of(as, wanted)[channel]));
  };
  // An sRGB channel passes if it is close either as stored or as linear light: a stored step is
  // large in a bright pixel's light, and a filter's error is many stored steps in a dark one.
  const bool is_srgb = format.number == isa::NumberFormat::Srgb;
  const float error = distance(format);
  if (!std::isfinite(error) ||
      (!is_close(format) && !(is_srgb && is_close({format.data, isa::NumberFormat::Unorm})))) {
    return false;
  }
  // A device may round to a narrow format either way, and may flush its denormals.
  const bool is_denormal = format.number == isa::NumberFormat::Float && error < 0x1p-14F &&
                           std::abs(channels_of(format, wanted)[channel]) < 0x1p-14F &&
                           channels_of(format, got)[channel] == 0 && error != 0;
  if (width < 32 && (steps == 1 || is_denormal)) return true;
  const float most = allowances_[0][channel] +
                     (allowance == Allowance::WithFunctions ? allowances_[1][channel] : 0);
  return most > 0 && error <= most;
}

std::optional<u64> DifferingOutput::misfit(const Memory& device, const Memory& run,
                                           Allowance allowance) const {
  const Contents wanted = contents_in(run);
  Contents got = contents_in(device);
  for (u32 byte = 0; byte < size_; ++byte) {
    if (test_bit(nan_bytes_, byte)) got[byte] = wanted[byte];
  }
  if (got == wanted) return std::nullopt;
  if (target_ == nullptr) return address_;
  const isa::ElementLayout layout = isa::element_layout(target_->format.data);
  for (u32 channel = 0; channel < layout.components; ++channel) {
    if (!channel_fits(channel, got, wanted, allowance))
      return address_ + u64{layout.first_bit[channel]} / 32 * 4;
  }
  return std::nullopt;
}

std::vector<DifferingOutput> find_differing_outputs(const Job& one, const Job& other, size_t most) {
  std::vector<DifferingOutput> outputs;
  for (const auto& range : one.memory.ranges()) {
    const Bytes others = other.memory.from(range.address);
    for (size_t at = 0; at < range.bytes.size() && outputs.size() < most; ++at) {
      if (range.bytes[at] == others[at]) continue;
      const DifferingOutput output = output_at(one, range.address + at, range);
      if (outputs.empty() || outputs.back().address() != output.address())
        outputs.push_back(output);
    }
  }
  return outputs;
}

}  // namespace relane::runner
