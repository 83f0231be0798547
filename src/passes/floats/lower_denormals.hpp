// Meets by hand each request to keep or flush denormals that relax_denormals left.
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"
#include "support/approximations.hpp"

namespace relane::passes {

ir::Function lower_denormals(const ir::Function& function, const Host& host,
                             const Approximations& approximations);

}  // namespace relane::passes
