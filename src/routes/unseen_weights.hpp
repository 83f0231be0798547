// Removes the launch's weights from the lanes in which nothing can see them.
//
// A VGPR that is written under EXEC keeps its weight in the other lanes, and a derivative reads all
// lanes. Where those others are whole quads that are off, the weight would only cost a feature.
//
//     m = QuadAny live; x = Select m u weight; Sample m x      becomes      Sample m u
#pragma once

#include "ir/function.hpp"

namespace relane::routes {

/// For a pixel shader in the wave or the lane form.
void drop_unseen_weights(ir::Function& pixel);

}  // namespace relane::routes
