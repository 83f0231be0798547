// Ordering buffers and images makes a barrier several times dearer on some hosts. This marks each
// barrier that no write to them can come before as ordering LDS alone.
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

void narrow_barriers(ir::Function& function);

}  // namespace relane::passes
