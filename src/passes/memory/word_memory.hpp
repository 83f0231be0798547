#pragma once

#include <algorithm>
#include <bit>

#include "passes/memory/legalise_memory.hpp"

namespace relane::passes {

/// For a target that moves bursts of whole words, as PowerVR does.
class WordMemory final : public MemoryTarget {
 public:
  /// A bounds check is exact only for a burst that its own size aligns.
  WordMemory(u32 longest_burst, bool checked) : longest_burst_(longest_burst), checked_(checked) {}

  AccessShape first_access(const AccessRequest& request) const override {
    const u32 divisor = request.alignment.divisor();
    if (request.bytes < 4 || divisor < 4) return {};
    // The spaces of a fixed size are checked a component at a time.
    if (checked_ && request.space >= ir::Space::Shared) return {};
    if (!checked_ || request.space != ir::Space::Storage) {
      return {4, std::min(request.bytes / 4, longest_burst_), 4};
    }
    const u32 bytes =
        std::min({std::bit_floor(request.bytes), divisor, 16U, 4 * std::bit_floor(longest_burst_)});
    return {4, bytes / 4, bytes};
  }

 private:
  u32 longest_burst_;
  bool checked_;
};

}  // namespace relane::passes
