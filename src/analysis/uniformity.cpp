#include "analysis/uniformity.hpp"

#include <algorithm>

#include "ir/access.hpp"
#include "ir/private_array.hpp"

namespace relane::analysis {
namespace {

using ir::Op;
using ir::Value;

/// Of the varying operations: those that give all of a quad one value.
bool is_same_in_quad(const ir::Inst& inst) {
  switch (inst.op) {
    case Op::Launched:
    case Op::FrontFacing: return true;
    case Op::LoadInput: {
      const ir::Interpolation how = ir::Varying::unpack(inst.imm).interpolation;
      return how == ir::Interpolation::Flat || how == ir::Interpolation::PerVertex;
    }
    case Op::System: {
      const auto which = static_cast<ir::SystemValue>(inst.imm);
      return which == ir::SystemValue::Layer || which == ir::SystemValue::PrimitiveId;
    }
    default: return false;
  }
}

Uniform uniformity_of(const ir::Function& function, const ir::ValueMap<Uniform>& known,
                      const ir::Inst& inst, Among among) {
  if (among == Among::LanesOfQuad && (inst.op == Op::QuadAny || is_same_in_quad(inst))) {
    return Uniform::InWave;
  }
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
    case Op::ArrayLoad:
      if (!ir::is_array_access(inst, ir::PrivateArray::Kind::Sgprs)) return Uniform::No;
      return std::max(result, Uniform::InWave);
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
  SmallVector<Value> loop_phis;
  for (u32 sweep = 1;; ++sweep) {
    const size_t first = loop_phis.empty() ? 1 : loop_phis[0].id;
    loop_phis.clear();
    const ir::Inst* inst = function.code.data() + first;
    Uniform* const out = &known[Value{}];
    const auto of = [&](Value arg) { return static_cast<u8>(out[arg.id]); };
    for (size_t id = first, end = function.size(); id < end; ++id, ++inst) {
      const auto [x, y, z, w] = inst->args;
      if ((ir::properties_of(inst->op) & (ir::kPure | ir::kVarying | ir::kPerWave)) == ir::kPure) {
        out[id] = static_cast<Uniform>(of(x) | of(y) | of(z) | of(w));
      } else if (inst->type != ir::kVoid) {
        if (inst->op == Op::LoopPhi) loop_phis.push_back(Value{static_cast<u32>(id)});
        out[id] = inst->op == Op::LoopPhi && sweep > kMostSweeps
                      ? Uniform::No
                      : uniformity_of(function, known, *inst, among);
      }
    }
    const auto is_settled = [&](Value phi) { return known[function[phi].args[1]] <= known[phi]; };
    if (std::all_of(loop_phis.begin(), loop_phis.end(), is_settled)) return known;
  }
}

Uniform LazyUniformity::operator[](Value value) {
  u32 fuel = 32;
  if (!all_ && leads_to_varying(value, fuel)) return Uniform::No;
  if (!all_) all_ = find_uniformity(function_, among_);
  return (*all_)[value];
}

bool LazyUniformity::leads_to_varying(Value value, u32& fuel) {
  const ir::Inst& inst = function_[value];
  if (varies_[value] != 0 || has(inst.op, ir::kVarying)) return true;
  const bool is_load = inst.op == Op::Load;
  if (fuel == 0 || has(inst.op, ir::kPerWave) ||
      !(is_load || has(inst.op, ir::kPure | ir::kControl)))
    return false;
  --fuel;
  for (u32 i = is_load ? 1 : 0; i < inst.args.size() && inst.args[i]; ++i) {
    const Value arg = inst.args[i];
    if (arg.id >= value.id || ir::is_constant(function_[arg].op) || !leads_to_varying(arg, fuel))
      continue;
    varies_[value] = 1;
    return true;
  }
  return false;
}

Value find_divergent_barrier(const ir::Function& function) {
  if (!function.uses(Op::Barrier)) return {};
  std::optional<ir::ValueMap<Uniform>> uniformity;
  SmallVector<Value> regions;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const Op op = function[value].op;
    if (!has(op, ir::kControl | ir::kEffect)) continue;
    if (op == Op::If || op == Op::Loop) regions.push_back(value);
    if (op == Op::EndIf || op == Op::EndLoop) regions.pop_back();
    if (op != Op::Barrier) continue;
    for (const Value region : regions) {
      if (!uniformity) uniformity = find_uniformity(function);
      if ((*uniformity)[condition_of(function, region)] != Uniform::InWorkgroup) return value;
    }
  }
  return {};
}

}  // namespace relane::analysis
