#pragma once

#include "ir/known_bits/alignment.hpp"
#include "ir/rewriter.hpp"

namespace relane::passes {

/// Turns LDS byte addresses into indices of dwords, in the shape that drivers know from GLSL
/// arrays: neighbours are one base plus constants, which they merge into wide accesses.
///
/// An address that may be out of range is clamped rather than branched around. Loads then find
/// zeroes just past the end, and stores go to the dwords after those.
class SharedIndices {
 public:
  static constexpr u32 kGroupBytes = 16;
  static constexpr u32 kPaddingBytes = 2 * kGroupBytes;

  SharedIndices(const ir::Function& source, const ir::ValueMap<u32>& bounds,
                ir::Rewriter& rewriter);

  /// Has to come first in the function, if `clamped` will be used.
  void add_padding();
  /// Each takes an address in the source function.
  ir::Value exact(ir::Value address, u32 depth = 4);
  ir::Value clamped(ir::Value address, bool store);

 private:
  bool is_multiple_of_four(ir::Value value) const { return alignments_[value].divisor() >= 4; }

  const ir::Function& source_;
  const ir::ValueMap<u32>& bounds_;
  ir::ValueMap<ir::Alignment> alignments_;
  ir::Rewriter& rewriter_;
  ir::Builder& b_;
  u32 dwords_;
};

}  // namespace relane::passes
