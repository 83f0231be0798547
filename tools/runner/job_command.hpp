// The keys that say how much a job dispatches or draws.
#pragma once

#include <span>

#include "runner/draw_job.hpp"

namespace relane::runner {

/// Reads "groups", "threads" or "indirect", and settles the shader's launch.
void read_dispatch_size(const JsonValue& root, GuestShader& shader, Job& job);

/// Reads the counts or "indirect", and the indices. The shaders' launch is not yet settled.
void read_draw_size(const JsonValue& root, std::span<GuestShader> shaders, DrawJob& draw, Job& job);

/// Rejects `address` unless the job has `size` bytes there.
void require_mapped(const JsonValue& address, u64 size, const Job& job);

}  // namespace relane::runner
