// The shaders of the exact route: each of the guest's stages, with the fixed-function hardware
// that feeds it written around it.
#pragma once

#include "routes/exact/sources.hpp"
#include "routes/exports.hpp"

namespace relane::routes {

/// A compute shader whose threads are each a wave, numbered from 0 across the dispatch.
class LoneLanes {
 public:
  explicit LoneLanes(const ir::Function& guest);

  ir::Builder b;
  ir::Value number;

  /// What follows is done only by so many threads.
  void keep_first(ir::Value count) { b.begin_if(b.below(number, count)); }
  ir::Function finish();

 private:
  const ir::Function& guest_;
};

// tessellation_passes.cpp
/// A thread for each control point.
ir::Function ls_pass(const RingLayout& layout, const Source& patches, const ir::Function& ls);
/// A workgroup for each block. It ends by counting its patches' primitives.
ir::Function hs_pass(const RingLayout& layout, const Source& patches, const ir::Function& hs);
/// How much of the off-chip ring a hull workgroup may write.
u32 off_chip_bytes(const Parts& parts, const ir::Function& hs);

// geometry_passes.cpp
/// A thread for each corner.
ir::Function es_pass(const RingLayout& layout, const Source& inputs, const ir::Function& es);
/// A thread for each instance of each primitive.
ir::Function gs_pass(const RingLayout& layout, const Source& inputs, const ir::Function& gs,
                     u32 used_streams);

// vertex_passes.cpp
/// A host vertex shader, for a list of the source's primitives with no indices.
ir::Function vertex_draw(const RingLayout& layout, const Source& source, const ir::Function& last);
/// A thread for each corner, which exports nothing. `last` was lifted for the stream.
ir::Function stream_pass(const RingLayout& layout, const Source& source, const ir::Function& last,
                         u32 stream);

/// How a record holds what one workgroup, or one primitive, exported: a word for each primitive,
/// and then a row of vertices for each slot.
struct ExportRecord {
  Exports exports;
  u32 vertices = 0;
  /// Zero if the vertices are one primitive's.
  u32 primitives = 0;
  isa::PrimitiveShape shape = isa::PrimitiveShape::Triangle;

  u32 bytes() const { return 4 * (primitives + exports.size() * vertices); }
  u32 drawn_for_each() const {
    return shape == isa::PrimitiveShape::Rectangle ? kRectangleVertices : isa::corners_of(shape);
  }
  u32 drawn() const { return std::max(primitives, 1U) * drawn_for_each(); }
  ir::Value address(ir::Builder& b, ir::Value record, ir::Value vertex, u32 slot) const {
    return b.add(b.add(record, b.shl(vertex, 2)), 4 * (primitives + slot * vertices));
  }
};

/// A thread for each corner.
ir::Function record_pass(const RingLayout& layout, const Source& source, const ir::Function& last,
                         const ExportRecord& record);
/// A generated vertex shader, for a list of all the primitives that the records have room for.
ir::Function record_draw(const RingLayout& layout, const ExportRecord& record);

// ngg_passes.cpp
struct NggShape {
  /// Each is an instance of a primitive, with vertices of its own.
  u32 units = 1;
  u32 threads = 0;
  /// The most that the workgroup exports.
  u32 vertices = 0;
  u32 primitives = 0;

  static NggShape of(const isa::Launch& launch);
};
bool fits_mesh_shader(const ir::Function& ngg, const ExportRecord& record);
ir::Function ngg_mesh(const RingLayout& layout, const Source& inputs, const ir::Function& ngg,
                      const ExportRecord& record);
ir::Function ngg_pass(const RingLayout& layout, const Source& inputs, const ir::Function& ngg,
                      const ExportRecord& record);

}  // namespace relane::routes
