#include "routes/sizes.hpp"

#include <algorithm>

namespace relane::routes {
namespace {

/// The shaders count in 32 bits. A draw with more than this could not be given its rings.
constexpr u64 kMostPrimitives = u64{1} << 32;

u64 primitives_in(const Assembly& assembly, const Draw& draw) {
  const u64 in_instance = std::min(assembly.count(draw.count), kMostPrimitives - 1);
  return std::min(in_instance * draw.instances, kMostPrimitives);
}

}  // namespace

Assembly Assembly::of(isa::PrimitiveType type, u32 patch_size) {
  using enum isa::PrimitiveType;
  switch (type) {
    case Lines: return {2, 2};
    case LineStrip: return {2, 1};
    case LineLoop: return {.first = 2, .extra = 1};
    case Triangles:
    case Rectangles: return {3, 3};
    case TriangleFan:
    case TriangleStrip:
    case Polygon: return {3, 1};
    case Patches: return {patch_size, patch_size};
    case LinesAdjacency: return {4, 4};
    case LineStripAdjacency: return {4, 1};
    case TrianglesAdjacency: return {6, 6};
    case TriangleStripAdjacency: return {6, 2};
    case Quads: return {4, 4, 2};
    case QuadStrip: return {4, 2, 2};
    default: return {};
  }
}

std::array<u32, 3> Sizes::of_pass(const Pass& pass, u32 index, const Draw& draw) const {
  const u32 size = low_half(std::min<u64>(passes[index].of(primitives_in(assembly, draw)), ~0U));
  if (pass.kind == PassKind::Draw) return {size, 1, 1};
  // Even an empty dispatch has counts to write.
  const u32 groups = std::max(size, pass.kind == PassKind::Dispatch ? 1U : 0U);
  return {std::min(groups, kGroupsInRow), low_half(divide_up<u64>(groups, kGroupsInRow)), 1};
}

u64 Sizes::of_rings(const Draw& draw) const {
  constexpr u64 kUsualTessellated = 32;
  constexpr u64 kCheapBytes = 16U << 20;
  if (!has_rings) return 0;
  const u64 primitives = primitives_in(assembly, draw);
  const u64 strips = restarts ? align_up<u64>(u64{draw.count} + kSpareStrips, 2) * kStripBytes : 0;
  const u64 first_block = kHeaderBytes + strips;
  if (patches_in_group == 0) return first_block + records.of(primitives) * record_bytes;
  const u64 blocks = divide_up<u64>(primitives, patches_in_group);
  const auto bytes_for = [&](u64 each) {
    return records.of(std::min(primitives * each + blocks * padding, kMostPrimitives)) *
           record_bytes;
  };
  const u64 usual = std::max(bytes_for(kUsualTessellated), kCheapBytes);
  return first_block + blocks * block_bytes + std::min(bytes_for(most_tessellated), usual);
}

}  // namespace relane::routes
