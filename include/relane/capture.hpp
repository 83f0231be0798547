#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>

#include "relane/export.h"
#include "relane/relane.hpp"

namespace relane {

struct CaptureOptions {
  std::array<std::uint32_t, 3> groups{1, 1, 1};
  /// What the shader reaches through pointers or images, whose extent only the caller knows.
  std::span<const BufferRange> more_ranges;
};

/// Writes `folder`/job.json and its files, for a bug report: the shader, its state, the memory that
/// `analyse` and `resolve` read, and the draw's buffers. It works on a shader that relane refuses.
RELANE_API Result<void> capture(const std::filesystem::path& folder, const Shader& shader,
                                const Draw& draw, const GuestMemory& memory,
                                const CaptureOptions& options = {});

}  // namespace relane
