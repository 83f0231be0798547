#include <algorithm>
#include <bit>

#include "isa/descriptors/formats.hpp"
#include "isa/launch/stage_registers.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr auto kFullFormat = static_cast<u32>(ExportFormat::Abgr32);

std::array<std::optional<u8>, 4> export_channels(ExportFormat format, const Traits& traits) {
  switch (format) {
    case ExportFormat::Zero: return {};
    case ExportFormat::R32: return {0};
    case ExportFormat::GR32: return {0, 1};
    case ExportFormat::AR32: return {0, std::nullopt, std::nullopt, traits.alpha_export_channel};
    default: return {0, 1, 2, 3};
  }
}

TargetType target_type(ExportFormat format, u32 number) {
  constexpr u32 kNumberUint = 4;
  constexpr u32 kNumberSint = 5;
  if (number == kNumberUint) return TargetType::Uint;
  if (number == kNumberSint || format == ExportFormat::Sint16) return TargetType::Sint;
  return format == ExportFormat::Uint16 ? TargetType::Uint : TargetType::Float;
}

void describe_precision(const GivenRegisters& registers, ColorExport& color) {
  constexpr u32 kNumberUnorm = 0;
  constexpr u32 kNumberSrgb = 6;
  constexpr u32 kNumberFloat = 7;
  using enum DataFormat;
  constexpr std::array kCoarse{D8,     D8_8,     D10_10_10_2, D2_10_10_10, D8_8_8_8,
                               D5_6_5, D1_5_5_5, D5_5_5_1,    D4_4_4_4};
  constexpr std::array kSmallFloats{D16, D16_16, D10_11_11, D11_11_10, D16_16_16_16};
  const Register info = cb_color_info(color.target);
  const u32 number = registers.get(CB_COLOR_INFO::NUMBER_TYPE.of(info));
  const auto format = static_cast<DataFormat>(registers.get(CB_COLOR_INFO::FORMAT.of(info)));
  color.is_coarse_unorm =
      (number == kNumberUnorm || number == kNumberSrgb) && std::ranges::count(kCoarse, format) != 0;
  color.takes_halves = (color.is_coarse_unorm && format != D8) ||
                       (number == kNumberFloat && std::ranges::count(kSmallFloats, format) != 0);
}

bool blends_two_sources(u32 control) {
  using namespace CB_BLEND_CONTROL;
  constexpr u32 kSrc1Color = 15;
  constexpr u32 kOneMinusSrc1Alpha = 18;
  const auto names_second_source = [&](const Field& factor) {
    return factor.in(control) >= kSrc1Color && factor.in(control) <= kOneMinusSrc1Alpha;
  };
  return ENABLE.is_set_in(control) &&
         (names_second_source(COLOR_SRCBLEND) || names_second_source(COLOR_DESTBLEND) ||
          (SEPARATE_ALPHA_BLEND.is_set_in(control) &&
           (names_second_source(ALPHA_SRCBLEND) || names_second_source(ALPHA_DESTBLEND))));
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
  const u32 formats = registers.get(Register::SpiShaderColFormat, kFullFormat * 0x1111'1111);
  const u32 mask = registers.get(Register::CbShaderMask, ~0U);
  // Most shaders export one colour, and so do not depend on how it is blended.
  const bool dual_source =
      formats >> 4 != 0 && blends_two_sources(registers.get(Register::CbBlend0Control));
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
             .type = target_type(
                 *format, registers.get(CB_COLOR_INFO::NUMBER_TYPE.of(cb_color_info(target)))),
             .target = static_cast<u8>(target),
             .second_source = dual_source && index == 1,
             .channels = export_channels(*format, registers.traits()),
             .swizzle = swizzle};
    if (*format == ExportFormat::Fp16) describe_precision(registers, color);
    for (u32 channel = 0; channel < 4; ++channel) {
      if (!test_bit(mask, 4 * target + channel)) color.channels[channel].reset();
    }
  }
  return {};
}

