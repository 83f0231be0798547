#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "relane/error.hpp"
#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::interp {

/// Guest memory: disjoint ranges of bytes in a 48-bit address space. Address bits 48 to 63 are
/// ignored everywhere, as the hardware ignores them. A copy is a snapshot.
class AddressSpace final : public GuestMemory {
 public:
  static constexpr u64 kAddressMask = (u64{1} << 48) - 1;

  struct Range {
    u64 address = 0;
    std::vector<std::byte> bytes;

    u64 end() const { return address + bytes.size(); }
  };

  /// Fails if the range is empty, overlaps another or runs past the end of the address space.
  Result<void> map(u64 address, std::vector<std::byte> bytes);

  u64 mapped_bytes() const { return mapped_bytes_; }
  /// In order of address.
  std::span<const Range> ranges() const { return ranges_; }

  /// The bytes from `address` to the end of its range; empty where nothing is mapped.
  std::span<const std::byte> from(u64 address) const;
  std::span<std::byte> from(u64 address);

  /// An access may span adjacent ranges. Unmapped bytes read as zero and ignore writes; the result
  /// says whether all were mapped.
  bool load(u64 address, std::span<std::byte> out) const;
  bool store(u64 address, std::span<const std::byte> bytes);

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    return load(address, out) ? ReadStatus::Ok : ReadStatus::Unmapped;
  }

 private:
  std::vector<Range> ranges_;
  u64 mapped_bytes_ = 0;
};

}  // namespace relane::interp
