// Turns the exports pos0 to pos3 into the outputs with which a host clips, culls and places a
// vertex as the guest's registers ask.
#pragma once

#include "lift/context.hpp"

namespace relane::lift {

/// None where a channel is off.
using Channels = std::array<ir::Value, 4>;

/// The channels have passed isa::check_position_export.
void export_position(Context& context, isa::PositionExport what, const Channels& channels);

}  // namespace relane::lift
