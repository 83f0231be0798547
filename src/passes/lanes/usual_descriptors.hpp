// What an access reads depends on its descriptor, which is not known until the draw. A V# may add
// each lane's number to the address, and on gfx7 the T# says how many VGPRs the address has. The
// proof has to allow for both, though compilers count on neither.
#pragma once

#include <optional>

#include "ir/function.hpp"

namespace relane::passes {

/// The function as it would be if no V# added the lane's number, and images had two dimensions.
/// It is fit only for the proof, and values keep their ids. None if the proof would gain nothing.
std::optional<ir::Function> with_usual_descriptors(const ir::Function& wave);

}  // namespace relane::passes
