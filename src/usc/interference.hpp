#pragma once

#include "usc/code.hpp"

namespace relane::usc {

/// For each virtual register, those that it may not share a temporary with.
using Interference = std::vector<std::vector<u32>>;

/// Follows one lane's paths, since a lane that skips a group keeps its registers. Gives nothing if
/// more than `limit` are ever live at once.
std::optional<Interference> find_interference(const Code& code, u32 limit);

}  // namespace relane::usc
