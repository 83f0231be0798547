#include <algorithm>
#include <bit>

#include "isa/launch/stage_registers.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

std::array<std::optional<u8>, 4> export_channels(ExportFormat format, bool gfx10) {
  switch (format) {
    case ExportFormat::Zero: return {};
    case ExportFormat::R32: return {0};
    case ExportFormat::GR32: return {0, 1};
    case ExportFormat::AR32: return {0, std::nullopt, std::nullopt, gfx10 ? 1 : 3};
    default: return {0, 1, 2, 3};
  }
}

TargetType target_type(ExportFormat format, u32 color_info) {
  constexpr u32 kNumberUint = 4;
  constexpr u32 kNumberSint = 5;
  const u32 number = bit_field(color_info, 8, 3);
  if (number == kNumberUint) return TargetType::Uint;
  if (number == kNumberSint || format == ExportFormat::Sint16) return TargetType::Sint;
  return format == ExportFormat::Uint16 ? TargetType::Uint : TargetType::Float;
}

bool blends_two_sources(u32 control) {
  const auto names_second_source = [&](u32 first) {
    const u32 factor = bit_field(control, first, 5);
    return factor >= 15 && factor <= 18;
  };
  const bool separate_alpha = test_bit(control, 29);
  return test_bit(control, 30) &&
         (names_second_source(0) || names_second_source(8) ||
          (separate_alpha && (names_second_source(16) || names_second_source(24))));
}

Result<ExportFormat> export_format(u32 word, u32 index, Register from) {
  const u32 format = bit_field(word, 4 * index, 4);
  if (format <= static_cast<u32>(ExportFormat::Abgr32)) return static_cast<ExportFormat>(format);
  return fail(ErrorKind::InvalidInput, "{} holds the unknown export format {}", register_name(from),
              format);
}

/// A bit for each nibble that is not zero.
u32 used_nibbles(u32 word) {
  u32 used = 0;
  for (u32 index = 0; index < kColorTargetCount; ++index) {
    used |= bit_field(word, 4 * index, 4) != 0 ? 1U << index : 0;
  }
  return used;
}

/// AMD's compilers number exports without gaps, so the nth goes to the nth enabled target. Formats
/// with a gap can only have been numbered by their targets.
Result<void> read_color_exports(const GivenRegisters& registers, PixelState& pixel) {
  const u32 formats = registers.get(Register::SpiShaderColFormat, 0x99999999);
  const u32 mask = registers.get(Register::CbShaderMask, ~0U);
  const bool dual_source = blends_two_sources(registers.get(Register::CbBlend0Control));
  const bool has_gaps = !std::has_single_bit(used_nibbles(formats) + 1);
  u32 enabled = used_nibbles(mask);
  for (u32 index = 0; index < (dual_source ? 2 : kColorTargetCount); ++index) {
    const auto counted = static_cast<u32>(std::countr_zero(enabled));
    enabled &= enabled - 1;
    const u32 numbered = bit_field(mask, 4 * index, 4) != 0 ? index : kColorTargetCount;
    const u32 target = dual_source ? 0 : has_gaps ? numbered : counted;
    ColorExport& color = pixel.colors[index];
    if (target >= kColorTargetCount) {
      color.is_ambiguous =
          bit_field(formats, 4 * index, 4) != 0 && std::min(counted, numbered) < kColorTargetCount;
      continue;
    }
    const auto format = export_format(formats, index, Register::SpiShaderColFormat);
    if (!format) return pass_on(format);
    const TargetSwizzle swizzle = registers.shader().target_swizzles[target];
    if (std::ranges::max(swizzle.channels) > 3) {
      return fail(ErrorKind::InvalidInput, "target {}'s swizzle names a channel above 3", target);
    }
    color = {.format = *format,
             .type = target_type(*format, registers.get(cb_color_info(target))),
             .target = static_cast<u8>(target),
             .second_source = dual_source && index == 1,
             .channels = export_channels(*format, registers.gfx10()),
             .swizzle = swizzle};
    for (u32 channel = 0; channel < 4; ++channel) {
      if (!test_bit(mask, 4 * target + channel)) color.channels[channel].reset();
    }
  }
  return {};
}

Result<void> read_depth_export(const GivenRegisters& registers, PixelState& pixel) {
  const u32 control = registers.get(Register::DbShaderControl);
  const auto format =
      export_format(registers.get(Register::SpiShaderZFormat, 9), 0, Register::SpiShaderZFormat);
  if (!format) return pass_on(format);
  pixel.depth_format = *format;
  pixel.exports_depth = test_bit(control, 0);
  pixel.exports_stencil = test_bit(control, 1);
  pixel.exports_sample_mask = test_bit(control, 8);
  pixel.early_tests = test_bit(control, 12);
  if (const u32 bound = bit_field(control, 13, 2); bound < 3) {
    pixel.depth_bound = static_cast<DepthBound>(bound);
  }

  // Z_ORDER asks for early tests, and gets them unless the registers say that the shader has a say.
  constexpr u32 kExportsOrKills = 1 << 0 | 1 << 1 | 1 << 6 | 1 << 8;
  const bool alpha_to_mask =
      test_bit(registers.get(Register::DbAlphaToMask), 0) && !test_bit(control, 11);
  pixel.prefers_early_tests =
      test_bit(control, 4) && (control & kExportsOrKills) == 0 && !alpha_to_mask;
  return {};
}

}  // namespace

Result<void> read_pixel_exports(const GivenRegisters& registers, PixelState& pixel) {
  if (auto read = read_color_exports(registers, pixel); !read) return read;
  return read_depth_export(registers, pixel);
}

}  // namespace relane::isa
