#pragma once

#include <array>
#include <bit>

#include "isa/instruction.hpp"

namespace relane::isa {

/// Numbers scalar registers from 0 (SCC is kScc) and vector registers from kFirstVgpr.
class RegisterSet {
 public:
  static constexpr u32 kFirstVgpr = kScalarRegisters;
  static constexpr u32 kSize = kScalarRegisters + kVectorRegisters;

  constexpr void add(u32 number) { words_[number / 64] |= u64{1} << (number % 64); }
  constexpr void add(u32 first, u32 count) {
    for (u32 i = 0; i < count; ++i) add(first + i);
  }
  constexpr bool has(u32 number) const { return test_bit(words_[number / 64], number % 64); }
  /// Members 64 * `index` and up, as bits.
  constexpr u64 word(u32 index) const { return words_[index]; }
  constexpr bool has_vgpr(u32 index) const { return has(kFirstVgpr + index); }

  constexpr RegisterSet& operator|=(const RegisterSet& other) {
    for (u32 i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    return *this;
  }
  constexpr RegisterSet& operator&=(const RegisterSet& other) {
    for (u32 i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
    return *this;
  }
  constexpr RegisterSet& operator-=(const RegisterSet& other) {
    for (u32 i = 0; i < words_.size(); ++i) words_[i] &= ~other.words_[i];
    return *this;
  }
  constexpr bool operator==(const RegisterSet&) const = default;

  /// Calls `visit(number)` for each member, in ascending order.
  template <typename Visit>
  constexpr void for_each(Visit visit) const {
    for (u32 i = 0; i < words_.size(); ++i) {
      for (u64 word = words_[i]; word != 0; word &= word - 1) {
        visit(i * 64 + static_cast<u32>(std::countr_zero(word)));
      }
    }
  }

 private:
  std::array<u64, kSize / 64> words_{};
};

// Both err only towards too many: an access indexed by M0 counts the whole rest of its file.

/// Adds what the instruction may read, EXEC included. A destination counts only where an active
/// lane keeps some of its old bits.
void add_reads(const Instruction& instruction, u32 wave_size, RegisterSet& set);
/// Adds what the instruction may write.
void add_writes(const Instruction& instruction, u32 wave_size, RegisterSet& set);

}  // namespace relane::isa
