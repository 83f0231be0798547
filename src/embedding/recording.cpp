#include "embedding/recording.hpp"

#include <algorithm>
#include <new>

#include "support/bytes.hpp"

namespace relane::embedding {

ReadStatus RecordingMemory::read(u64 address, std::span<std::byte> out) const noexcept {
  if (memory_ == nullptr || address + out.size() < address) return ReadStatus::Unmapped;
  const ReadStatus status = memory_->read(address, out);
  if (status != ReadStatus::Ok || out.empty()) return status;
  try {
    reads_.push_back({address, {out.begin(), out.end()}});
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
    if (joined.empty() || read.address > joined.back().end()) {
      joined.push_back(std::move(read));
    } else if (Excerpt& last = joined.back(); read.end() > last.end()) {
      const Bytes beyond = Bytes(read.bytes).last(read.end() - last.end());
      last.bytes.insert(last.bytes.end(), beyond.begin(), beyond.end());
    }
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
