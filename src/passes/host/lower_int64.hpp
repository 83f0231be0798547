// Splits integer operations on B64 into operations on its halves, for a host without Int64.
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function lower_int64(const ir::Function& function);

}  // namespace relane::passes
