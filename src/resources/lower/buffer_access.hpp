#pragma once

#include "ir/builder.hpp"
#include "resources/lower/buffer_addressing.hpp"

namespace relane::resources {

struct BufferContext {
  Arch arch = Arch::Gfx700;
  bool aliased = false;
  bool uniform_buffers = false;
  /// The caller was told the descriptor's range, and must learn of a write past it.
  bool reports_stray_writes = false;
};

/// Turns an access through a V# into plain ones. Without `bound`, the shader decodes the descriptor
/// itself and goes through a pointer.
ir::Value lower_buffer_access(ir::Builder& b, const ir::Inst& inst, const BoundBuffer* bound,
                              BufferContext context);

}  // namespace relane::resources
