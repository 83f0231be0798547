// What the IR shows of whether a float can be a denormal.
#pragma once

#include "ir/function.hpp"

namespace relane::ir {

/// A constant so large that no number near the denormals changes a sum or a comparison with it.
inline bool dwarfs_denormals(const Function& function, Value value) {
  if (const auto bits = function.constant(value)) return bit_field(*bits, 23, 8) >= 64;
  const auto bits = function.constant64(value);
  return bits && bit_field(*bits, 52, 11) >= 128;
}

/// Whether a Select gives its last operand only where that is at least the smallest normal f32.
bool is_zeroed_if_tiny(const Function& function, const Inst& select);

/// For the f32 or f64 that `value` is. `operand_is_never` answers the same for an operand.
template <typename Test>
bool is_never_denormal(const Function& function, Value value, const Test& operand_is_never) {
  const Inst& inst = function[value];
  if ((inst.flags & kFlushes) != 0) return true;
  const auto [x, y, z, w] = inst.args;
  switch (inst.op) {
    case Op::Const: return bit_field(inst.imm, 23, 8) != 0 || inst.imm << 1 == 0;
    case Op::Pack: {
      const auto bits = function.constant64(value);
      return bits && (bit_field(*bits, 52, 11) != 0 || *bits << 1 == 0);
    }
    case Op::Undef:
    case Op::FlushDenormal:
    case Op::SToFloat:
    case Op::UToFloat:
    case Op::HalfToFloat:
    case Op::FloatToDouble:
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
    case Op::RoundEven:
    case Op::Sqrt:
    case Op::Rsq:
    case Op::Log2:
    case Op::CosTurns:
    case Op::Cos: return true;
    case Op::FAdd:
    case Op::FSub: return dwarfs_denormals(function, x) || dwarfs_denormals(function, y);
    case Op::FNeg:
    case Op::FAbs:
    case Op::Saturate:
    case Op::OfCube:
    case Op::Exit: return operand_is_never(x);
    case Op::FMin:
    case Op::FMax:
    case Op::Phi: return operand_is_never(x) && operand_is_never(y);
    case Op::Select:
      return operand_is_never(y) && (is_zeroed_if_tiny(function, inst) || operand_is_never(z));
    default: return false;
  }
}

/// The same, looking a few instructions deep. It stops at a Phi, whose undefined side a later pass
/// may fill in.
bool is_never_denormal(const Function& function, Value value);

}  // namespace relane::ir
