#pragma once

#include <array>
#include <bit>

#include "isa/instruction.hpp"

namespace relane::isa {

/// Forks keep their stack in the first SGPRs.
inline constexpr u32 kForkStackSgprs = 32;

constexpr bool is_fork(Opcode opcode) {
  return opcode == Opcode::s_cbranch_i_fork || opcode == Opcode::s_cbranch_g_fork;
}

/// Numbers scalar registers from 0 (SCC is kScc) and vector registers from kFirstVgpr. It ignores
/// those from `kCount` on.
template <u32 kCount>
class BasicRegisterSet {
 public:
  static constexpr u32 kFirstVgpr = kScalarRegisters;
  static constexpr u32 kSize = kCount;
  static constexpr bool kHasVgprs = kCount > kFirstVgpr;

  constexpr void add(u32 number) {
    if (number < kCount) words_[number / 64] |= u64{1} << (number % 64);
  }
  constexpr void add(u32 first, u32 count) {
    if (first >= kCount) return;
    if (first % 64 + count < 64) [[likely]] {
      words_[first / 64] |= ((u64{1} << count) - 1) << (first % 64);
    } else if (first % 64 + count == 64) {
      words_[first / 64] |= ~u64{0} << (first % 64);
    } else {
      for (u32 i = 0; i < count; ++i) add(first + i);
    }
  }
  constexpr void assign(u32 number, bool member) {
    words_[number / 64] &= ~(u64{1} << (number % 64));
    if (member) add(number);
  }
  constexpr bool has(u32 number) const { return test_bit(words_[number / 64], number % 64); }
  constexpr bool any() const { return *this != BasicRegisterSet{}; }
  constexpr bool meets(BasicRegisterSet other) const { return (other &= *this).any(); }

  constexpr BasicRegisterSet& operator|=(const BasicRegisterSet& other) {
    for (u32 i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    return *this;
  }
  constexpr BasicRegisterSet& operator&=(const BasicRegisterSet& other) {
    for (u32 i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
    return *this;
  }
  constexpr BasicRegisterSet& operator-=(const BasicRegisterSet& other) {
    for (u32 i = 0; i < words_.size(); ++i) words_[i] &= ~other.words_[i];
    return *this;
  }
  constexpr bool operator==(const BasicRegisterSet&) const = default;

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

using RegisterSet = BasicRegisterSet<kScalarRegisters + kVectorRegisters>;
using ScalarSet = BasicRegisterSet<kScalarRegisters>;

// Both err only towards too many: an access indexed by M0 counts the whole rest of its file.

/// Adds what the instruction may read, EXEC included. A destination counts only where an active
/// lane keeps some of its old bits.
void add_reads(const Instruction& instruction, u32 wave_size, RegisterSet& set);
/// Adds what the instruction may write.
void add_writes(const Instruction& instruction, u32 wave_size, RegisterSet& set);

struct ScalarUse {
  ScalarSet reads;
  /// A register that may keep its value is among `reads` too.
  ScalarSet writes;
};

/// The general case of `scalar_use`.
ScalarUse any_scalar_use(const Instruction& instruction, u32 wave_size);

/// The same as add_reads and add_writes for the scalar file alone, but that `reads` may lack EXEC.
inline ScalarUse scalar_use(const Instruction& instruction, u32 wave_size) {
  if (!instruction.reads_only_vgprs) {
    return instruction.opcode == Opcode::s_waitcnt ? ScalarUse{}
                                                   : any_scalar_use(instruction, wave_size);
  }
  ScalarUse use;
  if (instruction.sdst.is_sgpr()) use.writes.add(instruction.sdst.index, instruction.sdst.size);
  return use;
}

}  // namespace relane::isa
