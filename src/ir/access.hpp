#pragma once

#include <bit>

#include "support/bits.hpp"

namespace relane::ir {

/// Outside a buffer, LDS, GDS or scratch, loads and atomics give zero and stores do nothing.
enum class Space : u8 {
  Uniform,
  PushConstant,
  Storage,
  Global,
  /// Global memory that does not change while the shader runs.
  Constant,
  Shared,
  /// Each lane has its own, so equal addresses do not give equal values.
  Scratch,
  Gds,
};

/// Whether addresses in `space` are B64 pointers rather than B32 offsets.
constexpr bool has_pointers(Space space) {
  return space == Space::Global || space == Space::Constant;
}

/// Each replaces `old` in memory. Those after Xor become loops in expand_atomics. Those on floats
/// flush denormals as the header's MODE says.
enum class AtomicOp : u8 {
  Swap,
  CompareSwap,  ///< old == other ? data : old
  Add,
  Sub,
  MinS,
  MinU,
  MaxS,
  MaxU,
  And,
  Or,
  Xor,
  ReverseSub,    ///< data - old
  ClampedSub,    ///< old < data ? 0 : old - data
  Increment,     ///< old >= data ? 0 : old + 1
  Decrement,     ///< old == 0 || old > data ? data : old - 1
  MaskOr,        ///< (old & ~data) | other
  Wrap,          ///< old >= data ? old - data : old + other
  FCompareSwap,  ///< As CompareSwap, comparing floats.
  FAdd,
  FMin,  ///< A signalling NaN wins, quieted; a quiet one loses; and -0 is below +0.
  FMax,
};

/// A Wait's `imm`. A lower number n, from a guest without `counts_stores_apart`, waits for all
/// loads and stores but the latest n.
inline constexpr u32 kWaitsForStores = 16;
inline constexpr u32 kEmptiesGroupCache = 17;

/// Values of Access::buffer for the buffers that are not the guest's.
inline constexpr u16 kConstantsBuffer = 0xffff;
inline constexpr u16 kPageTableBuffer = 0xfffe;
inline constexpr u16 kLdsSpillBuffer = 0xfffd;
inline constexpr u16 kDescriptorMapBuffer = 0xfffc;
inline constexpr u16 kFaultsBuffer = 0xfffb;
inline constexpr u16 kScratchSpillBuffer = 0xfffa;
inline constexpr u16 kRingsBuffer = 0xfff9;
inline constexpr u16 kDescriptorHeapBuffer = 0xfff8;
inline constexpr u16 kMissingDescriptorsBuffer = 0xfff7;
/// Until a route is chosen, those from here on stand for the guest's own rings.
inline constexpr u16 kFirstSpecialBuffer = 0xfff0;

/// No binding reaches this far, so an access that is sent here is out of bounds on any host.
inline constexpr u32 kUnboundOffset = 0xffc0'0000;
/// What may be added to it before it wraps.
inline constexpr u32 kUnboundRoom = ~kUnboundOffset;

inline constexpr u32 kGdsBytes = 64U << 10;

/// What a Load, Store or Atomic keeps in its `imm`.
struct Access {
  Space space : 4 = Space::Global;
  /// Of one component in memory. One of 8 or 16 bits is zero-extended to a B32.
  u8 bytes_log2 : 2 = 2;
  /// Sees, or is seen by, other workgroups.
  bool coherent : 1 = false;
  /// Another buffer or a pointer may reach the same bytes, and one of them is written.
  bool aliased : 1 = false;
  AtomicOp atomic : 5 = AtomicOp::Swap;
  /// The address is rounded down to a multiple of this, which for an atomic is at least its size.
  u8 align_log2 : 3 = 0;
  /// The buffer's number, in the uniform and storage spaces. Others may have a mark of memory.hpp.
  u16 buffer = 0;

  u32 pack() const { return std::bit_cast<u32>(*this); }
  static Access unpack(u32 imm) { return std::bit_cast<Access>(imm); }
};

/// What an access through a V# keeps in its `imm`.
struct BufferAccess {
  /// Of one component in memory, unless it is `formatted`.
  u8 bytes_log2 : 2 = 2;
  bool coherent : 1 = false;
  AtomicOp atomic : 5 = AtomicOp::Swap;
  bool indexed : 1 = false;
  /// The index and the offset are the halves of a 64-bit offset, and nothing is checked.
  bool addr64 : 1 = false;
  /// Addressed and checked as the scalar unit does.
  bool scalar : 1 = false;
  /// Converts by the descriptor's format, or by `format` if it is `typed` too.
  bool formatted : 1 = false;
  bool typed : 1 = false;
  /// Converted values have 16 bits.
  bool d16 : 1 = false;
  /// The wave made it once for all its lanes, so a V# that adds each lane's number is a fault.
  bool one_address : 1 = false;
  u8 unused : 1 = 0;
  /// As in an MTBUF instruction.
  u16 format = 0;

  u32 pack() const { return std::bit_cast<u32>(*this); }
  static BufferAccess unpack(u32 imm) { return std::bit_cast<BufferAccess>(imm); }
};

}  // namespace relane::ir
