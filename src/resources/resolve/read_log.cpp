#include "resources/resolve/read_log.hpp"

#include <algorithm>
#include <cstring>

namespace relane::resources {
namespace {

u64 end_of(BufferRange range) { return range.address + range.size; }

u64 distance(BufferRange one, BufferRange other) {
  const u64 start = std::max(one.address, other.address);
  return start - std::min({start, end_of(one), end_of(other)});
}

}  // namespace

void RangeCover::add(BufferRange range, u64 gap) {
  const std::span known = std::span(ranges_).first(count_);
  const auto nearest =
      std::ranges::min_element(known, {}, [&](BufferRange each) { return distance(each, range); });
  if (nearest == known.end() || (distance(*nearest, range) > gap && count_ < kMostRanges)) {
    ranges_[count_++] = range;
    return;
  }
  const u64 start = std::min(nearest->address, range.address);
  *nearest = {start, std::max(end_of(*nearest), end_of(range)) - start};
}

ReadLog::ReadLog(size_t entries) {
  constexpr size_t kBytesOfAnEntry = 64;
  constexpr size_t kMostCopiedBytes = 1 << 22;
  copy_.reserve(std::min(entries * kBytesOfAnEntry, kMostCopiedBytes));
  missing_texels_.reserve(entries);
}

void ReadLog::clear() {
  sealed_with_ = nullptr;
  reads_.clear();
  copy_.clear();
  missing_texels_.clear();
}

void ReadLog::note_read(BufferRange range) {
  // A table's entries often hold more than the descriptor.
  constexpr u64 kWidestEntry = 256;
  reads_.add(range, kWidestEntry);
}

void ReadLog::note_missing_texels(u64 address) { missing_texels_.push_back(address); }

void ReadLog::seal(const GuestMemory& memory) {
  const std::span ranges = reads_.ranges();
  for (size_t i = 0; i < ranges.size(); ++i) {
    versions_[i] = memory.version(ranges[i].address, ranges[i].size);
    if (versions_[i] != 0) continue;
    const size_t start = copy_.size();
    if (ranges[i].size > copy_.capacity() - start) return;
    copy_.resize(start + ranges[i].size);
    if (memory.read(ranges[i].address, std::span(copy_).subspan(start)) != ReadStatus::Ok) return;
  }
  sealed_with_ = &memory;
}

bool ReadLog::matches(const GuestMemory& memory) const {
  const auto is_missing = [&](u64 address) {
    std::array<std::byte, 4> texel{};
    return memory.read(address, texel) == ReadStatus::Unmapped;
  };
  if (sealed_with_ == nullptr) return false;
  const std::span ranges = reads_.ranges();
  std::span<const std::byte> copy = copy_;
  for (size_t i = 0; i < ranges.size(); ++i) {
    const auto [address, size] = ranges[i];
    if (versions_[i] != 0) {
      if (&memory != sealed_with_ || memory.version(address, size) != versions_[i]) return false;
    } else {
      if (!holds_bytes(memory, address, copy.first(size))) return false;
      copy = copy.subspan(size);
    }
  }
  return std::ranges::all_of(missing_texels_, is_missing);
}

bool holds_bytes(const GuestMemory& memory, u64 address, std::span<const std::byte> bytes) {
  std::array<std::byte, 4096> chunk;  // NOLINT(*-member-init): `read` fills it.
  for (size_t at = 0; at < bytes.size(); at += chunk.size()) {
    const size_t size = std::min(chunk.size(), bytes.size() - at);
    if (memory.read(address + at, std::span(chunk).first(size)) != ReadStatus::Ok ||
        std::memcmp(chunk.data(), &bytes[at], size) != 0) {
      return false;
    }
  }
  return true;
}

}  // namespace relane::resources
