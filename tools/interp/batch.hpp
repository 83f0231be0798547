// Gathers primitives, in order, into the threads of one wave or workgroup.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "interp/assembly.hpp"
#include "relane/error.hpp"

namespace relane::interp {

/// What a thread that shades a vertex is told.
struct VertexThread {
  /// The corners of a batch that have the same identity may share a thread.
  u32 identity = 0;
  /// For a copy shader, the vertex's place in its ring.
  u32 index = 0;
  u32 instance = 0;
  u32 primitive_id = 0;
  u32 patch_in_group = 0;
  std::array<float, 2> coordinate{};
};

/// What a thread of a geometry or hull shader, or of NGG's second half, is told.
struct PrimitiveThread {
  u32 id = 0;
  /// The geometry instance, or the control point.
  u32 invocation = 0;
  /// Vertex threads of the same batch.
  std::array<u32, kMostCorners> corners{};
};

struct Batch {
  std::vector<VertexThread> vertices;
  std::vector<PrimitiveThread> primitives;
};

struct InputPrimitive {
  u32 id = 0;
  u32 corners = 0;
  std::array<VertexThread, kMostCorners> vertices{};
};

/// An empty batch takes a primitive even if that passes a limit.
struct BatchLimits {
  u32 vertices = 0;
  u32 primitives = 0;
  /// Each primitive has `invocations` threads. If that is more than these, it takes several
  /// batches.
  u32 primitive_threads = 1;
  u32 invocations = 1;
  bool shares_vertices = true;
};

class Batcher {
 public:
  using Consumer = std::function<Result<void>(const Batch&)>;

  Batcher(const BatchLimits& limits, Consumer consume)
      : limits_(limits), consume_(std::move(consume)) {}

  Result<void> add(const InputPrimitive& primitive);
  /// Hands on what is waiting.
  Result<void> flush();

 private:
  /// One past the last if the vertex needs a thread of its own.
  u32 thread_of(const VertexThread& vertex) const;
  bool has_room(const InputPrimitive& primitive, u32 threads) const;

  BatchLimits limits_;
  Consumer consume_;
  Batch batch_;
  u32 primitives_ = 0;
};

}  // namespace relane::interp
