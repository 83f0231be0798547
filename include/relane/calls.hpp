#pragma once

#include "relane/export.h"
#include "relane/relane.hpp"

namespace relane {

/// Code that a shader calls through user data, such as a fetch shader, is part of its analysis, and
/// may differ from one draw to the next. This says whether a draw calls what was analysed; if not,
/// it needs an analysis of its own. A hash of that code is in the draw's key too, and `emit`
/// refuses a key made from other code. Like `resolve`, it neither allocates nor locks.
RELANE_API bool calls_same_code(const Analysis& analysis, const Draw& draw,
                                const GuestMemory& memory) noexcept;

}  // namespace relane