/// Vulkan has one reference for both the test and the operation, so only one value can be exported.
Result<void> read_stencil_operand(const GivenRegisters& registers, PixelState& pixel) {
  using namespace DB_DEPTH_CONTROL;
  using DB_SHADER_CONTROL::STENCIL_OP_VAL_EXPORT_ENABLE;
  constexpr u32 kAlways = 7;
  constexpr u32 kReplaceWithTest = 3;
  constexpr u32 kReplaceWithOperand = 4;
  constexpr u32 kInvert = 7;
  if (!registers.is_set(STENCIL_OP_VAL_EXPORT_ENABLE) || !registers.is_set(STENCIL_ENABLE))
    return {};
  bool uses_test_value = false;
  bool replaces = false;
  bool computes = false;
  for (u32 face = 0; face <= registers.get(BACKFACE_ENABLE); ++face) {
    uses_test_value |= registers.get(face == 0 ? STENCILFUNC : STENCILFUNC_BF) % kAlways != 0;
    for (u32 outcome = 0; outcome < 3; ++outcome) {
      const u32 operation =
          bit_field(registers.get(Register::DbStencilControl), 4 * (3 * face + outcome), 4);
      uses_test_value |= operation == kReplaceWithTest;
      replaces |= operation == kReplaceWithOperand;
      computes |= operation > kReplaceWithOperand && operation != kInvert;
    }
  }
  if (computes || (replaces && uses_test_value)) {
    return registers.refuse(STENCIL_OP_VAL_EXPORT_ENABLE,
                            "Vulkan can only store the value, and would test with it too");
  }
  pixel.exports_stencil |= replaces;
  pixel.exports_stencil_operand = replaces;
  return {};
}

Result<void> read_depth_export(const GivenRegisters& registers, PixelState& pixel) {
  using namespace DB_SHADER_CONTROL;
  const u32 control = registers.get(kAddress);
  const auto format =
      export_format(registers.get(SPI_SHADER_Z_FORMAT::Z_EXPORT_FORMAT, kFullFormat), 0,
                    Register::SpiShaderZFormat);
  if (!format) return pass_on(format);
  pixel.depth_format = *format;
  pixel.exports_depth = Z_EXPORT_ENABLE.is_set_in(control);
  pixel.exports_stencil = STENCIL_TEST_VAL_EXPORT_ENABLE.is_set_in(control);
  pixel.exports_sample_mask = MASK_EXPORT_ENABLE.is_set_in(control);
  pixel.early_tests = DEPTH_BEFORE_SHADER.is_set_in(control);
  if (const u32 bound = CONSERVATIVE_Z_EXPORT.in(control); bound < 3) {
    pixel.depth_bound = static_cast<DepthBound>(bound);
  }

  // Z_ORDER asks for early tests, and gets them unless the registers say that the shader has a say.
  constexpr u32 kExportsOrKills = Z_EXPORT_ENABLE.mask() | STENCIL_TEST_VAL_EXPORT_ENABLE.mask() |
                                  STENCIL_OP_VAL_EXPORT_ENABLE.mask() | KILL_ENABLE.mask() |
                                  MASK_EXPORT_ENABLE.mask();
  const bool alpha_to_mask = registers.is_set(DB_ALPHA_TO_MASK::ALPHA_TO_MASK_ENABLE) &&
                             !ALPHA_TO_MASK_DISABLE.is_set_in(control);
  pixel.prefers_early_tests =
      test_bit(Z_ORDER.in(control), 0) && (control & kExportsOrKills) == 0 && !alpha_to_mask;
  return read_stencil_operand(registers, pixel);
}

}  // namespace

Result<void> read_pixel_exports(const GivenRegisters& registers, PixelState& pixel) {
  if (auto read = read_color_exports(registers, pixel); !read) return read;
  return read_depth_export(registers, pixel);
}

}  // namespace relane::isa
