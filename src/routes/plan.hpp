// How a program's parts become the host's shaders and passes.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "lift/lift.hpp"
#include "relane/program.hpp"
#include "routes/pixel_feed.hpp"
#include "routes/sizes.hpp"

namespace relane::routes {

/// One piece of guest code.
struct Part {
  const Shader* shader = nullptr;
  u32 index = 0;
  isa::Launch launch;
};

/// The parts before the rasteriser. One that is merged is also the one before it.
struct Parts {
  /// The first of them.
  const Part* vertex = nullptr;
  const Part* hull = nullptr;
  const Part* domain = nullptr;
  const Part* geometry = nullptr;
  /// The one that exports vertices.
  const Part* last = nullptr;
  /// For LS, HS and an on-chip domain shader.
  u32 hull_lds_bytes = 0;
  /// Null if the pixel shader reads the parameters as they are exported.
  const PixelFeed* feed = nullptr;

  /// The feed, if it is the route that has to pass it.
  const PixelFeed* primitive_feed() const {
    return feed != nullptr && feed->needs_primitive() ? feed : nullptr;
  }
  isa::PrimitiveShape rasterised_shape() const {
    return state().geometry.shapes[state().streams.rasterised];
  }

  /// How many threads a hull workgroup has for each patch.
  u32 threads_for_patch() const {
    const isa::TessellationState& patch = *state().tessellation;
    return vertex == hull ? std::max(patch.input_points, patch.output_points) : patch.output_points;
  }
  /// The hardware may launch fewer than the register allows. A wave's worth wait for no other.
  u32 patches_in_block() const {
    return std::min(state().tessellation->patches_in_group,
                    hull->launch.wave_size / threads_for_patch());
  }

  /// All parts agree on it.
  const isa::GraphicsLaunch& state() const { return vertex->launch.graphics; }
  /// What ES runs.
  const Part& before_geometry() const { return domain != nullptr ? *domain : *vertex; }
  bool has_classic_geometry() const { return geometry != nullptr && geometry != last; }
};

/// What becomes one module.
struct HostShader {
  ir::Function function;
  u32 part = 0;
  /// As in lift::Lifted. A generated shader has no code.
  u32 code_begin = 0;
  u32 code_end = 0;
  std::vector<lift::CalledCode> called;
  /// What ruled out the lane form.
  std::optional<Error> dependence;
};

struct Plan {
  Route route = Route::Fast;
  std::optional<Error> cause;
  /// Why the pixel shader has no feed, though it needs one.
  std::optional<Error> feed_refusal;
  std::vector<HostShader> shaders;
  std::vector<Pass> passes;
  Sizes sizes;

  /// The shaders added since the last pass are this one's.
  void end_pass(Pass pass, Scale scale = {}) {
    pass.first_shader =
        passes.empty() ? 0 : passes.back().first_shader + passes.back().shader_count;
    pass.shader_count = static_cast<u32>(shaders.size()) - pass.first_shader;
    passes.push_back(pass);
    sizes.passes.push_back(scale);
  }
};

/// What a route does between lifting and the per-lane proof.
struct Preparation {
  /// Rewrites the wave's function.
  std::function<ir::Function(const ir::Function&)> rewrite;
  /// The route keeps the accesses to LDS in lock-step by itself.
  bool orders_lds = false;
};

/// The lifter and the passes that follow it.
class FrontEnd {
 public:
  virtual ~FrontEnd() = default;
  /// `launch` is the part's, with its workgroup and LDS filled in.
  virtual Result<HostShader> lift(const Part& part, const isa::Launch& launch,
                                  const lift::Placement& placement,
                                  const Preparation& preparation) = 0;
  /// Gives a wave of one lane the lane form, if it lacks it.
  virtual void make_one_lane(ir::Function& function) = 0;
};

/// Takes the fast route if analysis shows it to be right and the host has its stages, and else the
/// exact one. The last pass is still without its pixel shader.
Result<Plan> plan_route(const Parts& parts, FeatureSet features, FrontEnd& front);

}  // namespace relane::routes
