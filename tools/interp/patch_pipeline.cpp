#include "interp/patch_pipeline.hpp"

#include "interp/tessellator.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

/// One that the hull shader did not store is zero.
std::vector<float> factors_of(const isa::TessellationState& state, const Rings& rings, u32 patch) {
  std::vector<float> factors(state.factors());
  rings.factors.cover(sizeof(float) * (state.first_factor_dword + patch * state.factors()),
                      std::as_writable_bytes(std::span(factors)));
  return factors;
}

/// `vertex` has all that the patch's points share, and the first one's identity.
Result<void> add_primitives(const TessellatedPatch& patch, u32 corners, const VertexThread& vertex,
                            GeometryPipeline& next) {
  InputPrimitive primitive{vertex.primitive_id, corners};
  for (size_t first = 0; first < patch.corners.size(); first += corners) {
    for (u32 corner = 0; corner < corners; ++corner) {
      const u32 point = patch.corners[first + corner];
      VertexThread& thread = primitive.vertices[corner];
      thread = vertex;
      thread.identity += point;
      thread.coordinate = patch.points[point];
    }
    if (auto added = next.add(primitive); !added) return added;
  }
  return {};
}

}  // namespace

Result<void> draw_patches(const PatchStages& stages, std::vector<VertexThread> control_points,
                          u32 first_id, Rings& rings, GeometryPipeline& next) {
  const isa::TessellationState& state = *stages.hs->launch().graphics.tessellation;
  const auto patches = static_cast<u32>(control_points.size()) / state.input_points;
  Batch batch{.vertices = std::move(control_points)};
  for (u32 thread = 0; thread < patches * state.output_points; ++thread) {
    batch.primitives.push_back(
        {first_id + thread / state.output_points, thread % state.output_points});
  }
  rings.factors = {};
  for (VertexStage* stage : {stages.ls, stages.hs}) {
    if (stage == nullptr) continue;
    if (const auto shaded = stage->shade(batch); !shaded) return pass_on(shaded);
  }

  u32 points = 0;
  for (u32 patch = 0; patch < patches; ++patch) {
    const TessellatedPatch cut = tessellate(state, factors_of(state, rings, patch));
    const VertexThread vertex{
        .identity = points, .primitive_id = first_id + patch, .patch_in_group = patch};
    if (auto added = add_primitives(cut, isa::corners_of(state.shape()), vertex, next); !added)
      return added;
    points += static_cast<u32>(cut.points.size());
  }
  return next.flush();
}

}  // namespace relane::interp
