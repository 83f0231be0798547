// Gives each invocation its own copy of the LDS of a pixel or vertex wave, since a host has shared
// memory only for workgroups.
//
// Requires: the wave form, of a launch for which has_lds_to_itself() holds.
// Guarantees: each access to LDS is one to scratch memory, with kPrivateLdsMark, that stays within
// `Header::private_lds_bytes`. Where lanes are shown to keep apart, a copy holds only its own
// lane's bytes. Otherwise it holds all that the accesses reach, and takes every lane's writes in
// turn.
//
//     Store shared [4 * LaneId + 256]      becomes      Store scratch [4]
#pragma once

#include "ir/function.hpp"
#include "isa/launch/launch.hpp"

namespace relane::passes {

bool has_lds_to_itself(const isa::Launch& launch);
bool uses_lds(const ir::Function& function);

/// Fails where nothing says how much LDS there is.
Result<ir::Function> privatise_lds(const ir::Function& wave, const isa::Launch& launch);

}  // namespace relane::passes
