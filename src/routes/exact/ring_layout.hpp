// Where everything lies in the rings' buffer. sizes.hpp has its outline.
#pragma once

#include "ir/memory.hpp"
#include "routes/inlining.hpp"
#include "routes/rings.hpp"

namespace relane::routes {

inline constexpr ir::Access kRingDword{
    .space = ir::Space::Storage, .align_log2 = 2, .buffer = ir::kRingsBuffer};

inline ir::Value load_ring(ir::Builder& b, ir::Value address) {
  return ir::load(b, kRingDword, ir::kB32, ir::Builder::kTrue, address);
}
inline void store_ring(ir::Builder& b, ir::Value predicate, ir::Value address, ir::Value data) {
  ir::store(b, kRingDword, predicate, address, data);
}

/// The passes that count primitives.
inline constexpr u32 kStripScan = 0;
inline constexpr u32 kTessellationScan = 1;
constexpr u32 scan_of_stream(u32 stream) { return 2 + stream; }
inline constexpr u32 kScanCount = scan_of_stream(isa::kStreamCount);

/// In the header: each scan's total, and then the strips and the primitives of one instance.
constexpr u32 total_offset(u32 scan) { return kTotalsOffset + 4 * scan; }
inline constexpr u32 kStripCountOffset = total_offset(kScanCount);
inline constexpr u32 kInInstanceOffset = kStripCountOffset + 4;
static_assert(kInInstanceOffset < kCommandsOffset);

/// Where a strip's first index lies in the draw, and how many primitives come before the strip.
inline ir::Value strip_start_address(ir::Builder& b, ir::Value strip) {
  return b.add(b.mul(strip, kStripBytes), kHeaderBytes);
}
inline ir::Value strip_primitives_address(ir::Builder& b, ir::Value strip) {
  return b.add(b.mul(strip, kStripBytes), kHeaderBytes + 4);
}

/// What one hull workgroup leaves, as offsets into its block. Its part of the off-chip ring is
/// first.
struct HullBlock {
  u32 lds = 0;
  u32 factors = 0;
  /// For each patch, how many primitives those before it in the block have.
  u32 patch_starts = 0;
  /// How many they all have, and then how many the blocks before have, with their padding.
  u32 count = 0;
  u32 bytes = 0;

  u32 start() const { return count + 4; }
};

/// One input primitive of a classic geometry shader: ES's vertices, then a part for each instance.
struct GeometryRecord {
  u32 vertices_bytes = 0;
  /// Offsets into an instance's part, which opens with its GsVs window. Each stream has a count,
  /// which a scan turns into a start, and a list of the last vertex of each primitive.
  std::array<u32, isa::kStreamCount> counts{};
  u32 instance_bytes = 0;

  u32 list(u32 stream) const { return counts[stream] + 4; }
};
/// In a list: the triangle is an odd one of its strip.
inline constexpr u32 kOddInStrip = 1U << 16;

/// What a thread works on.
struct Work {
  Systems systems;
  /// Where its hull block, its ES vertices and its geometry thread's part lie, if it has them.
  ir::Value block;
  ir::Value vertices;
  ir::Value instance;
};

class RingLayout {
 public:
  RingLayout(const Parts& parts, Sizes& sizes) : parts_(parts), sizes_(sizes) {}

  void lay_out_hull(u32 off_chip_bytes);
  void lay_out_geometry(u32 used_streams);
  const HullBlock& hull() const { return hull_; }
  const GeometryRecord& geometry() const { return geometry_; }
  const Parts& parts() const { return parts_; }
  const Sizes& sizes() const { return sizes_; }

  ir::Value primitives_in_strip(ir::Builder& b, ir::Value vertices) const;
  ir::Value primitives_in_instance(ir::Builder& b) const;
  /// Of all instances, before any tessellation.
  ir::Value primitives_in_draw(ir::Builder& b) const;
  ir::Value block_count(ir::Builder& b) const;
  ir::Value block(ir::Builder& b, ir::Value number) const;
  ir::Value record(ir::Builder& b, ir::Value number) const;
  /// Geometry threads are numbered by primitive, and then by instance.
  ir::Value geometry_thread(ir::Builder& b, ir::Value number) const;

  /// Inlines `function` for `work`, with its channels in the buffer. `other` sees what is left.
  void run(ir::Builder& b, const ir::Function& function, const Work& work,
           const Replace& other = {}) const;

 private:
  ir::Value redirect(ir::Builder& b, ir::Inst inst, const Work& work) const;

  const Parts& parts_;
  Sizes& sizes_;
  HullBlock hull_;
  GeometryRecord geometry_;
};

inline ir::Value divide(ir::Builder& b, ir::Value x, u32 divisor) {
  return divisor == 1 ? x : b.op(ir::Op::DivU, x, b.constant(divisor));
}
inline ir::Value remainder(ir::Builder& b, ir::Value x, u32 divisor) {
  return divisor == 1 ? b.constant(0) : b.op(ir::Op::RemU, x, b.constant(divisor));
}
inline ir::Value least(ir::Builder& b, ir::Value x, u32 y) {
  return b.op(ir::Op::MinU, x, b.constant(y));
}
/// Zero where `y` is the greater.
inline ir::Value excess(ir::Builder& b, ir::Value x, ir::Value y) {
  return b.sub(b.op(ir::Op::MaxU, x, y), y);
}
inline ir::Value scaled(ir::Builder& b, ir::Value count, Scale scale) {
  return b.mul(divide(b, b.add(b.mul(count, scale.multiplier), scale.divisor - 1), scale.divisor),
               scale.factor);
}

/// Calls `body(i)` for i from 0 below `count`, and at least once.
template <typename Body>
void repeat(ir::Builder& b, ir::Value count, Body body) {
  b.begin_loop();
  const ir::Value index = b.loop_phi(b.constant(0));
  body(index);
  const ir::Value next = b.add(index, 1);
  b.set_next(index, next);
  b.end_loop(b.below(next, count));
}

/// Likewise, with a value that `body(i, value)` passes from trip to trip. Returns the last.
template <typename Body>
ir::Value accumulate(ir::Builder& b, ir::Value count, ir::Value first, Body body) {
  b.begin_loop();
  const ir::Value index = b.loop_phi(b.constant(0));
  const ir::Value before = b.loop_phi(first);
  const ir::Value after = body(index, before);
  const ir::Value next = b.add(index, 1);
  b.set_next(index, next);
  b.set_next(before, after);
  b.end_loop(b.below(next, count));
  return b.exit(after);
}

}  // namespace relane::routes
