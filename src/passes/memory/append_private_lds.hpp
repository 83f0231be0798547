// Puts an invocation's copy of LDS after the guest's own scratch memory. That has to wait until V#s
// are known, since any of them may turn out to address scratch.
//
// Requires: a specialised function.
// Guarantees: no access has kPrivateLdsMark, and none of the guest's scratch accesses reaches the
// copy.
//
//     Load scratch [x] (marked)      becomes      Load scratch [x + the guest's bytes]
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function append_private_lds(const ir::Function& function);

}  // namespace relane::passes
