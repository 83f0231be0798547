// What the pipeline registers say about a vertex or pixel shader: the values that its waves start
// with, where its attributes come from and what its exports mean.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "relane/error.hpp"
#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

constexpr u32 kAttributeCount = 32;
constexpr u32 kColorTargetCount = 8;

/// The target field of an `exp` instruction.
namespace export_target {
constexpr u32 kColor0 = 0;
constexpr u32 kDepth = 8;
constexpr u32 kNull = 9;
constexpr u32 kPosition0 = 12;
constexpr u32 kPrimitive = 20;
constexpr u32 kParameter0 = 32;
}  // namespace export_target

/// Where in its pixel a value is taken.
enum class PixelLocation : u8 { Centre, Centroid, Sample };

/// What a system register starts as. `StageInput::argument` refines some kinds.
enum class InputKind : u8 {
  Constant,
  VertexIndex,
  /// Counted from 0, then divided by the argument.
  InstanceIndex,
  /// The counts of vertices and primitives in an NGG workgroup, and in one of its waves.
  NggGroupInfo,
  NggWaveInfo,
  /// The barycentric weights of the second and third vertex. The argument is a `PixelLocation`.
  PerspectiveI,
  PerspectiveJ,
  LinearI,
  LinearJ,
  /// I/W, J/W or 1/W at the centre, by the argument.
  PullModel,
  /// The argument is the component. The fourth is W itself, not its reciprocal.
  Position,
  /// The pixel's x in the low half and its y in the high half.
  FixedPosition,
  /// 1 or 0 if the argument is set, else 1.0 or -1.0.
  FrontFace,
  /// The sample in bits 11:8 and the layer from bit 16.
  Ancillary,
  Coverage,
};

struct StageInput {
  u8 index = 0;  ///< Of the SGPR or VGPR.
  InputKind kind = InputKind::Constant;
  u32 argument = 0;
};

/// What one of the four position exports carries.
enum class PositionExport : u8 { Unused, Position, Misc, Distances0To3, Distances4To7 };

struct VertexState {
  bool ngg = false;
  std::array<PositionExport, 4> positions{PositionExport::Position};
  /// Which of the eight distances clip, and which only cull.
  u8 clip_distances = 0;
  u8 cull_distances = 0;
  bool point_size = false;
  bool layer = false;
  bool viewport = false;
  /// gfx10 packs the viewport above the layer; gfx7 gives it the fourth channel.
  bool viewport_above_layer = false;
};

/// Every NGG lane is given the primitive whose vertices are 0, 1 and 2. A shader that exports this
/// word, edge flags aside, leaves primitives alone and so is an ordinary vertex shader.
constexpr u32 kNggUntouchedPrimitive = (1 << 10) | (2 << 20);
constexpr u32 kNggEdgeFlags = (1 << 9) | (1 << 19) | (1 << 29);
constexpr u32 ngg_group_info(u32 threads) { return (threads << 12) | (threads << 22); }
constexpr u32 ngg_wave_info(u32 threads) { return threads | (threads << 8) | (1 << 28); }

enum class AttributeSource : u8 {
  Interpolated,
  Flat,
  /// P0, P10 and P20 are the three vertices' own values, not differences.
  PerVertex,
  Default,
  PointCoord,
};

struct Attribute {
  AttributeSource source = AttributeSource::Interpolated;
  u8 parameter = 0;
  u8 default_value = 0;
  /// Each channel holds two f16 values, interpolated separately.
  bool packed_halves = false;

  /// The bits of a channel, where the source is `Default`.
  constexpr u32 default_channel(u32 channel) const {
    return test_bit(default_value, channel == 3 ? 0 : 1) ? 0x3f800000 : 0;
  }
};

/// SPI_SHADER_COL_FORMAT and SPI_SHADER_Z_FORMAT, by the hardware's numbers.
enum class ExportFormat : u8 {
  Zero,
  R32,
  GR32,
  AR32,
  Fp16,
  Unorm16,
  Snorm16,
  Uint16,
  Sint16,
  Abgr32
};

constexpr bool is_compressed(ExportFormat format) {
  return format >= ExportFormat::Fp16 && format <= ExportFormat::Sint16;
}

enum class TargetType : u8 { Float, Uint, Sint };

/// Where the export to one of mrt0 to mrt7 goes.
struct ColorExport {
  ExportFormat format = ExportFormat::Zero;
  TargetType type = TargetType::Float;
  u8 target = 0;
  /// The second source of dual-source blending.
  bool second_source = false;
  /// For each of red, green, blue and alpha, the export's channel that holds it, if any does.
  std::array<std::optional<u8>, 4> channels;
  TargetSwizzle swizzle;
};

enum class DepthBound : u8 { Any, Less, Greater };

struct PixelState {
  std::array<Attribute, kAttributeCount> attributes;
  std::array<ColorExport, kColorTargetCount> colors;
  ExportFormat depth_format = ExportFormat::Zero;
  DepthBound depth_bound = DepthBound::Any;
  bool exports_depth = false;
  bool exports_stencil = false;
  bool exports_sample_mask = false;
  bool early_tests = false;
  bool per_sample = false;
  /// Positions name a pixel's corner, not its centre.
  bool corner_positions = false;
};

struct GraphicsLaunch {
  /// The stage's own RSRC1, if given. Its float mode fields lie where compute's do.
  std::optional<u32> rsrc1;
  /// User data register n starts in SGPR `first_user_sgpr + n`.
  u32 first_user_sgpr = 0;
  u32 user_sgpr_count = 0;
  /// Where the wave's offset into scratch memory goes, if scratch is enabled.
  std::optional<u32> scratch_offset_sgpr;
  std::vector<StageInput> sgprs;
  std::vector<StageInput> vgprs;
  VertexState vertex;
  PixelState pixel;
};

/// For any stage but compute. Refuses geometry and tessellation, and vertex shaders that feed them.
Result<GraphicsLaunch> describe_graphics_launch(const Shader& shader);

}  // namespace relane::isa
