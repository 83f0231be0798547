// The inputs and outputs of vertex and pixel shaders, in Vulkan's terms.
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
};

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
  DepthBound depth_bound = DepthBound::Any;
};

}  // namespace relane::ir
