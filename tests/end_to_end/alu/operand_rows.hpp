// The operands that every arithmetic test runs on: one row for each thread.
#pragma once

#include <array>
#include <vector>

#include "support/bits.hpp"

namespace relane::test {

/// A row holds three operands of each kind. Half and Short have two values to a dword.
enum class Kind : u8 { Long, Double, Int, Float, Half, Short };

inline constexpr u32 kRowDwords = 24;
/// Every pair of edge values comes first, and as many random rows after them.
inline constexpr u32 kEdgeCount = 32;
inline constexpr u32 kEdgeRows = kEdgeCount * kEdgeCount;
inline constexpr u32 kRowCount = 2 * kEdgeRows;

using Row = std::array<u32, kRowDwords>;

constexpr u32 dwords_of(Kind kind) { return kind <= Kind::Double ? 2 : 1; }

/// Where in a row an operand starts.
constexpr u32 place_of(Kind kind, u32 operand) {
  const auto index = static_cast<u32>(kind);
  return (kind <= Kind::Double ? 6 * index : 6 + 3 * index) + operand * dwords_of(kind);
}

constexpr u64 operand_of(const Row& row, Kind kind, u32 operand) {
  const u32 place = place_of(kind, operand);
  return join_halves(row[place], dwords_of(kind) == 2 ? row[place + 1] : 0);
}

const std::vector<Row>& operand_rows();

}  // namespace relane::test
