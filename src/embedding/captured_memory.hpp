// Finds and copies the guest memory that a replay needs.
#pragma once

#include "embedding/recording.hpp"
#include "relane/capture.hpp"

namespace relane::embedding {

struct CapturedMemory {
  /// In order, without overlaps, and without the parts' own code.
  std::vector<Excerpt> excerpts;
  /// The first address that was left out because the GPU owns it.
  std::optional<u64> gpu_owned;
};

/// There is a Draw for each part.
Result<CapturedMemory> capture_memory(std::span<const Shader> parts, std::span<const Draw> draws,
                                      const GuestMemory& memory, const CaptureOptions& options);

}  // namespace relane::embedding
