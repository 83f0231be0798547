#pragma once

#include <bit>

#include "support/bits.hpp"

namespace relane::ir {

enum class Space : u8 {
  Uniform,
  PushConstant,
  Storage,
  Global,
  Constant,
  Shared,
  Scratch,
  TaskPayload,
  Gds,
};

enum class AtomicOp : u8 {
  Swap,
  CompareSwap,
  Add,
  Sub,
  MinS,
  MinU,
  MaxS,
  MaxU,
  And,
  Or,
  Xor,
};

/// What a Load, Store or Atomic keeps in its `imm`.
struct Access {
  Space space : 4 = Space::Global;
  /// Of one component in memory. One of 8 or 16 bits is zero-extended to a B32.
  u8 bytes_log2 : 2 = 2;
  /// Sees, or is seen by, other workgroups.
  bool coherent : 1 = false;
  u8 unused : 1 = 0;
  AtomicOp atomic : 5 = AtomicOp::Swap;
  /// The address is a multiple of this, whatever analysis finds.
  u8 align_log2 : 3 = 0;
  /// Which buffer, in the uniform and storage spaces.
  u16 slot = 0;

  u32 pack() const { return std::bit_cast<u32>(*this); }
  static Access unpack(u32 imm) { return std::bit_cast<Access>(imm); }
};

}  // namespace relane::ir
