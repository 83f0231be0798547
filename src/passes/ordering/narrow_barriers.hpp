// Marks barriers as ordering LDS alone, which is several times cheaper on some hosts than ordering
// buffers and images too. It works in place.
//
// Requires: a specialised function.
// Guarantees: a barrier is marked only if no access to other memory that the shader writes can come
// before it.
//
//     Load input; Barrier; Store output      becomes      Load; Barrier shared-only; Store
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

void narrow_barriers(ir::Function& function, bool buffers_alias);

}  // namespace relane::passes
