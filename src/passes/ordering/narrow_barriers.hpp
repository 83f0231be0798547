// Ordering buffers and images makes a barrier several times dearer on some hosts. This marks a
// barrier as ordering LDS alone if no write to them can come before it, and no read of what the
// shader writes. Requires a specialised function.
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

void narrow_barriers(ir::Function& function, bool buffers_alias);

}  // namespace relane::passes
