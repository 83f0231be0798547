// Keeps a control shader's accesses to LDS in the order that the guest's lock-step gives them.
#pragma once

#include <set>

#include "relane/error.hpp"
#include "routes/lane_addresses.hpp"

namespace relane::routes {

/// The instructions, outside all regions, before which a barrier must stand, so that one lies
/// between any two accesses by which threads pass data. It fails if two such share a region.
Result<std::set<u32>> find_needed_barriers(const ChannelAddresses& hull);

}  // namespace relane::routes
