#include "embedding/recording.hpp"

#include <algorithm>
#include <new>

#include "support/bytes.hpp"

namespace relane::embedding {
namespace {

/// Adds `bytes` to the last excerpt, if they start within it or at its end.
bool join_to_last(std::vector<Excerpt>& excerpts, u64 address, Bytes bytes) {
  if (excerpts.empty()) return false;
  Excerpt& last = excerpts.back();
  if (address < last.address || address > last.end()) return false;
  const Bytes beyond = bytes.subspan(std::min<u64>(last.end() - address, bytes.size()));
  last.bytes.insert(last.bytes.end(), beyond.begin(), beyond.end());
  return true;
}

}  // namespace

ReadStatus RecordingMemory::read(u64 address, std::span<std::byte> out) const noexcept {
  if (memory_ == nullptr || address + out.size() < address) return ReadStatus::Unmapped;
  const ReadStatus status = memory_->read(address, out);
  if (status != ReadStatus::Ok || out.empty()) return status;
  try {
    // Called code comes a dword at a time, and an excerpt for each would dwarf it.
    if (!join_to_last(reads_, address, out)) reads_.push_back({address, {out.begin(), out.end()}});
  } catch (const std::bad_alloc&) {
    complete_ = false;
  }
  return status;
}

std::optional<std::vector<Excerpt>> RecordingMemory::finish() {
  if (!complete_) return std::nullopt;
  std::sort(reads_.begin(), reads_.end(),
            [](const Excerpt& a, const Excerpt& b) { return a.address < b.address; });
  std::vector<Excerpt> joined;
  for (Excerpt& read : reads_) {
    if (!join_to_last(joined, read.address, read.bytes)) joined.push_back(std::move(read));
  }
  reads_.clear();
  return joined;
}

ReadStatus ReplayedMemory::read(u64 address, std::span<std::byte> out) const noexcept {
  for (const Excerpt& excerpt : excerpts_) {
    if (!holds(excerpt.bytes, address - excerpt.address, out.size())) continue;
    std::copy_n(excerpt.bytes.data() + (address - excerpt.address), out.size(), out.begin());
    return ReadStatus::Ok;
  }
  return ReadStatus::Unmapped;
}

}  // namespace relane::embedding
