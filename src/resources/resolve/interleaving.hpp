#pragma once

#include <span>

#include "resources/resolve/buffer_binding.hpp"

namespace relane::resources {

/// Whether two V#s could be attributes of one array of vertices.
inline bool may_interleave(const BufferUse& use) {
  return use.indexed && !use.scalar && !use.written && !use.coherent;
}

/// Gives buffers whose records interleave the binding of the first of them, and says whether there
/// were any. `candidates` are those that `may_interleave`, in order.
bool share_bindings(std::span<const u16> candidates, std::span<BufferRange> ranges,
                    std::span<u32> constants, std::span<u32> key, u32 max_bytes);

}  // namespace relane::resources
