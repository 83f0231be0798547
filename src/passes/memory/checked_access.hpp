#pragma once

#include "ir/memory.hpp"

namespace relane::passes {

/// Makes `access` as if it were to a memory of `size` bytes, at `guest_address`: a component that
/// does not fit there is not stored, and loads as zero.
ir::Value make_checked(ir::Builder& b, const ir::Inst& access, ir::Value guest_address, u32 size);

}  // namespace relane::passes
