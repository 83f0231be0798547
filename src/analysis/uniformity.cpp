#include "analysis/uniformity.hpp"

#include <algorithm>

#include "ir/access.hpp"

namespace relane::analysis {
namespace {

using ir::Op;
using ir::Value;

Uniform uniformity_of(const ir::Function& function, const ir::ValueMap<Uniform>& known,
                      const ir::Inst& inst, Among among) {
  if (has(inst.op, ir::kVarying)) return Uniform::No;
  Uniform result = Uniform::InWorkgroup;
  const bool skips_predicate = among == Among::LanesThatLoad && has(inst.op, ir::kPredicated);
  for (u32 i = skips_predicate ? 1 : 0; i < inst.args.size() && inst.args[i]; ++i) {
    result = std::max(result, known[inst.args[i]]);
  }
  if (has(inst.op, ir::kPerWave)) {
    return has(inst.op, ir::kCrossLane) ? std::min(result, Uniform::InWave) : Uniform::InWave;
  }
  switch (inst.op) {
    case Op::Phi:
    case Op::Exit: return std::max(result, known[condition_of(function, Value{inst.imm})]);
    case Op::GroupAny: return Uniform::InWorkgroup;
    case Op::Load: {
      const auto access = ir::Access::unpack(inst.imm);
      if (access.space == ir::Space::Scratch) return Uniform::No;
      return access.coherent ? std::max(result, Uniform::InWave) : result;
    }
    default: return result;
  }
}

}  // namespace

ir::ValueMap<Uniform> find_uniformity(const ir::Function& function, Among among) {
  // A change takes a sweep to cross each back edge. Past this many, loop phis are given up on.
  constexpr u32 kMostSweeps = 6;
  ir::ValueMap<Uniform> known(function, Uniform::InWorkgroup);
  std::vector<Value> loop_phis;
  for (u32 sweep = 1;; ++sweep) {
    loop_phis.clear();
    for (Value value{1}; value.id < function.size(); ++value.id) {
      const ir::Inst& inst = function[value];
      if (inst.op == Op::LoopPhi) loop_phis.push_back(value);
      known[value] = inst.op == Op::LoopPhi && sweep > kMostSweeps
                         ? Uniform::No
                         : uniformity_of(function, known, inst, among);
    }
    const auto is_settled = [&](Value phi) { return known[function[phi].args[1]] <= known[phi]; };
    if (std::all_of(loop_phis.begin(), loop_phis.end(), is_settled)) return known;
  }
}

Value find_divergent_barrier(const ir::Function& function) {
  if (!function.uses(Op::Barrier)) return {};
  const auto uniformity = find_uniformity(function);
  const auto diverges = [&](Value region) {
    return uniformity[condition_of(function, region)] != Uniform::InWorkgroup ? 1U : 0U;
  };
  u32 divergent_regions = 0;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const ir::Inst& inst = function[value];
    if (inst.op == Op::If || inst.op == Op::Loop) divergent_regions += diverges(value);
    if (inst.op == Op::EndIf || inst.op == Op::EndLoop)
      divergent_regions -= diverges(Value{inst.imm});
    if (inst.op == Op::Barrier && divergent_regions != 0) return value;
  }
  return {};
}

}  // namespace relane::analysis
