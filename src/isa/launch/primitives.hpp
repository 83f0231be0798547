// What becomes of a draw's primitives on their way to the rasteriser: how they are assembled,
// tessellated, given to a geometry shader and streamed out.
#pragma once

#include <array>

#include "isa/launch/given_registers.hpp"

namespace relane::isa {

/// VGT_PRIMITIVE_TYPE, by the hardware's numbers.
enum class PrimitiveType : u8 {
  None,
  Points,
  Lines,
  LineStrip,
  Triangles,
  TriangleFan,
  TriangleStrip,
  Patches = 9,
  LinesAdjacency,
  LineStripAdjacency,
  TrianglesAdjacency,
  TriangleStripAdjacency,
  Rectangles = 17,
  LineLoop,
  Quads,
  QuadStrip,
  Polygon,
};

/// The first three are numbered as a pixel shader is told them. Three corners give a rectangle.
enum class PrimitiveShape : u8 { Point, Line, Triangle, Rectangle, Unknown };

constexpr u32 corners_of(PrimitiveShape shape) {
  return shape < PrimitiveShape::Triangle ? static_cast<u32>(shape) + 1 : 3;
}

constexpr bool has_adjacency(PrimitiveType type) {
  return type >= PrimitiveType::LinesAdjacency && type <= PrimitiveType::TriangleStripAdjacency;
}

/// Quads and polygons become triangles. A patch's shape is unknown.
PrimitiveShape shape_of(PrimitiveType type);
/// After any tessellation and geometry shader.
PrimitiveShape rasterised_shape(const GivenRegisters& registers);

/// VGT_TF_PARAM's fields, by the hardware's numbers.
enum class Domain : u8 { Isolines, Triangles, Quads };
enum class Spacing : u8 { Integer, PowerOfTwo, FractionalOdd, FractionalEven };
/// The windings are Vulkan's, with the domain's origin at the upper left.
enum class TessellatorOutput : u8 { Points, Lines, Clockwise, Anticlockwise };

inline constexpr u32 kMostControlPoints = 32;

struct TessellationState {
  u32 input_points = 0;
  u32 output_points = 0;
  /// The most that a workgroup takes.
  u32 patches_in_group = 0;
  Domain domain = Domain::Triangles;
  Spacing spacing = Spacing::Integer;
  TessellatorOutput output = TessellatorOutput::Clockwise;
  /// If not, the domain shader reads the hull shader's LDS.
  bool off_chip = true;
  /// Where a workgroup's factors start in its part of their ring.
  u32 first_factor_dword = 0;
  /// Factors are clamped to these.
  float least_factor = 0;
  float most_factor = 64;

  bool operator==(const TessellationState&) const = default;

  /// A patch's outer factors come first, then its inner ones, each in Vulkan's order; but an
  /// isoline's two are swapped.
  constexpr u32 outer_factors() const { return static_cast<u32>(domain) + 2; }
  constexpr u32 factors() const { return 2 * static_cast<u32>(domain) + 2; }
  constexpr PrimitiveShape shape() const {
    return output <= TessellatorOutput::Lines ? static_cast<PrimitiveShape>(output)
                                              : PrimitiveShape::Triangle;
  }
};

inline constexpr u32 kStreamCount = 4;

/// NGG has some of this without a geometry shader too.
struct GeometryState {
  bool has_shader = false;
  /// An NGG primitive arrives as it is exported.
  bool passthrough = false;
  /// Of one input primitive, with adjacent vertices only for a geometry shader; 0 if unknown.
  u32 corners = 0;
  /// What ES leaves for each vertex.
  u32 input_dwords = 1;
  u32 instances = 1;
  /// For each instance.
  u32 most_vertices = 0;
  /// What a classic GS thread leaves in all, and where in that each stream starts.
  u32 output_dwords = 0;
  std::array<u32, kStreamCount> stream_starts{};
  /// A geometry shader emits strips of these.
  std::array<PrimitiveShape, kStreamCount> shapes{};
  /// The most ES threads and GS threads of a merged workgroup.
  u32 vertices_in_group = 0;
  u32 primitives_in_group = 0;

  bool operator==(const GeometryState&) const = default;
};

/// An index that ends one strip, so that the next vertex starts another.
struct Restart {
  u32 index = ~0U;
  /// If not, only as many bits are compared as the draw's indices have.
  bool matches_all_bits = false;

  u32 for_indices_of(u32 bits) const { return matches_all_bits ? index : index & low_mask(bits); }
  bool operator==(const Restart&) const = default;
};

struct StreamState {
  /// A bit for each stream that is written to buffers.
  u8 enabled = 0;
  u8 rasterised = 0;
  /// For each stream, a bit for each of its buffers.
  std::array<u8, kStreamCount> buffers{};

  bool operator==(const StreamState&) const = default;
};

/// A buffer's own size, stride or offset register. All three count dwords.
constexpr Register stream_register(Register of_first, u32 buffer) {
  return register_after(of_first, 4 * buffer);
}

}  // namespace relane::isa
