// The stages that turn patches into primitives: LS, HS and the tessellator.
#pragma once

#include "interp/geometry_pipeline.hpp"

namespace relane::interp {

struct PatchStages {
  /// None where it is merged into `hs`.
  VertexStage* ls = nullptr;
  VertexStage* hs = nullptr;
};

/// Draws the patches of one workgroup, whose control points are given in turn. The domain shader
/// is done with them on return.
Result<void> draw_patches(const PatchStages& stages, std::vector<VertexThread> control_points,
                          u32 first_id, Rings& rings, GeometryPipeline& next);

}  // namespace relane::interp
