#include "passes/memory/vulkan_memory.hpp"

namespace relane::passes {

AccessShape VulkanMemory::first_access(const AccessRequest& request) const {
  switch (request.space) {
    case ir::Space::Storage:
    case ir::Space::Global:
    case ir::Space::Constant: return buffer_access(request);
    case ir::Space::Uniform:
      if (request.bytes >= 16 && request.alignment.divisor() >= 16) return {4, 4, 16};
      return {};
    default: return {};
  }
}

AccessShape VulkanMemory::buffer_access(const AccessRequest& request) const {
  const u32 divisor = request.alignment.divisor();
  if (request.bytes >= 4 && divisor >= 4) {
    // A buffer is an array of vectors, and no access may straddle two pages.
    if (ir::has_pointers(request.space) && !paged_) return {4, std::min(request.bytes / 4, 4U), 4};
    const u32 bytes = std::min({std::bit_floor(request.bytes), divisor, 16U});
    return {4, bytes / 4, bytes};
  }
  // Two dwords and a shift beat four bytes.
  if (!request.store && request.bytes > 2) return {};
  // Without Int64 a pointer is made by a bit cast, which may not give one to a narrow type.
  if (ir::has_pointers(request.space) && !features_.has(Feature::Int64)) return {};
  if (request.bytes >= 2 && divisor >= 2 && features_.has(Feature::Storage16)) return {2, 1, 2};
  if (features_.has(Feature::Storage8)) return {1, 1, 1};
  return {};
}

}  // namespace relane::passes
