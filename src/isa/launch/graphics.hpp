// What the pipeline registers say about a vertex or pixel shader: the values that its waves start
// with, where its attributes come from and what its exports mean.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/launch/given_registers.hpp"
#include "relane/error.hpp"
#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

constexpr u32 kAttributeCount = 32;
constexpr u32 kColorTargetCount = 8;

/// The target field of an `exp` instruction. Colour targets count from zero.
namespace export_target {
constexpr u32 kDepth = 8;
constexpr u32 kNull = 9;
constexpr u32 kPosition0 = 12;
constexpr u32 kPrimitive = 20;
constexpr u32 kParameter0 = 32;
}  // namespace export_target

/// The first three are numbered as a pixel shader is told them.
enum class PrimitiveShape : u8 { Point, Line, Triangle, Other, Unknown };

constexpr PrimitiveShape primitive_shape(u32 primitive_type) {
  switch (primitive_type) {
    case 0: return PrimitiveShape::Unknown;
    case 1: return PrimitiveShape::Point;
    case 2:  // a list and a strip, then both with adjacency
    case 3:
    case 10:
    case 11: return PrimitiveShape::Line;
    case 4:  // a list, a fan and a strip, then two with adjacency
    case 5:
    case 6:
    case 12:
    case 13: return PrimitiveShape::Triangle;
    default: return PrimitiveShape::Other;
  }
}

/// Where in its pixel a value is taken.
enum class PixelLocation : u8 { Centre, Centroid, Sample };

/// What a system register starts as. `StageInput::argument` refines some kinds.
enum class InputKind : u8 {
  Constant,
  /// Part of an address that the caller left out. The argument is the first `Register` of its pair.
  Unset,
  VertexIndex,
  /// Counted from 0, then divided by the argument.
  InstanceIndex,
  /// The counts of vertices and primitives in an NGG workgroup, and in one of its waves.
  NggGroupInfo,
  NggWaveInfo,
  /// The first or second word of the lane's primitive, by the argument.
  NggPrimitive,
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
  /// The argument, a `PrimitiveShape`, with the sample in bits 11:8 and the layer from bit 16.
  Ancillary,
  Coverage,
};

struct StageInput {
  u8 index = 0;  ///< Of the SGPR or VGPR.
  InputKind kind = InputKind::Constant;
  u32 argument = 0;
};

/// Why a shader that reads an `Unset` SGPR is refused.
inline std::string why_unset(const StageInput& input) {
  const Register low{input.argument};
  return "the shader reads s" + std::to_string(input.index) + ", but " + register_name(low) +
         " and " + register_name(register_after(low, 1)) + " were not given";
}

/// What one of the four position exports carries.
enum class PositionExport : u8 { Unused, Position, Misc, Distances0To3, Distances4To7 };

struct VertexState {
  bool ngg = false;
  /// Whether an NGG primitive arrives as it is exported. If not, it comes as 16-bit offsets into
  /// the ring between ES and GS.
  bool passthrough = false;
  u32 ring_item_size = 1;
  std::array<PositionExport, 4> positions{PositionExport::Position};
  /// Which of the eight distances clip, and which only cull.
  u8 clip_distances = 0;
  u8 cull_distances = 0;
  bool point_size = false;
  std::optional<std::array<float, 2>> point_size_limits;
  bool layer = false;
  bool viewport = false;
  /// As in Traits.
  bool viewport_above_layer = false;
};

/// A primitive's vertices, by their lanes.
using NggCorners = std::array<u32, 3>;
/// A shader that is given this primitive and exports it again is an ordinary vertex shader.
constexpr NggCorners kNggLonePrimitive{0, 1, 2};
constexpr u32 kNggEdgeFlags = (1 << 9) | (1 << 19) | (1 << 29);

constexpr u32 ngg_exported_primitive(const NggCorners& corners) {
  return corners[0] | corners[1] << 10 | corners[2] << 20;
}
constexpr u32 ngg_given_primitive(const VertexState& state, const NggCorners& corners, u32 word) {
  if (state.passthrough) return word == 0 ? ngg_exported_primitive(corners) : 0;
  return state.ring_item_size * (word == 0 ? corners[0] | corners[1] << 16 : corners[2]);
}
constexpr u32 ngg_group_info(u32 vertices, u32 primitives) {
  return vertices << 12 | primitives << 22;
}
constexpr u32 ngg_wave_info(u32 vertices, u32 primitives) {
  return vertices | primitives << 8 | 1 << 28;
}
/// The `s_sendmsg` by which an NGG workgroup says how much it will export, and M0 for that.
constexpr u32 kNggAllocateMessage = 9;
constexpr u32 ngg_allocation(u32 vertices, u32 primitives) { return vertices | primitives << 12; }

enum class AttributeSource : u8 {
  Interpolated,
  /// P0, P10 and P20 are the three vertices' own values, not differences.
  PerVertex,
  Flat,
  // The rest come from no parameter, and are floats whatever width reads them.
  Zero,
  One,
  /// A point sprite's coordinate, by the direction in which it grows.
  SpriteRight,
  SpriteDown,
  SpriteUp,
};

struct AttributeChannel {
  AttributeSource source = AttributeSource::Interpolated;
  u8 parameter = 0;
  /// The channel holds two f16 values, interpolated separately.
  bool packed_halves = false;

  constexpr bool varies() const { return source <= AttributeSource::PerVertex; }
  constexpr bool has_parameter() const { return source <= AttributeSource::Flat; }
};

/// Worked out for each read, since the registers of an attribute that is never read may be stale.
Result<AttributeChannel> find_attribute(const Shader& shader, u32 attribute, u32 channel,
                                        bool high_half);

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
  /// It has no target here, but would if exports were numbered the other way.
  bool is_ambiguous = false;
};

inline constexpr std::string_view kAmbiguousExport =
    "SPI_SHADER_COL_FORMAT's EXPORT_FORMAT fields and CB_SHADER_MASK's OUTPUT_ENABLE fields "
    "disagree about this export's target";

enum class DepthBound : u8 { Any, Less, Greater };

struct PixelState {
  std::array<ColorExport, kColorTargetCount> colors;
  ExportFormat depth_format = ExportFormat::Zero;
  DepthBound depth_bound = DepthBound::Any;
  bool exports_depth = false;
  bool exports_stencil = false;
  bool exports_sample_mask = false;
  bool early_tests = false;
  /// The tests are early too, but only a shader that stores or discards can tell.
  bool prefers_early_tests = false;
  bool per_sample = false;
  /// Each sample is shaded, yet given the position of its pixel's centre.
  bool centre_positions = false;
  /// Positions name a pixel's corner, not its centre.
  bool corner_positions = false;
};

struct GraphicsLaunch {
  /// What the registers allocate. Only the interpreter has LDS in these stages.
  u32 lds_bytes = 0;
  std::vector<StageInput> sgprs;
  std::vector<StageInput> vgprs;
  VertexState vertex;
  PixelState pixel;
};

}  // namespace relane::isa
