#pragma once

#include <bit>

#include "ir/builder.hpp"

namespace relane::ir {

/// What an ArrayLoad or an ArrayStore keeps in its `imm`.
struct PrivateArray {
  enum class Kind : u32 {
    /// One for the wave, so equal indices give equal values. It starts as zeroes.
    Sgprs,
    /// One for each lane. It starts as zeroes.
    Vgprs,
    /// What loops over a wave's slots pass to one another.
    Slots,
    // A geometry thread's. They are apart so that a driver can keep some in registers.
    Counters,
    Cuts,
    Ring,
    /// The shader's own arrays, which its compiler kept in registers.
    Recovered,
  };
  static constexpr u32 kKinds = 7;

  Kind kind : 8 = Kind::Sgprs;
  /// The array has at least so many.
  u32 dwords : 24 = 0;

  u32 pack() const { return std::bit_cast<u32>(*this); }
  static PrivateArray unpack(u32 imm) { return std::bit_cast<PrivateArray>(imm); }
};

inline bool is_array_access(const Inst& inst, PrivateArray::Kind kind) {
  return (inst.op == Op::ArrayLoad || inst.op == Op::ArrayStore) &&
         PrivateArray::unpack(inst.imm).kind == kind;
}

inline Value load(Builder& b, PrivateArray array, Value predicate, Value index) {
  return b.op_imm(Op::ArrayLoad, array.pack(), predicate, index);
}

inline void store(Builder& b, PrivateArray array, Value predicate, Value index, Value data) {
  b.make({.op = Op::ArrayStore, .imm = array.pack(), .args = {predicate, index, data}});
}

}  // namespace relane::ir
