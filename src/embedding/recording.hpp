#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::embedding {

/// A copy of one range of guest memory.
struct Excerpt {
  u64 address = 0;
  std::vector<std::byte> bytes;

  u64 end() const { return address + bytes.size(); }
};

/// Passes reads on, and keeps a copy of those that succeed. Not for use by several threads.
class RecordingMemory final : public GuestMemory {
 public:
  /// Without `memory`, nothing is mapped.
  explicit RecordingMemory(const GuestMemory* memory) : memory_(memory) {}

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override;

  /// What was read, in ascending order, with neighbours joined. Nothing if a copy failed for lack
  /// of host memory.
  std::optional<std::vector<Excerpt>> finish();

 private:
  const GuestMemory* memory_;
  mutable std::vector<Excerpt> reads_;
  mutable bool complete_ = true;
};

/// Answers reads from a recording.
class ReplayedMemory final : public GuestMemory {
 public:
  explicit ReplayedMemory(std::span<const Excerpt> excerpts) : excerpts_(excerpts) {}

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override;

 private:
  std::span<const Excerpt> excerpts_;
};

}  // namespace relane::embedding
