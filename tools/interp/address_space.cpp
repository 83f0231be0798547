#include "interp/address_space.hpp"

#include <algorithm>
#include <utility>

#include "support/error.hpp"

namespace relane::interp {
namespace {

/// The first range that ends after `address`.
template <typename Ranges>
auto first_range_after(Ranges& ranges, u64 address) {
  return std::partition_point(ranges.begin(), ranges.end(),
                              [&](const auto& range) { return range.end() <= address; });
}

template <typename Byte, typename Ranges>
std::span<Byte> bytes_from(Ranges& ranges, u64 address) {
  address &= AddressSpace::kAddressMask;
  const auto range = first_range_after(ranges, address);
  if (range == ranges.end() || range->address > address) return {};
  return std::span<Byte>(range->bytes).subspan(address - range->address);
}

}  // namespace

Result<void> AddressSpace::map(u64 address, std::vector<std::byte> bytes) {
  address &= kAddressMask;
  if (bytes.empty()) return fail(ErrorKind::InvalidInput, "memory at {:#x} is empty", address);
  if (bytes.size() - 1 > kAddressMask - address) {
    return fail(ErrorKind::InvalidInput, "memory at {:#x} runs past 48 address bits", address);
  }
  const auto next = first_range_after(ranges_, address);
  if (next != ranges_.end() && next->address < address + bytes.size()) {
    return fail(ErrorKind::InvalidInput, "memory at {:#x} overlaps memory at {:#x}", address,
                next->address);
  }
  mapped_bytes_ += bytes.size();
  ranges_.insert(next, Range{address, std::move(bytes)});
  return {};
}

std::span<const std::byte> AddressSpace::from(u64 address) const {
  return bytes_from<const std::byte>(ranges_, address);
}

std::span<std::byte> AddressSpace::from(u64 address) {
  return bytes_from<std::byte>(ranges_, address);
}

bool AddressSpace::load(u64 address, std::span<std::byte> out) const {
  bool all_mapped = true;
  for (std::size_t done = 0; done < out.size();) {
    const auto mapped = from(address + done);
    const std::size_t count = std::min(mapped.size(), out.size() - done);
    std::copy_n(mapped.data(), count, out.data() + done);
    done += count;
    if (count == 0) {
      out[done++] = std::byte{};
      all_mapped = false;
    }
  }
  return all_mapped;
}

bool AddressSpace::store(u64 address, std::span<const std::byte> bytes) {
  bool all_mapped = true;
  for (std::size_t done = 0; done < bytes.size();) {
    const auto mapped = from(address + done);
    const std::size_t count = std::min(mapped.size(), bytes.size() - done);
    std::copy_n(bytes.data() + done, count, mapped.data());
    done += std::max<std::size_t>(count, 1);
    all_mapped &= count != 0;
  }
  return all_mapped;
}

}  // namespace relane::interp
