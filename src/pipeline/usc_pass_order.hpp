// Which passes run, in which order, for the PowerVR back end.
#pragma once

#include "pipeline/pass_order.hpp"

namespace relane {

Result<ir::Function> lower_for_usc(const Analysis::Contents& shader, const VariantKey& key,
                                   Approximations& approximations, const PassLog& log);
/// For a function that was read from SPIR-V.
ir::Function lower_for_usc(ir::Function function, bool robust_buffers, const PassLog& log);

}  // namespace relane
