#pragma once

#include <algorithm>
#include <bit>

#include "passes/memory/legalise_memory.hpp"
#include "usc/isa.hpp"

namespace relane::usc {

/// The USC moves bursts of whole words.
class WordMemory final : public passes::MemoryTarget {
 public:
  /// A bounds check is exact only for a burst that its own size aligns.
  explicit WordMemory(bool checked) : checked_(checked) {}

  passes::AccessShape first_access(const passes::AccessRequest& request) const override {
    const u32 divisor = request.alignment.divisor();
    if (request.bytes < 4 || divisor < 4) return {};
    if (!checked_ || request.space != ir::Space::Storage) {
      return {4, std::min(request.bytes / 4, kMaxBurst), 4};
    }
    const u32 bytes = std::min({std::bit_floor(request.bytes), divisor, 16U});
    return {4, bytes / 4, bytes};
  }

 private:
  bool checked_;
};

}  // namespace relane::usc
