#pragma once

#include <array>
#include <filesystem>
#include <span>

#include "embedding/captured_targets.hpp"
#include "embedding/recording.hpp"
#include "relane/error.hpp"
#include "relane/resources.hpp"

namespace relane::embedding {

/// Writes a job of one shader: a file for the code and for each range of memory, then job.json.
Result<void> write_job(const std::filesystem::path& folder, const Shader& shader, const Draw& draw,
                       const std::array<u32, 3>& groups, std::span<const Excerpt> memory);

/// Likewise for a whole draw.
Result<void> write_draw_job(const std::filesystem::path& folder, std::span<const Shader> parts,
                            std::span<const Draw> draws, const CapturedTargets& targets,
                            std::span<const Excerpt> memory);

}  // namespace relane::embedding
