// Works out a job's targets from a draw's registers.
#pragma once

#include <string_view>

#include "embedding/recording.hpp"
#include "relane/capture.hpp"

namespace relane::embedding {

struct CapturedTarget {
  /// The job's name for it.
  std::string_view format;
  u64 address = 0;
  u64 size = 0;
  /// Empty unless the caller supplied them.
  std::vector<std::byte> texels;
};

struct CapturedTargets {
  std::array<u32, 3> size{};
  u32 samples = 1;
  std::vector<CapturedTarget> colours;
  std::optional<CapturedTarget> depth;
  /// DB_DEPTH_CONTROL.ZFUNC
  u32 depth_compare = 0;
};

/// The targets go where none of `memory` is, which must be in order.
Result<CapturedTargets> capture_targets(std::span<const Shader> parts, const Draw& command,
                                        std::span<const Excerpt> memory,
                                        const CaptureOptions& options);

}  // namespace relane::embedding
