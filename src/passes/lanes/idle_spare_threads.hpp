// The host runs every workgroup at its full size. This keeps what the guest does not launch of a
// partly filled one from doing anything: each such lane or, in the wave form, each such wave.
//
// Guarantees: they have no effect, make no load that a launched thread does not, and end. They
// still reach each barrier. `Launched` holds only below the count, in a wave that has a thread.
#pragma once

#include <functional>

#include "ir/builder.hpp"

namespace relane::passes {

/// `count_threads` makes the number that the workgroup has.
ir::Function idle_spare_threads(const ir::Function& function,
                                const std::function<ir::Value(ir::Builder&)>& count_threads);

}  // namespace relane::passes
