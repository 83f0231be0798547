// Where a pixel shader's attributes come from.
#include "isa/launch/graphics.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

namespace interpolation = fields::SPI_INTERP_CONTROL_0;

constexpr FixedField kFurtherAttributes[] = {
    {fields::SPI_PS_IN_CONTROL::PARAM_GEN, "a generated attribute is not supported"},
    {fields::SPI_PS_IN_CONTROL::NUM_PRIM_INTERP,
     "attributes for each primitive are not supported"}};

/// What a PNT_SPRITE_OVRD field puts in its channel.
enum SpriteChannel : u32 { kSpriteZero, kSpriteOne, kSpriteS, kSpriteT, kSpriteParameter };

/// Flat shading and point sprites are on, and a sprite's coordinates are (s, t, 0, 1).
constexpr u32 kUsualInterpolation = interpolation::FLAT_SHADE_ENA.mask() |
                                    interpolation::PNT_SPRITE_ENA.mask() |
                                    interpolation::PNT_SPRITE_OVRD_X.placed(kSpriteS) |
                                    interpolation::PNT_SPRITE_OVRD_Y.placed(kSpriteT) |
                                    interpolation::PNT_SPRITE_OVRD_Z.placed(kSpriteZero) |
                                    interpolation::PNT_SPRITE_OVRD_W.placed(kSpriteOne);

std::optional<AttributeSource> sprite_source(u32 control, u32 channel) {
  using namespace interpolation;
  using enum AttributeSource;
  const u32 choice = std::array{PNT_SPRITE_OVRD_X, PNT_SPRITE_OVRD_Y, PNT_SPRITE_OVRD_Z,
                                PNT_SPRITE_OVRD_W}[channel]
                         .in(control);
  if (choice >= kSpriteParameter) return std::nullopt;
  const AttributeSource down = PNT_SPRITE_TOP_1.is_set_in(control) ? SpriteUp : SpriteDown;
  return std::array{Zero, One, SpriteRight, down}[choice];
}

/// A DEFAULT_VAL field's low bit gives W, and its high bit the other channels.
AttributeChannel default_channel(u32 value, u32 channel) {
  const bool one = test_bit(value, channel == 3 ? 0 : 1);
  return {.source = one ? AttributeSource::One : AttributeSource::Zero};
}

}  // namespace

Result<AttributeChannel> find_attribute(const Shader& shader, u32 attribute, u32 channel,
                                        bool high_half) {
  using namespace fields::SPI_PS_INPUT_CNTL;
  const GivenRegisters registers(shader);
  // Such attributes follow the ordinary ones.
  if (attribute >= registers.get(fields::SPI_PS_IN_CONTROL::NUM_INTERP)) {
    if (auto checked = check_fields(registers, kFurtherAttributes); !checked)
      return pass_on(checked);
  }
  const Register address = spi_ps_input_cntl(attribute);
  const u32 control = registers.get(address, OFFSET.placed(attribute));
  const u32 common = registers.get(interpolation::kAddress, kUsualInterpolation);
  const bool halves =
      FP16_INTERP_MODE.exists_on(shader.arch) && FP16_INTERP_MODE.is_set_in(control);
  const bool second = halves && high_half;
  if (DUP.is_set_in(control)) {
    return registers.refuse(DUP.of(address), "duplicated parameters are not supported");
  }
  if (test_bit(CYL_WRAP.in(control), channel)) {
    return registers.refuse(CYL_WRAP.of(address), "Vulkan has no cylindrical wrapping");
  }

  // An offset past the last parameter names none.
  const bool has_parameter = OFFSET.in(control) < kAttributeCount;
  const Field& sprite = second ? PT_SPRITE_TEX_ATTR1 : PT_SPRITE_TEX;
  if (sprite.is_set_in(control) && interpolation::PNT_SPRITE_ENA.is_set_in(common)) {
    const PrimitiveShape shape = rasterised_shape(registers);
    if (shape == PrimitiveShape::Unknown && has_parameter) {
      return registers.refuse(sprite.of(address),
                              "VGT_PRIMITIVE_TYPE must say whether points are drawn");
    }
    const auto source = sprite_source(common, channel);
    if (source && (shape == PrimitiveShape::Point || shape == PrimitiveShape::Unknown)) {
      return AttributeChannel{.source = *source};
    }
  }
  if (second && USE_DEFAULT_ATTR1.is_set_in(control)) {
    return default_channel(DEFAULT_VAL_ATTR1.in(control), channel);
  }
  const bool flat = FLAT_SHADE.is_set_in(control);
  if (!has_parameter && !flat) return default_channel(DEFAULT_VAL.in(control), channel);
  AttributeSource source = AttributeSource::PerVertex;
  if (has_parameter) {
    source = flat && interpolation::FLAT_SHADE_ENA.is_set_in(common)
                 ? AttributeSource::Flat
                 : AttributeSource::Interpolated;
  }
  return AttributeChannel{source, static_cast<u8>(OFFSET.in(control) % kAttributeCount), halves};
}

}  // namespace relane::isa
