// The guest's indirect draw puts its first vertex and start instance in user SGPRs, and adds
// neither to an id. The host's adds both to the ids, and shows them to its vertex shader alone.
#pragma once

#include "routes/plan.hpp"

namespace relane::routes {

/// Makes the plan's shaders fit for the host's indirect draw, or else leaves them and says false.
bool take_arguments_from_host(Plan& plan, FeatureSet features);

}  // namespace relane::routes
