// A draw keeps what its stages pass through rings apart from guest memory, which may not map them
// and must not change. A store goes to a ring if its address derives from a ring's offset.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <span>
#include <unordered_map>
#include <vector>

#include "isa/instruction.hpp"
#include "isa/launch/graphics.hpp"

namespace relane::interp {

struct Wave;

/// A bit for each isa::Ring.
using RingSet = u8;
constexpr RingSet ring_bit(isa::Ring ring) {
  return static_cast<RingSet>(1U << static_cast<u32>(ring));
}

/// Which rings' offsets each of a wave's registers derives from.
class RingMarks {
 public:
  void mark_sgpr(u32 index, isa::Ring ring);
  bool is_used() const { return !vgprs_.empty(); }
  /// Of a memory instruction's address in one lane.
  RingSet of_address(const isa::Instruction& instruction, u32 lane) const;
  /// Call it just after each instruction. Arithmetic hands marks on; all else clears them.
  void follow(const Wave& wave, const isa::Instruction& instruction);

 private:
  RingSet of_dword(const isa::Operand& operand, u32 index, u32 lane) const;
  RingSet of_sources(const isa::Instruction& instruction, u32 index, u32 lane) const;

  std::array<RingSet, 128> sgprs_{};
  /// By register, then lane.
  std::vector<std::array<RingSet, 64>> vgprs_;
};

/// Bytes at any addresses, of which only those stored take room.
class Overlay {
 public:
  static constexpr size_t kMostBytes = 64U << 20;

  void store(u64 address, std::span<const std::byte> bytes);
  /// Replaces those of `bytes` that were stored.
  void cover(u64 address, std::span<std::byte> bytes) const;
  bool is_overfull() const { return pages_.size() * kPageBytes > kMostBytes; }

 private:
  static constexpr size_t kPageBytes = 256;
  struct Page {
    std::array<std::byte, kPageBytes> bytes{};
    std::bitset<kPageBytes> stored;
  };

  std::unordered_map<u64, Page> pages_;
};

struct Rings {
  /// By guest address.
  Overlay contents;
  /// The tessellator has no V#, so it finds the factors by their distance from the base of the
  /// hull shader's.
  Overlay factors;
};

}  // namespace relane::interp
