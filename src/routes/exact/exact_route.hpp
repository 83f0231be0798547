// The route for all code and all hosts: a pass for each of the guest's stages, with the rings in a
// buffer, and then one draw.
#pragma once

#include "routes/halves.hpp"

namespace relane::routes {

/// Adds the passes to `plan`. `last` is the stage that exports vertices, if it can run for one
/// vertex.
Result<void> plan_exact_route(const Parts& parts, FeatureSet features, Halves& halves,
                              std::optional<HostShader> last, Plan& plan);

/// Only those that write a plain vertex shader's stream.
Result<void> plan_stream_output(const Parts& parts, Halves& halves, Plan& plan);

}  // namespace relane::routes
