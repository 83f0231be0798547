// Shorthand for building loads, stores and the addresses that they take.
#pragma once

#include "ir/access.hpp"
#include "ir/builder.hpp"

namespace relane::ir {

/// Marks an access to LDS whose address counts dwords, as confine_memory leaves them.
inline constexpr u16 kIndexedMark = 1;

/// Marks an access to scratch memory whose address counts from the start of a private copy of LDS.
inline constexpr u16 kPrivateLdsMark = 1;

/// Marks an access through a pointer as one of the pieces of the latest Span.
inline constexpr u16 kInSpanMark = 1;

inline Value load(Builder& b, Access access, Type type, Value predicate, Value address) {
  return b.make({.op = Op::Load, .type = type, .imm = access.pack(), .args = {predicate, address}});
}

inline void store(Builder& b, Access access, Value predicate, Value address, Value data) {
  b.make({.op = Op::Store, .imm = access.pack(), .args = {predicate, address, data}});
}

inline Value atomic(Builder& b, Access access, Value predicate, Value address, Value data,
                    Value other = {}) {
  access.bytes_log2 = b.type_of(data) == kB64 ? 3 : 2;
  access.align_log2 = access.bytes_log2;
  return b.make({.op = Op::Atomic,
                 .type = b.type_of(data),
                 .imm = access.pack(),
                 .args = {predicate, address, data, other}});
}

/// The bytes that a Load, Store or Atomic spans.
inline u32 span_of(const Function& function, const Inst& inst) {
  const Type type = inst.op == Op::Store ? function[inst.args[2]].type : inst.type;
  return u32{type.count} << Access::unpack(inst.imm).bytes_log2;
}

/// The room that each workgroup has in the LDS spill buffer.
inline u32 spill_bytes(const Header& header) { return align_up(header.shared_bytes, 8U); }

/// The workgroup's place in its dispatch: x first, then y, then z.
inline Value group_number(Builder& b) {
  Value group = b.op_imm(Op::GroupId, 2);
  for (const u32 axis : {1, 0}) {
    group = b.mul(group, b.op_imm(Op::GroupCount, axis));
    group = b.add(group, b.op_imm(Op::GroupId, axis));
  }
  return group;
}

inline Value zero_of(Builder& b, Type type) {
  return type == kB64 ? b.constant64(0) : b.constant(0);
}

inline Value zero_extend(Builder& b, Value word) { return b.pack(word, b.constant(0)); }

/// These three take an offset or a pointer.
inline Value advance(Builder& b, Value address, i64 bytes) {
  if (bytes == 0) return address;
  if (b.type_of(address) == kB32) return b.add(address, static_cast<u32>(bytes));
  return b.add(address, b.constant64(static_cast<u64>(bytes)));
}

inline Value low_word(Builder& b, Value address) {
  return b.type_of(address) == kB32 ? address : b.low(address);
}

inline Value round_down(Builder& b, Value address, u32 multiple) {
  if (multiple == 1) return address;
  const Value low = b.bit_and(low_word(b, address), ~(multiple - 1));
  return b.type_of(address) == kB32 ? low : b.pack(low, b.high(address));
}

/// Selects between vectors, or with no `otherwise` between a vector and zeroes.
inline Value select_components(Builder& b, Value condition, Value vector, Value otherwise = {}) {
  if (condition == Builder::kTrue) return vector;
  const Type type = b.type_of(vector);
  std::array<Value, kMaxComponents> parts;
  for (u32 i = 0; i < type.count; ++i) {
    const Value other = otherwise ? b.component(otherwise, i) : zero_of(b, type.element());
    parts[i] = b.select(condition, b.component(vector, i), other);
  }
  return b.compose(std::span(parts).first(type.count));
}

}  // namespace relane::ir
