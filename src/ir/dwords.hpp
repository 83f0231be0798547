// Any value as a row of dwords, for where only those can go.
#pragma once

#include "ir/builder.hpp"

namespace relane::ir {

constexpr u32 dword_count(Type type) { return type.count * (type.scalar == Scalar::B64 ? 2U : 1U); }

inline Value dword_of(Builder& b, Value value, u32 index) {
  const Scalar scalar = b.type_of(value).scalar;
  const Value part = b.component(value, scalar == Scalar::B64 ? index / 2 : index);
  if (scalar == Scalar::B64) return index % 2 == 0 ? b.low(part) : b.high(part);
  if (scalar == Scalar::B32) return part;
  const Value one = b.constant(1);
  return b.select(part, one, b.constant(0));
}

/// The inverse. It calls `dword(index)` for each in turn.
template <typename Dword>
Value from_dwords(Builder& b, Type type, Dword dword) {
  std::array<Value, kMaxComponents> parts;
  for (u32 i = 0, index = 0; i < type.count; ++i) {
    parts[i] = dword(index++);
    if (type.scalar == Scalar::B64) parts[i] = b.pack(parts[i], dword(index++));
    if (type.scalar == Scalar::Bool) parts[i] = b.ne(parts[i], 0);
  }
  return b.compose(std::span(parts).first(type.count));
}

}  // namespace relane::ir
