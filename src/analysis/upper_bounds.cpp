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

struct Bound {
  ir::Value value;
  u32 most = kUnbounded;
};

/// What `condition` says of a value where it holds; of none if it is no comparison with a constant.
Bound bound_implied_by(const ir::Function& function, ir::Value condition) {
  const bool negated = function[condition].op == Op::Not;
  const ir::Inst& test = function[negated ? function[condition].args[0] : condition];
  if (test.op != Op::LtU && test.op != Op::LeU) return {};
  const std::optional<u32> limit = function.constant(test.args[negated ? 0 : 1]);
  if (!limit) return {};
  const bool strict = (test.op == Op::LtU) != negated;
  return {test.args[negated ? 1 : 0], strict ? *limit - 1 : *limit};
}

}  // namespace

ir::ValueMap<u32> find_upper_bounds(const ir::Function& function) {
  ir::ValueMap<u32> bounds(function, kUnbounded);
  // Within a then arm the bound of its condition holds, and so for all that is worked out there.
  SmallVector<Bound> outside_arms;
  for (ir::Value value{1}; value.id < function.size(); ++value.id) {
    const ir::Inst& inst = function[value];
    if (inst.type == ir::kB32) bounds[value] = upper_bound_of(function, bounds, inst);
    if (inst.op == Op::If) {
      const Bound inside = bound_implied_by(function, inst.args[0]);
      outside_arms.push_back({inside.value, bounds[inside.value]});
      bounds[inside.value] = std::min(bounds[inside.value], inside.most);
    } else if (inst.op == Op::Else) {
      bounds[outside_arms.back().value] = outside_arms.back().most;
      outside_arms.pop_back();
    }
  }
  return bounds;
}

}  // namespace relane::analysis
