#include "lift/spills.hpp"

#include <algorithm>
#include <set>

#include "ir/access.hpp"

namespace relane::lift {

using ir::Op;
using ir::Value;

// In program order, since finding one read's slot may need the answers for earlier ones.
const std::vector<Value>& SpillTracer::sources_of(Value read_lane) {
  while (next_.id <= read_lane.id) {
    const Value value{next_.id++};
    if (function_[value].op == Op::ReadLane) sources_[value.id] = trace(function_[value]);
  }
  return sources_[read_lane.id];
}

/// The frame pointer is itself restored from a spill after each call.
SpillTracer::Sum SpillTracer::as_sum(Value value) {
  u32 offset = 0;
  for (; steps_left_ > 0; --steps_left_) {
    const ir::Inst& inst = function_[value];
    if (inst.op == Op::Const) return {0, offset + inst.imm};
    if (inst.op == Op::Add && function_.constant(inst.args[1])) {
      offset += function_[inst.args[1]].imm;
      value = inst.args[0];
    } else if (inst.op == Op::ReadLane && sources_[value.id].size() == 1) {
      value = sources_[value.id][0];
    } else {
      break;
    }
  }
  return {value.id, offset};
}

bool SpillTracer::is_same_slot(const ir::Inst& load, const ir::Inst& store) {
  if (load.op == Op::Load) {
    return store.op == Op::Store && ir::Access::unpack(store.imm).space == ir::Space::Scratch &&
           as_sum(load.args[1]) == as_sum(store.args[1]);
  }
  if (store.op != Op::BufferStore || store.imm != load.imm) return false;
  const ir::Inst& from = function_[load.args[2]];
  const ir::Inst& to = function_[store.args[2]];
  for (u32 i = 0; i < 3; ++i) {
    if (as_sum(from.args[i]) != as_sum(to.args[i])) return false;
  }
  return function_[load.args[1]].args == function_[store.args[1]].args;
}

/// Goes back to the last store that is sure to have run, through the whole of each loop on the way.
bool SpillTracer::add_stored_values(Value load, std::vector<Value>& pending) {
  const auto take = [&](u32 id) {
    const ir::Inst& store = function_.code[id];
    if (steps_left_ > 0) --steps_left_;
    if (!has(store.op, ir::kEffect) || !is_same_slot(function_[load], store)) return false;
    pending.push_back(store.args[store.op == Op::Store ? 2 : 3]);
    return function_.is_constant(store.args[0], 1);
  };
  u32 skipped_regions = 0;
  for (u32 id = load.id - 1; id > 0 && steps_left_ > 0; --id) {
    const ir::Inst& inst = function_.code[id];
    if (take(id) && skipped_regions == 0) return true;
    if (inst.op == Op::EndIf || (inst.op == Op::Else && skipped_regions == 0)) ++skipped_regions;
    if (inst.op == Op::If && skipped_regions > 0) --skipped_regions;
    for (u32 later = load.id; inst.op == Op::Loop && later < inst.imm; ++later) take(later);
  }
  return false;
}

std::vector<Value> SpillTracer::trace(const ir::Inst& read_lane) {
  const Value lane = read_lane.args[1];
  if (!function_.constant(lane)) return {};
  std::vector<Value> sources;
  std::vector<Value> pending{read_lane.args[0]};
  std::set<u32> seen;
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    if (!seen.insert(value.id).second) continue;
    if (steps_left_ == 0) return {};
    --steps_left_;
    const ir::Inst& inst = function_[value];
    const ir::Inst& test = function_[inst.args[0]];
    if (inst.op == Op::Select && test.op == Op::Eq && function_[test.args[0]].op == Op::LaneId &&
        function_.constant(test.args[1])) {
      (test.args[1] == lane ? sources : pending).push_back(inst.args[test.args[1] == lane ? 1 : 2]);
    } else if (inst.op == Op::Select || has(inst.op, ir::kControl)) {
      for (u32 i = inst.op == Op::Select ? 1 : 0; i < 3 && inst.args[i]; ++i)
        pending.push_back(inst.args[i]);
    } else if (inst.op == Op::BufferLoad ||
               (inst.op == Op::Load && ir::Access::unpack(inst.imm).space == ir::Space::Scratch)) {
      if (inst.type != ir::kB32 || !add_stored_values(value, pending)) return {};
    } else if (inst.op != Op::Undef) {
      sources.push_back(value);
    }
  }
  std::sort(sources.begin(), sources.end(), [](Value a, Value b) { return a.id < b.id; });
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
  return sources;
}

}  // namespace relane::lift
