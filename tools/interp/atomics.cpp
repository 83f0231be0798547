#include "interp/atomics.hpp"

#include <algorithm>
#include <cmath>

#include "interp/float_unit.hpp"
#include "interp/integers.hpp"

namespace relane::interp {
namespace {

/// Replaces each dword whose new value has its top bit set, less that bit.
u64 conditional_swap(u64 old, u64 data) {
  const auto half = [](u32 kept, u32 offered) {
    return test_bit(offered, 31) ? bit_field(offered, 0, 31) : kept;
  };
  return join_halves(half(low_half(old), low_half(data)), half(high_half(old), high_half(data)));
}

/// MODE says only whether denormals are flushed.
u64 float_result(isa::AtomicOp op, FloatUnit unit, u64 old, u64 data, u64 other) {
  unit.ieee = false;
  unit.rounding = Rounding::NearestEven;
  const double found = unit.unpack(old);
  if (op == isa::AtomicOp::FCompareSwap) return found == unit.unpack(other) ? data : old;
  const double given = unit.unpack(data);
  if (op == isa::AtomicOp::FAdd) return unit.pack(unit.add(given, found));

  unit.writes_denormals = true;
  if (is_signalling(given)) return unit.pack(quiet(given));
  if (is_signalling(found)) return unit.pack(quiet(found));
  if (std::isnan(found)) return unit.pack(given);
  return unit.pack(op == isa::AtomicOp::FMin ? unit.min(found, given) : unit.max(found, given));
}

}  // namespace

u64 atomic_result(isa::AtomicOp op, u32 width, u64 old, u64 data, u64 other, isa::Mode mode) {
  switch (op) {
    using enum isa::AtomicOp;
    case Swap: return data;
    case CompareSwap: return old == other ? data : old;
    case Add: return old + data;
    case Sub: return old - data;
    case ReverseSub: return data - old;
    case ClampedSub: return old < data ? 0 : old - data;
    case SMin: return to_signed(data, width) < to_signed(old, width) ? data : old;
    case SMax: return to_signed(data, width) > to_signed(old, width) ? data : old;
    case UMin: return std::min(old, data);
    case UMax: return std::max(old, data);
    case And: return old & data;
    case Or: return old | data;
    case Xor: return old ^ data;
    case Inc: return old >= data ? 0 : old + 1;
    case Dec: return old == 0 || old > data ? data : old - 1;
    case MaskOr: return (old & ~data) | other;
    case Wrap: return old >= data ? old - data : old + other;
    case ConditionalSwap: return conditional_swap(old, data);
    default: return float_result(op, FloatUnit::from_mode(width, mode), old, data, other);
  }
}

}  // namespace relane::interp
