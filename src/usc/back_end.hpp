#pragma once

#include <vector>

#include "ir/access.hpp"
#include "ir/function.hpp"
#include "relane/usc.hpp"

namespace relane::usc {

/// A buffer, as the IR names it.
struct BufferName {
  ir::Space space;
  u32 buffer;

  bool operator==(const BufferName&) const = default;
};

struct Generated {
  Program program;
  /// In the order of their placements, each of which has its index here as `binding`.
  std::vector<BufferName> buffers;
};

/// From per-lane IR that has been through `lower_for_usc`, to bytes.
Result<Generated> generate(const ir::Function& function, u32 push_constant_bytes,
                           const Options& options);

}  // namespace relane::usc
