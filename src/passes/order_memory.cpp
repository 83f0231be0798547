#include "passes/order_memory.hpp"

#include <algorithm>

#include "analysis/memory_conflicts.hpp"
#include "passes/barrier_planner.hpp"
#include "passes/place_barriers.hpp"

namespace relane::passes {

using analysis::MemoryKind;
using ir::Op;
using ir::Value;

namespace {

/// Most shaders write each resource in one place and read none that they write.
bool may_share_a_resource(const ir::Function& function) {
  if (function.uses(Op::Wait) || function.uses(Op::Fence) || function.header.pointers_meet)
    return true;
  struct Use {
    MemoryKind kind;
    u32 slot;
    analysis::PointerRoots roots;
  };
  const auto use_of = [&](const ir::Inst& inst) {
    Use use{analysis::memory_kind(function, inst)};
    const auto access = ir::Access::unpack(inst.imm);
    if (use.kind == MemoryKind::Buffer && !access.aliased) use.slot = access.slot + 1;
    if (use.kind == MemoryKind::Pointer) use.roots = analysis::roots_of(function, inst.args[1]);
    return use;
  };
  constexpr size_t kFewWrites = 8;
  size_t writes = 0;
  for (const Value write : function.events) {
    if (!has(function[write].op, ir::kEffect)) continue;
    const Use written = use_of(function[write]);
    if (written.kind == MemoryKind::None) continue;
    if (++writes > kFewWrites) return true;
    for (const Value other : function.events) {
      if (other == write || analysis::memory_kind(function, function[other]) != written.kind)
        continue;
      const Use use = use_of(function[other]);
      if (use.slot == written.slot && !analysis::are_distinct(use.roots, written.roots))
        return true;
    }
  }
  return false;
}

ir::Function without_waits(ir::Function function) {
  if (!function.uses(Op::Wait)) return function;
  return place_barriers(function, ir::find_live(function), ir::ValueMap<u8>(function), {});
}

}  // namespace

ir::Function order_memory(ir::Function function, bool lanes_are_separate) {
  // Which vertices or pixels share a wave is not for a shader to know.
  if (function.header.stage != Stage::Compute || function.header.thread_count() == 1 ||
      !may_share_a_resource(function)) {
    return without_waits(std::move(function));
  }
  const ir::Liveness live = ir::find_live(function);
  const auto uniformity = analysis::find_uniformity(function, analysis::Among::AllLanes);
  analysis::MemoryConflicts conflicts(function, live, uniformity);
  const auto diverges = [&](Value region) {
    const analysis::Uniform uniform = uniformity[analysis::condition_of(function, region)];
    return lanes_are_separate ? uniform != analysis::Uniform::InWorkgroup
                              : uniform == analysis::Uniform::No;
  };
  BarrierPlanner planner(function, live, conflicts, diverges, Divergence::Flatten);
  planner.plan();
  if (!planner.wants_any()) return without_waits(std::move(function));
  return place_barriers(function, live, planner.wanted(),
                        {.op = lanes_are_separate ? Op::Barrier : Op::WaveBarrier}, diverges);
}

}  // namespace relane::passes
