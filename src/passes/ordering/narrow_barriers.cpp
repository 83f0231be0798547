#include "passes/ordering/narrow_barriers.hpp"

#include <algorithm>

#include "ir/access.hpp"

namespace relane::passes {
namespace {

/// A storage buffer's number, or one of these.
constexpr u32 kNoResource = 1U << 16;
constexpr u32 kAnyImage = kNoResource + 1;
constexpr u32 kAnyResource = kNoResource + 2;

u32 resource_touched_by(const ir::Inst& inst) {
  if (!has(inst.op, ir::kPredicated) || inst.op == ir::Op::Fault) return kNoResource;
  if (ir::group_of(inst.op) == ir::Group::Private) return kNoResource;
  if (ir::group_of(inst.op) == ir::Group::Image) return kAnyImage;
  if (ir::group_of(inst.op) != ir::Group::Memory) return kAnyResource;
  const auto access = ir::Access::unpack(inst.imm);
  if (access.space == ir::Space::Storage) return access.buffer;
  return access.space == ir::Space::Global || access.space == ir::Space::Gds ? kAnyResource
                                                                             : kNoResource;
}

}  // namespace

void narrow_barriers(ir::Function& function, bool buffers_alias) {
  if (!function.uses(ir::Op::Barrier)) return;
  SmallVector<u32> written;
  for (const ir::Value event : function.events) {
    const ir::Inst& inst = function[event];
    const u32 resource = has(inst.op, ir::kEffect) ? resource_touched_by(inst) : kNoResource;
    if (resource != kNoResource &&
        std::find(written.begin(), written.end(), resource) == written.end()) {
      written.push_back(resource);
    }
  }
  const auto may_be_written = [&](u32 resource) {
    return resource != kNoResource && std::any_of(written.begin(), written.end(), [&](u32 each) {
             return buffers_alias || each == resource || std::max(each, resource) == kAnyResource;
           });
  };

  // Up to the first access to such memory, or to the outermost loop that holds it.
  const auto* const first = std::ranges::find_if(function.events, [&](ir::Value event) {
    return may_be_written(resource_touched_by(function[event]));
  });
  u32 end = first == function.events.end() ? function.size() : first->id;
  for (u32 id = 1; function.uses(ir::Op::Loop) && id < end; ++id) {
    const ir::Inst& inst = function.code[id];
    if (inst.op == ir::Op::Loop && inst.imm > end) end = id;
  }
  for (const ir::Value event : function.events) {
    ir::Inst& inst = function.code[event.id];
    if (event.id < end && inst.op == ir::Op::Barrier) inst.imm = ir::kOrdersSharedOnly;
  }
}

}  // namespace relane::passes
