#include <algorithm>
#include <bit>
#include <cmath>

#include "interp/components.hpp"
#include "interp/float_unit.hpp"
#include "interp/graphics_stage.hpp"
#include "interp/operands.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

using isa::AttributeSource;
using isa::ExportFormat;

u32 pixel_bits(float value) { return std::bit_cast<u32>(value); }
float pixel_float(u32 bits) { return std::bit_cast<float>(bits); }
u32 widen_half(u32 word, bool high) {
  return decode_component(bit_field(word, high ? 16 : 0, 16), 16, isa::NumberFormat::Float);
}

isa::NumberFormat compressed_number(ExportFormat format) {
  switch (format) {
    case ExportFormat::Unorm16: return isa::NumberFormat::Unorm;
    case ExportFormat::Snorm16: return isa::NumberFormat::Snorm;
    case ExportFormat::Uint16: return isa::NumberFormat::Uint;
    case ExportFormat::Sint16: return isa::NumberFormat::Sint;
    default: return isa::NumberFormat::Float;
  }
}

/// An f16 result is given and returned as an f32.
u32 with_output_modifier(const isa::Instruction& instruction, isa::Mode mode, u32 bits) {
  const FloatUnit unit =
      FloatUnit::from_mode(instruction.dst.type == isa::Type::F16 ? 16 : 32, mode);
  if (instruction.omod == isa::OutputModifier::None || unit.ieee || unit.writes_denormals)
    return bits;
  constexpr std::array<int, 4> kExponents{0, 1, 2, -1};
  const double value = unit.round(pixel_float(bits));
  if (unit.biased_exponent(value) == 0) return 0;
  return pixel_bits(
      static_cast<float>(unit.ldexp(value, kExponents[static_cast<u32>(instruction.omod)])));
}

bool is_interpolated(const isa::StageInput& input) {
  using enum isa::InputKind;
  return input.kind == PerspectiveI || input.kind == PerspectiveJ || input.kind == LinearI ||
         input.kind == LinearJ || input.kind == PullModel ||
         (input.kind == Position && input.argument >= 2);
}

bool is_interpolated(AttributeSource source) {
  using enum AttributeSource;
  return source == Interpolated || source == SpriteRight || source == SpriteDown ||
         source == SpriteUp;
}

/// None if the channel is off.
std::optional<u32> exported_channel(const Wave& wave, const isa::Instruction& instruction,
                                    ExportFormat format, u32 channel, u32 lane) {
  const isa::Operand& source = instruction.src[instruction.compressed ? channel / 2 : channel];
  if (!source.present()) return std::nullopt;
  const u32 word = read_dword(wave, source, 0, lane);
  if (!instruction.compressed) return word;
  return decode_component(bit_field(word, channel % 2 * 16, 16), 16, compressed_number(format));
}

}  // namespace

Result<std::vector<ShadedPixel>> PixelStage::shade(const Primitive& primitive,
                                                   std::span<const Fragment> fragments) {
  primitive_ = primitive;
  fragments_ = fragments;
  out_.assign(fragments.size(), {});
  const auto lanes = static_cast<u32>(fragments.size());
  u64 covered = 0;
  for (u32 lane = 0; lane < lanes; ++lane) covered |= u64{fragments[lane].coverage != 0} << lane;
  const auto initial = [&](const isa::StageInput& input, u32 lane) {
    const u32 value = initial_value(input, fragments[lane]);
    return is_interpolated(input) ? shaken(freedom(), value, join_halves(lane, input.index))
                                  : value;
  };
  const auto ran = run(lanes, covered, initial, initial);
  if (!ran) return pass_on(ran);
  return std::move(out_);
}

u32 PixelStage::initial_value(const isa::StageInput& input, const Fragment& fragment) const {
  using enum isa::InputKind;
  const u32 argument = input.argument;
  switch (input.kind) {
    case PerspectiveI: return pixel_bits(fragment.weights[argument].perspective[0]);
    case PerspectiveJ: return pixel_bits(fragment.weights[argument].perspective[1]);
    case LinearI: return pixel_bits(fragment.weights[argument].linear[0]);
    case LinearJ: return pixel_bits(fragment.weights[argument].linear[1]);
    case PullModel:
      return pixel_bits((argument == 2 ? 1 : fragment.weights[0].perspective[argument]) /
                        fragment.centre[3]);
    case Position: {
      const isa::PixelState& state = launch().graphics.pixel;
      const auto& elsewhere = state.centre_positions ? fragment.centre : fragment.position;
      const float value = (state.centroid_samples > 1 ? fragment.centroid : elsewhere)[argument];
      return pixel_bits(value - (argument < 2 && state.corner_positions ? 0.5F : 0));
    }
    case FixedPosition: return fragment.x | fragment.y << 16;
    case FrontFace:
      return argument != 0 ? u32{fragment.front} : pixel_bits(fragment.front ? 1 : -1);
    case Ancillary: return argument | fragment.sample << 8 | fragment.layer << 16;
    case Coverage: return fragment.coverage;
    default: return argument;
  }
}

