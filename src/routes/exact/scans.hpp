// The generated passes that number primitives. Each is one workgroup, which turns counts into
// starts, and writes the total and the commands of the passes that depend on it.
#pragma once

#include <span>

#include "routes/exact/sources.hpp"

namespace relane::routes {

struct Command {
  /// In the rings.
  u32 offset = 0;
  PassKind kind = PassKind::Dispatch;
  Scale scale;
};

/// Finds the indices that restart strips.
ir::Function scan_strips(const RingLayout& layout, std::span<const Command> commands);
/// It also stops the total where the records would overflow, and reports that.
ir::Function scan_tessellation(const RingLayout& layout, std::span<const Command> commands);
ir::Function scan_stream(const RingLayout& layout, const Source& inputs, u32 stream,
                         std::span<const Command> commands);

}  // namespace relane::routes
