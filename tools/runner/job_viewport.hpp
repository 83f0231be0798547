#pragma once

#include "runner/draw_job.hpp"

namespace relane::runner {

/// Takes the first viewport from the registers, if they give one that Vulkan can have.
void take_guest_viewport(const Shader& last_vertex_stage, DrawJob& draw);

/// Where nothing is clipped, a module applies the guest's viewport itself. This gives the stage
/// that exports vertices those of the viewport's registers that it lacks, from the job's own keys.
/// Elsewhere it refuses a register that contradicts them.
void settle_viewport(container::StoredShader& last_vertex_stage, DrawJob& draw);

}  // namespace relane::runner
