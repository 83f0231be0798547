#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>

#include "support/bits.hpp"

namespace relane {

static_assert(std::endian::native == std::endian::little, "guest data is read in place");

using Bytes = std::span<const std::byte>;

/// Whether `size` bytes at `offset` lie within `bytes`, whatever the two numbers are.
constexpr bool holds(Bytes bytes, u64 offset, u64 size) {
  return offset <= bytes.size() && size <= bytes.size() - offset;
}

/// The value at `offset`, or zeroes if it isn't wholly within `bytes`.
template <typename T>
T load_le(Bytes bytes, u64 offset) {
  T value{};
  if (holds(bytes, offset, sizeof value)) std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

inline std::string_view as_text(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline Bytes bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

}  // namespace relane
