// Which passes run, in which order, for Vulkan. Only usc_pass_order.cpp calls any besides.
#pragma once

#include <optional>

#include "isa/launch/launch.hpp"
#include "lift/lift.hpp"
#include "passes/floats/soften_floats.hpp"
#include "pipeline/analysis.hpp"
#include "pipeline/pass_log.hpp"
#include "routes/plan.hpp"
#include "support/approximations.hpp"

namespace relane {

struct LiftedShader {
  /// Its function has the lane form if that is exact, and the wave form if not or if the
  /// descriptors will decide.
  lift::Lifted lifted;
  /// What ruled out the lane form.
  std::optional<Error> dependence;
};

/// Once for a shader: from guest code to a function that is the same for every host and draw.
Result<LiftedShader> lift_shader(const Shader& shader, const isa::Launch& launch,
                                 const AnalyseOptions& options, lift::LiftOptions how,
                                 const routes::Preparation& preparation);
/// For a specialised function. If its analysis found no dependence it is left in the lane form,
/// unless the draw's descriptors bring one after all, which is then returned.
std::optional<Error> settle_lanes(const Analysis::Contents& shader, ir::Function& function,
                                  const PassLog& log);
/// For a wave of one lane that a route is to put code around. It leaves the lane form.
void lower_lone_lane(ir::Function& function, const PassLog& log);

/// Once for a key: from that to a function for the SPIR-V emitter. Fills in what `module` says of
/// images, subgroups and features.
Result<ir::Function> lower_for_vulkan(const Analysis::Contents& shader, const VariantKey& key,
                                      const EmitOptions& options, u32 most_repeated,
                                      Approximations& approximations, Module& module);

/// Replaces the arithmetic that a host lacks, or is not bound to get right. Each step leaves only
/// what later ones deal with, and on a desktop GPU most have no work.
void lower_arithmetic(ir::Function& function, const Host& host, passes::Softened softened,
                      const Approximations& approximations, const PassLog& log);

}  // namespace relane
