#pragma once

#include "ir/function.hpp"
#include "relane/usc.hpp"

namespace relane::usc {

/// From per-lane IR whose memory accesses are legal for `WordMemory`, to bytes. Each buffer's
/// placement has the IR's name for it: its ir::Space as `set`, and its slot as `binding`.
Result<Program> generate(const ir::Function& function, u32 push_constant_bytes,
                         const Options& options);

/// Spells out, in simpler IR, the operations that no group does.
ir::Function expand_operations(const ir::Function& function);

}  // namespace relane::usc
