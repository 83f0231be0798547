// Splits loads and stores into those that a target can make.
//
// Requires: accesses of 1 to 16 components of 8 to 64 bits, at any alignment, with any write mask.
// Guarantees: the target accepts every access as it is, no store has a mask, no pointer needs
// rounding, and a store changes no byte outside its mask even while other lanes write beside it.
//
//     Load [4n + 1]      becomes, with dwords only,      (Load [4n] >> 8) | (Load [4n + 4] << 24)
//
// The algorithm is that of Mesa's nir_lower_mem_access_bit_sizes.c (MIT licence): the target is
// asked for one access at a time, loads fetch too much and shift, and narrow stores become atomics.
#pragma once

#include "ir/access.hpp"
#include "ir/function.hpp"
#include "ir/known_bits/alignment.hpp"

namespace relane::passes {

/// The bytes that are left of a load, or of one run of a store's mask.
struct AccessRequest {
  ir::Space space = ir::Space::Global;
  bool store = false;
  u32 bytes = 0;
  u32 component_bytes = 4;
  ir::Alignment alignment;
};

/// An access that a target can make. Sizes and alignments are powers of two, in bytes.
struct AccessShape {
  u32 component_bytes = 4;
  u32 components = 1;
  /// What the address must be a multiple of: at most 16, and a divisor of `bytes()`.
  u32 alignment = 4;

  u32 bytes() const { return component_bytes * components; }
};

class MemoryTarget {
 public:
  virtual ~MemoryTarget() = default;
  /// The best access with which to begin `request`.
  ///
  /// It may be larger or more aligned than the request. A load then fetches the surrounding bytes
  /// too, and a store becomes atomics on the dwords that it touches.
  virtual AccessShape first_access(const AccessRequest& request) const = 0;
  /// Whether to keep the guest's rules that SPIR-V lacks: a component that straddles the end of its
  /// memory is out of range, a buffer offset does not wrap within an access, and a narrow store is
  /// indivisible. The target needs BufferSize and AtomicOp::MaskOr for them.
  virtual bool keeps_guest_rules() const { return false; }
  /// Whether pointers go through a page table. The pieces of an access then follow a Span.
  virtual bool is_paged() const { return false; }
};

/// Leaves only loads and stores that `target` can make, each with its known alignment.
ir::Function legalise_memory(ir::Function function, const MemoryTarget& target);

}  // namespace relane::passes
