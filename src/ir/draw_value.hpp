// Values that change from draw to draw, and reach a module as constants.
#pragma once

#include "ir/builder.hpp"
#include "relane/registers.hpp"

namespace relane::ir {

/// A DrawValue's `imm` is one of these fields of a `Draw`, or else a register's address.
enum class DrawField : u32 {
  Count,
  Instances,
  BaseVertex,
  IndexBytes,
  IndexAddressLow,
  IndexAddressHigh,
  FirstVertex,
  StartInstance,
  DimensionX,
  DimensionY,
  DimensionZ,
};

inline Value draw_field(Builder& b, DrawField field) {
  return b.op_imm(Op::DrawValue, static_cast<u32>(field), b.constant(0));
}

/// `fallback` stands where the draw does not give the register.
inline Value draw_register(Builder& b, Register address, u32 fallback) {
  return b.op_imm(Op::DrawValue, static_cast<u32>(address), b.constant(fallback));
}

}  // namespace relane::ir
