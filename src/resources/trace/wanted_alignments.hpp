#pragma once

#include <vector>

#include "resources/recipe.hpp"

namespace relane::resources {

/// The known values whose low bits decide how wide an access can be, in order, without their temps.
std::vector<AlignmentUse> find_wanted_alignments(const ir::Function& function,
                                                 const ir::Liveness& live,
                                                 const ir::ValueMap<u8>& known);

}  // namespace relane::resources
