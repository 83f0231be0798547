// What the pipeline registers say about a graphics shader: the values that its waves start
// with, where its attributes come from and what its exports mean.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/launch/given_registers.hpp"
#include "isa/launch/primitives.hpp"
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

/// Where in its pixel a value is taken.
enum class PixelLocation : u8 { Centre, Centroid, Sample };

/// What a system register starts as. `StageInput::argument` refines some kinds.
enum class InputKind : u8 {
  Constant,
  /// Part of an address that the caller left out. The argument is the first `Register` of its pair.
  Unset,
  /// The draw's value of the `Register` in the argument.
  DrawRegister,
  VertexIndex,
  /// Counted from 0, then divided by the argument.
  InstanceIndex,
  /// Counted from 0 in each instance. With tessellation, it is the patch's.
  PrimitiveId,
  /// Where the wave's, or its workgroup's, part of a `Ring` starts.
  RingOffset,
  /// An LS thread's place in its workgroup: patch after patch.
  ControlPointInGroup,
  /// The patch's place in its workgroup, with an HS thread's control point from bit 8.
  HullIds,
  /// As TG_SIZE, in Launch::group_size_value().
  HullGroupSize,
  PatchInGroup,
  /// U or V, by the argument.
  DomainCoordinate,
  /// Where in the ring between ES and GS a corner's vertex is, in dwords.
  CornerOffset,
  /// The same for corners 2n and 2n + 1 of a merged shader, in 16 bits each; see corner_pair().
  CornerPair,
  GeometryInstance,
  /// Where in the ring between GS and VS the copy shader's vertex is, in dwords.
  CopyOffset,
  /// See stream_config().
  StreamConfig,
  /// How many vertices of its stream were written before the wave's first.
  StreamIndex,
  /// The counts of vertices and primitives in an NGG workgroup. With a geometry shader, they are
  /// the most that it may export.
  NggGroupInfo,
  /// See merged_wave_info().
  MergedWaveInfo,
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

/// Memory through which stages pass data. The guest's own V#s point to it.
enum class Ring : u8 { EsGs, GsVs, OffChip, Factors };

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

/// SPI_SHADER_POS_FORMAT, by the hardware's numbers.
enum class PositionFormat : u8 { Unknown, X, XY, Compressed, Whole };

/// Which primitives a vertex's kill flag removes.
enum class VertexKill : u8 { Never, IfAllFlagged, IfAnyFlagged };

inline constexpr u32 kUserPlaneCount = 6;

/// PA_CL_VTE_CNTL, for x, y and z.
struct WindowTransform {
  std::array<bool, 3> divides{};
  std::array<bool, 3> scales{};
  std::array<bool, 3> offsets{};
  /// The fourth component is 1 / W.
  bool has_reciprocal_w = false;
};

struct VertexState {
  bool ngg = false;
  std::array<PositionExport, 4> positions{PositionExport::Position};
  std::array<PositionFormat, 4> formats{};
  /// Which of the eight distances clip, and which only cull.
  u8 clip_distances = 0;
  u8 cull_distances = 0;
  /// Likewise for the planes of PA_CL_UCP.
  u8 clip_planes = 0;
  u8 cull_planes = 0;
  VertexKill kill = VertexKill::Never;
  /// Set where nothing is clipped.
  std::optional<WindowTransform> unclipped;
  /// The near plane is z = -w, not z = 0.
  bool depth_from_minus_w = false;
  bool whole_pixel_centres = false;
  /// The shader exports it, and PA_SU_POINT_MINMAX limits it.
  bool point_size = false;
  /// Points may be drawn, and take PA_SU_POINT_SIZE.
  bool fixed_point_size = false;
  bool layer = false;
  bool viewport = false;
  /// As in Traits.
  bool viewport_above_layer = false;
};

/// The value of a register that may change from draw to draw: the shader's, or else its default.
u32 draw_default(const GivenRegisters& registers, Register address);
/// Why an export to one of pos0 to pos3 is refused, if it is. `channels` has a bit for each that is
/// on.
Result<void> check_position_export(const VertexState& vertex, u32 index, u32 channels,
                                   bool compressed);

/// The registers between whose values a vertex's index is clamped, after VGT_INDX_OFFSET is added.
struct IndexClamp {
  Register least;
  Register most;
};

/// An input that is enabled, but that no host can give. Only a shader that reads it is refused.
struct WithheldInput {
  bool is_vgpr = true;
  u8 index = 0;
  /// From bit 0 up.
  u8 bits = 32;
  std::string why;
};

/// A primitive's vertices, by their lanes.
using NggCorners = std::array<u32, 3>;
/// A shader that is given this primitive and exports it again is an ordinary vertex shader.
constexpr NggCorners kNggLonePrimitive{0, 1, 2};
constexpr u32 kNggNullPrimitive = 1U << 31;
constexpr u32 kNggEdgeFlags = (1 << 9) | (1 << 19) | (1 << 29);

constexpr u32 ngg_exported_primitive(const NggCorners& corners) {
  return corners[0] | corners[1] << 10 | corners[2] << 20;
}
/// `first` is the thread of the primitive's first corner, and the others follow it.
constexpr u32 corner_pair(const GeometryState& state, u32 first, u32 pair) {
  if (state.passthrough)
    return pair == 0 ? ngg_exported_primitive({first, first + 1, first + 2}) : 0;
  const auto offset = [&](u32 corner) {
    return corner < 3 || corner < state.corners ? state.input_dwords * (first + corner) : 0;
  };
  return offset(2 * pair) + (offset(2 * pair + 1) << 16);
}
constexpr u32 stream_config(u32 stream, u32 vertices) { return stream << 24 | vertices << 16; }
constexpr u32 ngg_group_info(u32 vertices, u32 primitives) {
  return vertices << 12 | primitives << 22;
}
/// How many of the wave's threads run the first half of a merged shader, and how many the second.
constexpr u32 merged_wave_info(u32 first_half, u32 second_half, u32 wave = 0, u32 waves = 1) {
  return first_half | second_half << 8 | wave << 24 | waves << 28;
}
/// A classic geometry shader's `s_sendmsg`. Bits 5:4 hold these two flags, and 9:8 the stream.
constexpr u32 kGeometryMessage = 2;
constexpr u32 kGeometryDoneMessage = 3;
constexpr u32 kCutsStrip = 1 << 4;
constexpr u32 kEmitsVertex = 1 << 5;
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
  /// The target holds numbers from 0 to 1, in steps too coarse to show an f16 denormal.
  bool is_coarse_unorm = false;
  /// Every AMD driver feeds a target of its format with f16s.
  bool takes_halves = false;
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
  /// It is the operation's value, a byte above the test's, that becomes the host's reference.
  bool exports_stencil_operand = false;
  bool exports_sample_mask = false;
  bool early_tests = false;
  /// The tests are early too, but only a shader that stores or discards can tell.
  bool prefers_early_tests = false;
  bool per_sample = false;
  /// Each sample is shaded, yet given the position of its pixel's centre.
  bool centre_positions = false;
  /// If positions are the centroid's, the samples of a pixel; and else one.
  u8 centroid_samples = 1;
  /// Positions name a pixel's corner, not its centre.
  bool corner_positions = false;
};

struct GraphicsLaunch {
  /// What the stage's own registers allocate. Where HS is not merged, LS's allocate for both.
  u32 lds_bytes = 0;
  std::vector<StageInput> sgprs;
  std::vector<StageInput> vgprs;
  std::vector<WithheldInput> withheld;
  std::optional<IndexClamp> index_clamp;
  /// Every stage but the pixel shader has these five.
  PrimitiveType primitive_type = PrimitiveType::None;
  std::optional<Restart> restart;
  std::optional<TessellationState> tessellation;
  GeometryState geometry;
  StreamState streams;
  /// Of the stage that exports vertices.
  VertexState vertex;
  PixelState pixel;
};

}  // namespace relane::isa
