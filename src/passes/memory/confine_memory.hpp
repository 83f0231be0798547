// Keeps every access inside memory that the host has.
//
// Requires: legal accesses, and a valid page table shape if the layout has a page table.
// Guarantees: an access past the end of LDS, GDS, scratch or a storage buffer, or to an unmapped
// page, never reaches the host, unless the host checks it itself; the last records a fault.
// Pointers are device addresses. LDS that the host cannot hold is in a buffer.
//
//     Store true [x]      becomes, with 16 bytes of scratch,      Store (x < 16) [x]
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"
#include "relane/resources.hpp"

namespace relane::passes {

ir::Function confine_memory(ir::Function function, const Host& host, const Layout& layout);

}  // namespace relane::passes
