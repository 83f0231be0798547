#include "embedding/captured_targets.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "embedding/job_format.hpp"
#include "isa/descriptors/formats.hpp"
#include "isa/launch/given_registers.hpp"
#include "support/error.hpp"
#include "support/job_limit.hpp"

namespace relane::embedding {
namespace {

using namespace isa::fields;
using isa::GivenRegisters;
using isa::NumberFormat;

struct NamedFormat {
  std::string_view name;
  isa::Format format;
};

constexpr NamedFormat kNamedFormats[] = {
#define RELANE_TARGET(bits, name, number, vulkan)                      \
  {                                                                    \
    #bits "_" name, { isa::DataFormat::D##bits, NumberFormat::number } \
  }
#include "embedding/target_formats.def"
#undef RELANE_TARGET
};

const NamedFormat* find_named(isa::Format format) {
  const auto* found = std::ranges::find(kNamedFormats, format, &NamedFormat::format);
  return found == std::end(kNamedFormats) ? nullptr : found;
}

NumberFormat number_format_of(const GivenRegisters& registers, u32 target) {
  constexpr u32 kSrgbType = 6;
  constexpr u32 kUintExport = 7;
  constexpr u32 kSintExport = 8;
  if (const auto type = registers.find(CB_COLOR_INFO::NUMBER_TYPE.of(cb_color_info(target))))
    return type == kSrgbType ? NumberFormat::Srgb : static_cast<NumberFormat>(*type);
  const u32 exported = bit_field(registers.get(Register::SpiShaderColFormat), 4 * target, 4);
  if (exported == kUintExport) return NumberFormat::Uint;
  return exported == kSintExport ? NumberFormat::Sint : NumberFormat::Float;
}

u32 count_colour_targets(const GivenRegisters& registers) {
  const auto nibbles = [](u32 word) {
    return divide_up(static_cast<u32>(std::bit_width(word)), 4U);
  };
  if (const auto mask = registers.find(Register::CbShaderMask)) return nibbles(*mask);
  return nibbles(registers.get(Register::SpiShaderColFormat, 1));
}

u32 default_side(const GivenRegisters& registers, u32 axis) {
  constexpr u32 kWithNoRegisters = 256;
  constexpr u32 kMost = 4096;
  const auto in = [&](Register of_x) {
    return std::bit_cast<float>(registers.get(isa::register_after(of_x, 2 * axis)));
  };
  const float end = in(Register::PaClVportXoffset) + std::abs(in(Register::PaClVportXscale));
  const u32 screen =
      registers.get(axis == 0 ? PA_SC_SCREEN_SCISSOR_BR::BR_X : PA_SC_SCREEN_SCISSOR_BR::BR_Y);
  // A scale of 1 and no offset go with positions that are in pixels already.
  const bool has_viewport = end > 1 && end <= static_cast<float>(kMaxTargetSide);
  if (has_viewport) return static_cast<u32>(std::ceil(end));
  return screen != 0 ? std::min(screen, kMost) : kWithNoRegisters;
}

class TargetMaker {
 public:
  TargetMaker(const CapturedTargets& shape, std::span<const Excerpt> memory,
              const CaptureOptions& options)
      : shape_(shape), memory_(memory), options_(options) {
    for (const Excerpt& excerpt : memory) total_ += excerpt.bytes.size();
  }

  /// A format that jobs lack gives way to the widest of its kind, which the caller can't fill.
  Result<CapturedTarget> make(u32 index, isa::Format wanted) {
    const NamedFormat* named = find_named(wanted);
    const bool is_as_wanted = named != nullptr;
    if (!is_as_wanted) {
      named = find_named({isa::DataFormat::D32_32_32_32,
                          isa::is_integer(wanted.number) ? wanted.number : NumberFormat::Float});
    }
    const auto [width, height, layers] = shape_.size;
    const u64 size = u64{width} * height * layers * isa::element_layout(named->format.data).bytes;
    total_ += size;
    if (total_ > kMaxJobBytes || size * shape_.samples > kMaxJobBytes) {
      return fail(ErrorKind::LimitExceeded,
                  "with its targets, the draw is more than a job's {} MiB", kMaxJobBytes >> 20);
    }
    CapturedTarget target{named->name, find_room(size), size, {}};
    if (is_as_wanted && options_.target_texels) {
      target.texels.resize(size);
      if (!options_.target_texels(index, target.texels)) target.texels = {};
    }
    return target;
  }

 private:
  u64 find_room(u64 size) {
    constexpr u64 kAlignment = 0x10000;
    u64 address = next_;
    for (const Excerpt& excerpt : memory_) {
      if (excerpt.address < address + size && address < excerpt.end())
        address = align_up(excerpt.end(), kAlignment);
    }
    next_ = align_up(address + size, kAlignment);
    return address;
  }

  const CapturedTargets& shape_;
  std::span<const Excerpt> memory_;
  const CaptureOptions& options_;
  u64 total_ = 0;
  /// Far above the 40 bits that the consoles use.
  u64 next_ = u64{0xc010} << 32;
};

}  // namespace

Result<CapturedTargets> capture_targets(std::span<const Shader> parts, const Draw& command,
                                        std::span<const Excerpt> memory,
                                        const CaptureOptions& options) {
  std::vector<RegisterValue> all;
  for (const Shader& part : parts)
    all.insert(all.end(), part.registers.begin(), part.registers.end());
  all.insert(all.end(), command.registers.begin(), command.registers.end());
  const Shader whole{.arch = parts[0].arch, .registers = all};
  const GivenRegisters registers(whole);

  CapturedTargets targets{.size = options.size};
  for (u32 axis = 0; axis < 3; ++axis) {
    u32& side = targets.size[axis];
    if (side == 0) side = axis < 2 ? default_side(registers, axis) : 1;
    const u32 most = axis < 2 ? kMaxTargetSide : kMaxTargetLayers;
    if (side > most)
      return fail(ErrorKind::LimitExceeded, "a target's size of {} is over {}", side, most);
  }
  targets.samples = registers.is_set(PA_SC_AA_CONFIG::MSAA_NUM_SAMPLES) ? 4 : 1;

  TargetMaker maker(targets, memory, options);
  const u32 count = parts.back().stage == Stage::Pixel ? count_colour_targets(registers) : 0;
  for (u32 index = 0; index < count; ++index) {
    const u32 data = registers.get(CB_COLOR_INFO::FORMAT.of(cb_color_info(index)));
    auto target =
        maker.make(index, {static_cast<isa::DataFormat>(data), number_format_of(registers, index)});
    if (!target) return pass_on(target);
    targets.colours.push_back(*std::move(target));
  }
  if (registers.is_set(DB_DEPTH_CONTROL::Z_ENABLE)) {
    auto depth = maker.make(CaptureOptions::kDepth, {isa::DataFormat::D32, NumberFormat::Float});
    if (!depth) return pass_on(depth);
    targets.depth = *std::move(depth);
    targets.depth_compare = registers.get(DB_DEPTH_CONTROL::ZFUNC);
  }
  return targets;
}

}  // namespace relane::embedding