/// P0, P10 or P20 as a float, for a vertex of 0, 1 or 2.
u32 PixelStage::parameter(const isa::Instruction& instruction, u32 vertex, u32 lane) const {
  using enum isa::Opcode;
  const u32 channel = instruction.attribute_channel;
  const bool halves = instruction.opcode == v_interp_p1ll_f16 ||
                      instruction.opcode == v_interp_p1lv_f16 ||
                      instruction.opcode == v_interp_p2_f16;
  const auto at = [&](u32 index) {
    const u32 word = primitive_[index]->parameters[attribute_.parameter][channel];
    return halves ? widen_half(word, instruction.high) : word;
  };
  if (vertex != 0 && !attribute_.varies()) return 0;
  const auto [s, t] = fragments_[lane].point_coord;
  switch (attribute_.source) {
    case AttributeSource::Zero: return 0;
    case AttributeSource::One: return pixel_bits(1);
    case AttributeSource::SpriteRight: return pixel_bits(s);
    case AttributeSource::SpriteDown: return pixel_bits(t);
    case AttributeSource::SpriteUp: return pixel_bits(1 - t);
    case AttributeSource::Interpolated:
      return vertex == 0 ? at(0) : pixel_bits(pixel_float(at(vertex)) - pixel_float(at(0)));
    default: return at(vertex);
  }
}

u32 PixelStage::interpolate(const Wave& wave, const isa::Instruction& instruction, u32 lane) const {
  using enum isa::Opcode;
  const isa::Opcode opcode = instruction.opcode;
  if (opcode == v_interp_mov_f32) {
    return parameter(instruction, (static_cast<u32>(instruction.immediate) + 1) % 3, lane);
  }
  const auto source = [&](u32 index) {
    const isa::Operand& operand = instruction.src[index];
    u32 bits = low_half(read_operand(wave, instruction, operand, lane));
    if (operand.type == isa::Type::F16)
      bits = widen_half(bits, operand.select == isa::Select::Word1);
    if (operand.abs) bits &= 0x7fffffff;
    return operand.neg ? bits ^ 0x80000000 : bits;
  };
  const bool second = opcode == v_interp_p2_f32 || opcode == v_interp_p2_f16;
  const u32 slope = parameter(instruction, second ? 2 : 1, lane);
  u32 result = second || opcode == v_interp_p1lv_f16 ? source(1) : parameter(instruction, 0, lane);
  // A flat attribute may be an integer, which arithmetic must not touch.
  if (slope != 0) {
    result = pixel_bits(std::fma(pixel_float(slope), pixel_float(source(0)), pixel_float(result)));
  }
  if (second && is_interpolated(attribute_.source))
    result = shaken(freedom(), result, join_halves(lane, instruction.offset));
  result = with_output_modifier(instruction, {wave.mode}, result);
  if (instruction.clamp) result = pixel_bits(std::fmin(std::fmax(pixel_float(result), 0.0F), 1.0F));
  return opcode == v_interp_p2_f16 ? encode_component(result, 16, isa::NumberFormat::Float)
                                   : result;
}

Result<void> PixelStage::export_pixels(const Wave& wave, const isa::Instruction& instruction) {
  const isa::PixelState& state = launch().graphics.pixel;
  const u32 target = instruction.export_target;
  if (target > isa::export_target::kNull) {
    return fail(ErrorKind::InvalidInput, "a pixel shader has no such export");
  }
  if (target < isa::export_target::kDepth && state.colors[target].is_ambiguous &&
      instruction.channels != 0) {
    return fail(ErrorKind::Unsupported, "{}", isa::kAmbiguousExport);
  }
  ExportFormat format = ExportFormat::Zero;
  if (target < isa::export_target::kDepth) format = state.colors[target].format;
  if (target == isa::export_target::kDepth) format = state.depth_format;
  const bool has_data = format != ExportFormat::Zero && instruction.channels != 0;
  if (has_data && isa::is_compressed(format) != instruction.compressed) {
    return fail(ErrorKind::InvalidInput, "the export and its format disagree about compression");
  }

  for (u32 lane = 0; lane < out_.size(); ++lane) {
    ShadedPixel& pixel = out_[lane];
    if (instruction.valid_mask) pixel.valid = wave.is_active(lane);
    if (!has_data || !wave.is_active(lane)) continue;
    const auto channel = [&](u32 index) {
      return exported_channel(wave, instruction, format, index, lane);
    };
    if (target == isa::export_target::kDepth) {
      if (const auto z = channel(0); z && state.exports_depth) pixel.depth = pixel_float(*z);
      if (const auto mask = channel(2); mask && state.exports_sample_mask)
        pixel.sample_mask = *mask;
      continue;
    }
    const isa::ColorExport& color = state.colors[target];
    std::optional<Quad32>& first = pixel.colors[color.target];
    if (!first) first.emplace();
    Quad32& out = color.second_source ? pixel.second_source : *first;
    const u32 one = color.type == isa::TargetType::Float ? pixel_bits(1) : 1;
    for (u32 index = 0; index < 4; ++index) {
      const u32 wanted = color.swizzle.channels[index];
      const std::optional<u8> source = color.channels[wanted];
      out[index] = source ? channel(*source).value_or(out[index]) : wanted == 3 ? one : 0;
    }
  }
  return {};
}

Result<void> PixelStage::execute(Wave& wave, const isa::Instruction& instruction) {
  if (instruction.opcode == isa::Opcode::s_sendmsg) return {};
  if (instruction.opcode == isa::Opcode::exp) return export_pixels(wave, instruction);
  if (instruction.attribute >= isa::kAttributeCount) {
    return fail(ErrorKind::InvalidInput, "there are only 32 attributes");
  }
  const auto attribute = isa::find_attribute(shader(), instruction.attribute,
                                             instruction.attribute_channel, instruction.high);
  if (!attribute) return pass_on(attribute);
  attribute_ = *attribute;
  for (u32 lane = 0; lane < fragments_.size(); ++lane) {
    if (wave.is_active(lane))
      write_result(wave, instruction, lane, interpolate(wave, instruction, lane));
  }
  return {};
}

}  // namespace relane::interp
