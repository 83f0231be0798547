#pragma once

#include <cstddef>
#include <span>

#include "interp/machine.hpp"
#include "isa/descriptors/buffer.hpp"

namespace relane::interp {

/// Where up to eight bytes of an access land. By default nowhere: it reads zero and ignores writes.
class Place {
 public:
  Place() = default;
  /// In guest memory.
  Place(const Machine& machine, u64 address, u32 size)
      : machine_(&machine),
        address_(address & isa::traits_of(machine.shader.arch).address_mask()),
        size_(size) {}
  /// In LDS, GDS or scratch; nowhere unless all of it fits.
  Place(std::span<std::byte> window, u64 offset, u32 size);

  /// The same place, whose stores go to the draw's rings if the set has any. `base` is the V#'s.
  Place in_rings(RingSet rings, u64 base) const;

  bool is_nowhere() const { return machine_ == nullptr && local_.empty(); }
  u64 load() const;
  void store(u64 value) const;

 private:
  const Machine* machine_ = nullptr;
  u64 address_ = 0;
  u32 size_ = 0;
  std::span<std::byte> local_;
  RingSet rings_ = 0;
  u64 ring_base_ = 0;
};

/// One lane's access, or the scalar unit's, by its address space's rules for range and alignment.
struct Access {
  Machine& machine;
  Wave& wave;
  const isa::Instruction& instruction;
  u32 lane = 0;
  /// The size of the whole access. Under kPair, of one of the two.
  u32 bytes = 0;
  /// Under kPair and kSrc2, which of the two addresses this is.
  u32 which = 0;

  /// The `size` bytes that lie `first` bytes into the access.
  Place place(u32 first, u32 size) const;
  isa::BufferDescriptor buffer() const;
};

/// The counter of ds_append and ds_consume.
Place counter_place(Machine& machine, const Wave& wave, const isa::Instruction& instruction);

}  // namespace relane::interp
