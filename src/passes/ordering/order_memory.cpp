#include "passes/ordering/order_memory.hpp"

#include <algorithm>
#include <vector>

#include "analysis/memory_conflicts.hpp"
#include "passes/ordering/barrier_planner.hpp"
#include "passes/ordering/place_barriers.hpp"

namespace relane::passes {

using analysis::MemoryKind;
using ir::Op;
using ir::Value;

namespace {

/// The accesses that may reach the same bytes.
struct Resource {
  MemoryKind kind = MemoryKind::None;
  /// A buffer's number plus one, or zero for all buffers that may overlap.
  u32 buffer = 0;
  analysis::PointerRoots roots{};
  bool is_written = false;
  SmallVector<Value> accesses;
};

bool lanes_keep_to_their_own(const ir::Function& function, const Resource& resource) {
  if (!resource.is_written || (resource.accesses.size() == 1 && !function.uses(Op::Wait)))
    return true;
  if (resource.kind == MemoryKind::Image ||
      (resource.kind == MemoryKind::Buffer && resource.buffer == 0)) {
    return false;
  }
  const analysis::LaneAddresses addresses(function);
  SmallVector<analysis::LaneAddresses::Piece, 16> pieces;
  analysis::LaneAddress first;
  for (const Value access : resource.accesses) {
    const ir::Inst& inst = function[access];
    const analysis::LaneAddress address =
        addresses.of(analysis::without_bounds_check(function, inst.args[1]));
    if (pieces.empty()) first = address;
    if (!address.differs_by_constant(first)) return false;
    pieces.push_back({address.constant, analysis::bytes_of(function, inst)});
  }
  return addresses.all_lie_apart(first, pieces);
}

/// A quick test that spares the planner for most shaders, in which each lane writes only elements
/// of its own.
bool plainly_needs_no_order(const ir::Function& function) {
  if (function.uses(Op::Fence) || function.header.pointers_meet) return false;
  constexpr size_t kFewResources = 32;
  std::vector<Resource> resources;
  for (const Value event : function.events) {
    const ir::Inst& inst = function[event];
    const MemoryKind kind = analysis::memory_kind(function, inst);
    if (kind == MemoryKind::None) continue;
    if (kind != MemoryKind::Buffer && function.uses(Op::Wait)) return false;
    const auto access = ir::Access::unpack(inst.imm);
    const u32 buffer = kind == MemoryKind::Buffer && !access.aliased ? access.buffer + 1 : 0;
    const auto roots = kind == MemoryKind::Pointer ? analysis::roots_of(function, inst.args[1])
                                                   : analysis::PointerRoots{};
    auto found = std::ranges::find_if(resources, [&](const Resource& known) {
      return known.kind == kind && known.buffer == buffer &&
             (kind != MemoryKind::Pointer || !analysis::are_distinct(known.roots, roots));
    });
    if (found == resources.end()) {
      if (resources.size() == kFewResources) return false;
      found = resources.insert(resources.end(), Resource{kind, buffer, roots});
    }
    if (kind == MemoryKind::Pointer && found->roots != roots) return false;
    found->is_written |= has(inst.op, ir::kEffect);
    found->accesses.push_back(event);
  }
  return std::ranges::all_of(resources, [&](const Resource& resource) {
    return lanes_keep_to_their_own(function, resource);
  });
}

ir::Function without_waits(ir::Function function) {
  if (!function.uses(Op::Wait)) return function;
  auto& events = function.events;
  const auto drops = [&](Value event) {
    ir::Inst& inst = function.code[event.id];
    if (inst.op == Op::Wait) inst = {Op::Undef, 0, ir::kB32};
    return inst.op == Op::Undef;
  };
  events.truncate(
      static_cast<size_t>(std::remove_if(events.begin(), events.end(), drops) - events.begin()));
  function.ops[static_cast<u8>(Op::Wait)] = false;
  return function;
}

}  // namespace

ir::Function order_memory(ir::Function function, Approximations& approximations) {
  const bool lanes_are_separate = function.header.form == ir::Form::Lane;
  // Which vertices or pixels share a wave is not for a shader to know.
  if (function.header.grouping != ir::Grouping::Workgroup ||
      std::min(function.header.thread_count(), function.header.wave_size) == 1 ||
      plainly_needs_no_order(function)) {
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
  if (!planner.wants_any() || approximations.make(Approximation::UnorderedLanes)) {
    return without_waits(std::move(function));
  }
  return without_waits(place_barriers(function, live, planner.wanted(),
                                      {.op = lanes_are_separate ? Op::Barrier : Op::WaveBarrier},
                                      diverges));
}

}  // namespace relane::passes
