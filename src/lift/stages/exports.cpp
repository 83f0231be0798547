#include <string>

#include "ir/colors.hpp"
#include "ir/float_math.hpp"
#include "ir/known_bits/possible_bits.hpp"
#include "lift/alu/float_range.hpp"
#include "lift/stages/positions.hpp"
#include "lift/stages/stage.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::OutputKind;
using ir::Value;
using isa::ExportFormat;
namespace export_target = isa::export_target;

/// One `exp` instruction.
class ExportLifter {
 public:
  ExportLifter(Context& context, const isa::Instruction& instruction)
      : context_(context),
        b_(context.b),
        instruction_(instruction),
        vertex_(context.launch.graphics.vertex),
        pixel_(context.launch.graphics.pixel) {}

  void lift_for_vertex() {
    const u32 target = instruction_.export_target;
    if (target == export_target::kNull) return;
    if (target >= export_target::kParameter0) return parameter(target - export_target::kParameter0);
    if (target == export_target::kPrimitive && vertex_.ngg && !instruction_.compressed)
      return lift_primitive_export(context_, word(0));
    if (const u32 index = target - export_target::kPosition0; index < vertex_.positions.size()) {
      return position(index);
    }
    context_.refuse("a vertex shader has no such export", ErrorKind::InvalidInput);
  }

  void lift_for_pixel() {
    const u32 target = instruction_.export_target;
    if (target > export_target::kNull) {
      return context_.refuse("a pixel shader has no such export", ErrorKind::InvalidInput);
    }
    if (target < export_target::kDepth) color(pixel_.colors[target]);
    if (target == export_target::kDepth) depth();
    if (instruction_.done) return discard_invalid_pixels();
    if (instruction_.valid_mask) context_.registers.set(kValidPixels, {.value = context_.exec()});
  }

 private:
  /// None if the channel is off.
  Value word(u32 index) const {
    const isa::Operand& operand = instruction_.src[index];
    return operand.present() ? context_.read(instruction_, operand) : Value{};
  }

  /// `of_target` is what ir/colors.hpp needs to know of it.
  Value widened(Value pair, u32 half, u32 of_target) const {
    const ir::FieldSource source = ir::source_of_field(b_.function(), pair, 16 * half, 16);
    if (b_[source.value].op != Op::FloatToHalfRtz || source.first != 0) {
      return b_.op_imm(Op::HalfToFloat, half, pair);
    }
    Value x = b_[source.value].args[0];
    if (b_[x].op == Op::FlushDenormal) x = b_[x].args[0];
    const bool is_small = range_of_float(b_.function(), x).exponent <= ir::kF16.bias();
    const u32 of_color =
        (is_computed(b_.function(), x) ? ir::kQuietColor : 0) | (is_small ? ir::kSmallColor : 0);
    return b_.op_imm(Op::TruncatedColor, of_target | of_color, x);
  }

  Value channel(ExportFormat format, u32 index, u32 of_target = 0) const {
    if (!isa::is_compressed(format)) return word(index);
    const Value pair = word(index / 2);
    if (!pair) return pair;
    const u32 first = index % 2 * 16;
    switch (format) {
      case ExportFormat::Fp16: return widened(pair, index % 2, of_target);
      case ExportFormat::Uint16: return b_.field(pair, first, 16);
      case ExportFormat::Sint16: return b_.signed_field(pair, first, 16);
      case ExportFormat::Unorm16: return scaled(Op::UToFloat, b_.field(pair, first, 16), 65535);
      default:
        return b_.op(Op::FMax, scaled(Op::SToFloat, b_.signed_field(pair, first, 16), 32767),
                     b_.f32(-1));
    }
  }

  Value scaled(Op convert, Value number, float one) const {
    return b_.op(Op::FMul, b_.make({.op = convert, .type = ir::kB32, .args = {number}}),
                 b_.f32(1 / one));
  }

  void store(ir::Output output, Value value) {
    if (value) b_.op_imm(Op::StoreOutput, output.pack(), context_.exec(), value);
  }

