#include "analysis/upper_bounds.hpp"

#include <algorithm>
#include <bit>

namespace relane::analysis {
namespace {

using ir::Op;

constexpr u32 kUnbounded = ~0U;

u32 unless_it_wraps(u64 bound) { return static_cast<u32>(std::min<u64>(bound, kUnbounded)); }

u32 upper_bound_of(const ir::Function& function, const ir::ValueMap<u32>& bounds,
                   const ir::Inst& inst) {
  const ir::Header& header = function.header;
  const u64 a = bounds[inst.args[0]];
  const u64 b = bounds[inst.args[1]];
  switch (inst.op) {
    case Op::Const: return inst.imm;
    case Op::LaneId: return header.wave_size - 1;
    case Op::LocalId:
      // The unfilled lanes of a last wave count on past the workgroup.
      if (header.thread_count() % header.wave_size == 0) return header.workgroup_size[inst.imm] - 1;
      [[fallthrough]];
    case Op::LocalIndex: return align_up(header.thread_count(), header.wave_size) - 1;
    case Op::Aligned:
    case Op::Exit: return a;
    case Op::Phi:
    case Op::MaxU: return std::max(a, b);
    case Op::Select: return std::max<u64>(b, bounds[inst.args[2]]);
    case Op::And:
    case Op::MinU: return std::min(a, b);
    case Op::Or:
    case Op::Xor: return std::min<u64>(a + b, low_mask(std::bit_width(a | b)));
    case Op::Add: return unless_it_wraps(a + b);
    case Op::Mul: return unless_it_wraps(a * b);
    case Op::Shl: return b < 32 ? unless_it_wraps(a << b) : kUnbounded;
    case Op::ShrU: return a >> (function.constant(inst.args[1]).value_or(0) % 32);
    case Op::ExtractU: return std::min<u64>(a, low_mask(std::min(bounds[inst.args[2]], 32U)));
    default: return kUnbounded;
  }
}

}  // namespace

ir::ValueMap<u32> find_upper_bounds(const ir::Function& function) {
  ir::ValueMap<u32> bounds(function, kUnbounded);
  for (ir::Value value{1}; value.id < function.size(); ++value.id) {
    const ir::Inst& inst = function[value];
    if (inst.type == ir::kB32) bounds[value] = upper_bound_of(function, bounds, inst);
  }
  return bounds;
}

}  // namespace relane::analysis
