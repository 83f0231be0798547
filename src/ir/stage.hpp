// The inputs and outputs of the graphics stages, in Vulkan's terms.
#pragma once

#include <bit>

#include "support/bits.hpp"

namespace relane::ir {

enum class SystemValue : u8 {
  VertexIndex,
  InstanceIndex,
  BaseVertex,
  BaseInstance,
  DrawIndex,
  FragCoordX,
  FragCoordY,
  FragCoordZ,
  FragCoordW,
  /// The same at the pixel's centre, where each sample is shaded.
  CentreX,
  CentreY,
  CentreZ,
  CentreW,
  PointCoordX,
  PointCoordY,
  SampleId,
  SampleMask,
  Layer,
  PrimitiveId,
  /// A geometry shader's instance.
  InvocationId,
  TessU,
  TessV,
  // No host has the rest, so a route replaces them.
  /// The PrimitiveId of a domain shader's patch.
  PatchId,
  PatchInGroup,
  ControlPointInGroup,
  /// Among the vertices that one geometry thread emitted.
  CopiedVertex,
  StreamIndex,
};
inline constexpr u32 kSystemValueCount = static_cast<u32>(SystemValue::StreamIndex) + 1;

enum class Interpolation : u8 {
  Perspective,
  Linear,
  Flat,
  /// The value at one vertex of the primitive.
  PerVertex,
};

enum class SampleAt : u8 { Centre, Centroid, Sample };

/// One component of an input.
struct Varying {
  u16 location : 8 = 0;
  u16 component : 4 = 0;
  u16 vertex : 4 = 0;
  Interpolation interpolation = Interpolation::Perspective;
  SampleAt at = SampleAt::Centre;

  u32 pack() const { return std::bit_cast<u32>(*this); }
  static Varying unpack(u32 imm) { return std::bit_cast<Varying>(imm); }
};

enum class OutputKind : u8 {
  /// A vertex shader's parameter, or a pixel shader's colour.
  Location,
  /// The colour that dual-source blending calls the second.
  SecondSource,
  Position,
  PointSize,
  ClipDistance,
  CullDistance,
  Layer,
  Viewport,
  Depth,
  Stencil,
  SampleMask,
  TessOuter,
  TessInner,
  /// As NGG exports it: three vertices' numbers, ten bits apart, and in bit 31 whether it is null.
  /// A
  /// mesh shader stores a vector of the numbers.
  Primitive,
};

enum class NumberType : u8 { Float, Uint, Sint };

/// One component of an output, or one element of an array of distances.
struct Output {
  OutputKind kind = OutputKind::Location;
  u8 location = 0;
  u8 component = 0;
  NumberType type = NumberType::Float;

  u32 pack() const { return std::bit_cast<u32>(*this); }
  static Output unpack(u32 imm) { return std::bit_cast<Output>(imm); }
};

/// One dword that a host stage passes to the next. Four slots make a location.
struct Link {
  u16 slot = 0;
  u16 per_patch = 0;

  u32 pack() const { return std::bit_cast<u32>(*this); }
  static Link unpack(u32 imm) { return std::bit_cast<Link>(imm); }
};

enum class TessDomain : u8 { Isolines, Triangles, Quads };
enum class TessSpacing : u8 { Equal, FractionalOdd, FractionalEven };

/// Of the stages before the rasteriser.
struct PrimitiveModes {
  /// How many slots the stage passes on for each vertex, and then for each patch. It declares them
  /// all, so that the next stage links even where a store has been folded away.
  u32 vertex_slots = 0;
  u32 patch_slots = 0;
  /// With any adjacent vertices.
  u32 input_corners = 0;
  u32 output_corners = 0;
  /// The most.
  u32 output_vertices = 0;
  u32 output_primitives = 0;
  u32 instances = 0;
  TessDomain domain = TessDomain::Isolines;
  TessSpacing spacing = TessSpacing::Equal;
  bool clockwise = false;
};

/// How a depth output may differ from the fragment's own depth.
enum class DepthBound : u8 { Any, Less, Greater };

/// What positions count on from the host's viewport, as StageInterface reports it.
struct ViewportModes {
  bool unclipped = false;
  bool depth_from_minus_w = false;
  bool whole_pixel_centres = false;
};

struct PixelModes {
  bool early_tests = false;
  /// As `early_tests`, if the shader stores to memory or discards.
  bool prefers_early_tests = false;
  bool per_sample = false;
  /// A derivative is taken where a whole quad is, but perhaps not its whole primitive.
  bool needs_quad_derivatives = false;
  /// A colour is stored whole that the guest would have truncated.
  bool leaves_truncation_to_host = false;
  DepthBound depth_bound = DepthBound::Any;
};

}  // namespace relane::ir
