#pragma once

#include "ir/access.hpp"
#include "ir/builder.hpp"
#include "resources/key.hpp"

namespace relane::resources {

/// A buffer that `resolve` found.
struct BoundBuffer {
  u16 slot = 0;
  BufferKey key;
  /// Present only where the key calls for them.
  ir::Value limit;
  ir::Value base_offset;
};

struct BufferContext {
  bool gfx10 = false;
  bool aliased = false;
  bool uniform_buffers = false;
};

/// Turns an access through a V# into plain ones. Without `bound`, the shader decodes the descriptor
/// itself and goes through a pointer.
ir::Value lower_buffer_access(ir::Builder& b, const ir::Inst& inst, const BoundBuffer* bound,
                              BufferContext context);

}  // namespace relane::resources
