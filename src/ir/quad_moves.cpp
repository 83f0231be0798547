#include "ir/quad_moves.hpp"

namespace relane::ir {

namespace {

constexpr u32 kWholeQuad = 15;

/// Bit 0 is the reading lane's bit of `lanes`.
Value own_bit_first(Builder& b, u32 lanes) {
  const Value mask = b.constant(lanes);
  return b.op(Op::ShrU, mask, b.bit_and(b.op(Op::LaneId), 3));
}

Value is_among(Builder& b, u32 lanes) { return b.ne(b.bit_and(own_bit_first(b, lanes), 1), 0); }

/// The lanes of `readers` take the value of their neighbour at `distance`, and the rest their own.
struct PartialSwap {
  Value source;
  u32 distance = 0;
  u32 readers = 0;
};

PartialSwap as_partial_swap(Builder& b, Value value) {
  const Inst select = b[value];
  if (select.op != Op::Select || select.type != kB32) return {};
  const Inst swap = b[select.args[1]];
  if (swap.op != Op::QuadSwap || swap.args[0] != select.args[2] || swap.imm == 3) return {};
  const u32 first_of_pairs = swap.imm == 1 ? 0b0101 : 0b0011;
  for (const u32 readers : {first_of_pairs, kWholeQuad ^ first_of_pairs}) {
    if (select.args[0] == is_among(b, readers)) return {swap.args[0], swap.imm, readers};
  }
  return {};
}

}  // namespace

Value move_in_quad(Builder& b, Value value, u32 pattern) {
  constexpr u32 kEveryLane = 0b01'01'01'01;
  if (pattern == (pattern & 3) * kEveryLane) return b.op_imm(Op::QuadRead, pattern & 3, value);
  Value result = value;
  for (u32 distance = 1; distance < 4; ++distance) {
    u32 readers = 0;
    for (u32 lane = 0; lane < 4; ++lane) {
      if (bit_field(pattern, 2 * lane, 2) == (lane ^ distance)) readers |= 1U << lane;
    }
    if (readers == 0) continue;
    const Value swapped = b.op_imm(Op::QuadSwap, distance, value);
    if (readers == kWholeQuad) return swapped;
    result = b.select(is_among(b, readers), swapped, result);
  }
  return result;
}

// Of each pair, the lane that is subtracted changes its value's sign.
std::optional<std::array<Value, 2>> terms_of_slope(Builder& b, Value x, Value y) {
  const PartialSwap to = as_partial_swap(b, x);
  if (!to.source) return std::nullopt;
  const PartialSwap from = as_partial_swap(b, y);
  if (from.source != to.source || from.distance != to.distance || from.readers == to.readers) {
    return std::nullopt;
  }
  const Value own = b.bit_xor(to.source, b.shl(own_bit_first(b, to.readers), 31));
  return std::array{own, b.op_imm(Op::QuadSwap, to.distance, own)};
}

}  // namespace relane::ir