  Channels vertex_channels() const {
    const ExportFormat format = instruction_.compressed ? ExportFormat::Fp16 : ExportFormat::Abgr32;
    return {channel(format, 0), channel(format, 1), channel(format, 2), channel(format, 3)};
  }

  void parameter(u32 location) {
    const Channels channels = vertex_channels();
    for (u8 index = 0; index < 4; ++index) {
      store({.location = static_cast<u8>(location), .component = index}, channels[index]);
    }
  }

  void position(u32 index) {
    const Channels channels = vertex_channels();
    u32 present = 0;
    for (u32 each = 0; each < 4; ++each) present |= channels[each] ? 1U << each : 0;
    const auto allowed =
        isa::check_position_export(vertex_, index, present, instruction_.compressed);
    if (!allowed) return context_.refuse(allowed.error().message, allowed.error().kind);
    if (present != 0) export_position(context_, vertex_.positions[index], channels);
  }

  bool agrees_with(ExportFormat format) {
    if (format == ExportFormat::Zero || instruction_.channels == 0) return false;
    if (isa::is_compressed(format) == instruction_.compressed) return true;
    context_.refuse(instruction_.compressed ? "the export is compressed, but its format is 32-bit"
                                            : "the export is not compressed, but its format is",
                    ErrorKind::InvalidInput);
    return false;
  }

  void color(const isa::ColorExport& target) {
    if (target.is_ambiguous && instruction_.channels != 0) {
      return context_.refuse(std::string(isa::kAmbiguousExport));
    }
    if (!agrees_with(target.format)) return;
    const Value one = target.type == isa::TargetType::Float ? b_.f32(1) : b_.constant(1);
    const u32 of_target = (target.is_coarse_unorm ? ir::kCoarseTarget : 0) |
                          (target.takes_halves ? ir::kTargetTakesHalves : 0);
    for (u8 index = 0; index < 4; ++index) {
      const u32 wanted = target.swizzle.channels[index];
      const std::optional<u8> source = target.channels[wanted];
      store({target.second_source ? OutputKind::SecondSource : OutputKind::Location, target.target,
             index, static_cast<ir::NumberType>(target.type)},
            source        ? channel(target.format, *source, of_target)
            : wanted == 3 ? one
                          : b_.constant(0));
    }
  }

  void depth() {
    const ExportFormat format = pixel_.depth_format;
    if (!agrees_with(format)) return;
    // Depth, stencil and sample mask are red, green and blue.
    if (pixel_.exports_depth) store({OutputKind::Depth}, channel(format, 0));
    if (const Value stencil = pixel_.exports_stencil ? channel(format, 1) : Value{}) {
      store({OutputKind::Stencil}, b_.field(stencil, pixel_.exports_stencil_operand ? 8 : 0, 8));
    }
    if (pixel_.exports_sample_mask) store({OutputKind::SampleMask}, channel(format, 2));
  }

  void discard_invalid_pixels() {
    const Value valid =
        instruction_.valid_mask ? context_.exec() : context_.registers[kValidPixels].value;
    // A module that can discard loses early depth testing, even if it never does.
    if (context_.masks.implies(context_.initial_exec, valid)) return;
    b_.op(Op::Demote, b_.bit_and(context_.initial_exec, b_.bit_not(valid)));
  }

  Context& context_;
  ir::Builder& b_;
  const isa::Instruction& instruction_;
  const isa::VertexState& vertex_;
  const isa::PixelState& pixel_;
};

}  // namespace

void lift_export(Context& context, const isa::Instruction& instruction) {
  ExportLifter lifter(context, instruction);
  switch (context.launch.stage) {
    case isa::HardwareStage::Vs:
    case isa::HardwareStage::Ngg: return lifter.lift_for_vertex();
    case isa::HardwareStage::Ps: return lifter.lift_for_pixel();
    default: return context.refuse("this stage cannot export", ErrorKind::InvalidInput);
  }
}

}  // namespace relane::lift
