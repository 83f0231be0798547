// The descriptor, the nodes and the ray that the two ray-intersection instructions take.
#pragma once

#include <array>

#include "isa/fields/descriptors.hpp"
#include "isa/image_access.hpp"

namespace relane::isa::bvh {

inline constexpr u32 kDescriptorType = 8;
inline constexpr u32 kNoChild = ~0U;

/// A node's pointer is its offset over 8, with its type in the low three bits. Types below these
/// pick one of a node's triangles, and those above are software's own.
inline constexpr u32 kTypeBits = 3;
inline constexpr u32 kBox16 = 4;
inline constexpr u32 kBox32 = 5;
inline constexpr u32 kNodeDwords = 16;

/// A box node has four children's pointers, then the least and the greatest corner of each.
inline constexpr u32 kChildren = 4;
inline constexpr u32 kBox32Dwords = kChildren * (1 + 6);

/// A triangle node has five vertices, then a dword with a byte for each triangle. That byte's two
/// lowest pairs of bits say which of the three weights are returned.
inline constexpr std::array<std::array<u32, 3>, 4> kTriangleVertices{
    {{0, 1, 2}, {1, 3, 2}, {2, 3, 4}, {2, 4, 0}}};
inline constexpr u32 kTriangleIdDword = 15;

/// Where a ray is among the address's dwords, after the node's pointer.
struct RayAddress {
  explicit RayAddress(const Instruction& instruction)
      : extent(instruction.opcode == Opcode::image_bvh64_intersect_ray ? 2 : 1) {
    for (u32 i = 0; i < directions.size(); ++i) {
      const auto half = i % 2 == 0 ? AddressPart::LowHalf : AddressPart::HighHalf;
      directions[i] = instruction.a16
                          ? AddressPart{half, static_cast<u8>(extent + 4 + i / 2)}
                          : AddressPart{AddressPart::Whole, static_cast<u8>(extent + 4 + i)};
    }
  }

  /// The origin's three follow it.
  u32 extent;
  /// The direction, then its reciprocal.
  std::array<AddressPart, 6> directions;
};

}  // namespace relane::isa::bvh
