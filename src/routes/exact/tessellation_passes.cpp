#include "routes/exact/passes.hpp"
#include "routes/lane_addresses.hpp"
#include "routes/tessellator.hpp"

namespace relane::routes {
namespace {

using ir::Builder;
using ir::Op;
using ir::SystemValue;
using ir::Value;

/// LS and an on-chip domain shader run in other passes, so their LDS goes through the block.
void copy_lds(Builder& b, const RingLayout& layout, Value block, bool inwards) {
  constexpr ir::Access kLds{.space = ir::Space::Shared, .align_log2 = 2};
  const u32 bytes = b.header().shared_bytes;
  const u32 step = 4 * b.header().thread_count();
  const Value first = b.add(block, layout.hull().lds);
  repeat(b, b.constant(divide_up(bytes, step)), [&](Value trip) {
    const Value offset = b.add(b.mul(trip, step), b.shl(b.op(Op::LocalIndex), 2));
    const Value inside = b.below(offset, bytes);
    const Value in_ring = b.add(first, offset);
    const Value dword =
        ir::load(b, inwards ? kRingDword : kLds, ir::kB32, inside, inwards ? in_ring : offset);
    ir::store(b, inwards ? kLds : kRingDword, inside, inwards ? offset : in_ring, dword);
  });
}

/// A thread for each patch counts its primitives, and then adds up those before it.
void count_primitives(Builder& b, const RingLayout& layout, Value block, Value patches) {
  const isa::TessellationState& state = *layout.parts().state().tessellation;
  const HullBlock& hull = layout.hull();
  const u32 in_block = layout.parts().patches_in_block();
  const Value thread = b.op(Op::LocalIndex);
  const Value has_slot = b.below(thread, in_block);
  const auto slot_of = [&](Value patch) {
    return b.add(b.add(block, hull.patch_starts), b.shl(patch, 2));
  };
  const auto factors = load_factors(b, layout, block, least(b, thread, in_block - 1));
  const Value own =
      b.select(b.below(thread, patches), count_tessellated(b, state, factors), b.constant(0));
  store_ring(b, has_slot, slot_of(thread), own);
  b.op(Op::Barrier);
  const Value before =
      accumulate(b, b.constant(in_block), b.constant(0), [&](Value patch, Value sum) {
        return b.add(sum,
                     b.select(b.below(patch, thread), load_ring(b, slot_of(patch)), b.constant(0)));
      });
  b.op(Op::Barrier);
  store_ring(b, has_slot, slot_of(thread), before);
  const Value is_last = b.bit_and(has_slot, b.eq(thread, in_block - 1));
  store_ring(b, is_last, b.add(block, hull.count), b.add(before, own));
}

}  // namespace

u32 off_chip_bytes(const Parts& parts, const ir::Function& hs) {
  // The largest block that the hardware gives a workgroup.
  constexpr u32 kWholeBlock = 32768;
  const ChannelAddresses addresses(hs, parts.patches_in_block() * parts.threads_for_patch());
  u32 end = 0;
  for (const auto& [id, threads] : addresses.accesses()) {
    if (channel_of(hs[Value{id}]) != Channel::OffChip) continue;
    for (const ThreadAddress& each : threads)
      end = std::max(end, std::min(each.address.value_or(kWholeBlock), kWholeBlock - 4) + 4);
  }
  return end;
}

ir::Function ls_pass(const RingLayout& layout, const Source& patches, const ir::Function& ls) {
  LoneLanes pass(ls);
  Builder& b = pass.b;
  const u32 points = patches.corners();
  const u32 in_group = points * layout.sizes().patches_in_group;
  pass.keep_first(b.mul(patches.count(b), points));
  const Value patch = divide(b, pass.number, points);
  Work work = patches.work(b, patch, remainder(b, pass.number, points));
  work.systems[SystemValue::ControlPointInGroup] = remainder(b, pass.number, in_group);
  work.block = layout.block(b, divide(b, pass.number, in_group));
  layout.run(b, ls, work);
  return pass.finish();
}

ir::Function hs_pass(const RingLayout& layout, const Source& patches, const ir::Function& hs) {
  const Parts& parts = layout.parts();
  const isa::TessellationState& state = *parts.state().tessellation;
  const u32 in_block = parts.patches_in_block();
  Builder b(hs.header, hs.size());
  b.header().stage = ir::HostStage::Compute;
  b.header().feeds_stages = true;
  const Value group = ir::group_number(b);
  const Value first = b.mul(group, in_block);
  const Value count = least(b, excess(b, patches.count(b), first), in_block);
  const Value thread = b.op(Op::LocalIndex);
  const auto work_among = [&](u32 points) {
    const Value patch = b.add(first, divide(b, thread, points));
    return patches.work(b, patch, remainder(b, thread, points));
  };
  Work work = work_among(state.input_points);
  work.systems[SystemValue::PrimitiveId] =
      work_among(state.output_points).systems[SystemValue::PrimitiveId];
  work.block = layout.block(b, group);

  // The last row of a dispatch may have workgroups to spare.
  b.begin_if(b.ne(count, 0));
  if (parts.vertex != parts.hull) {
    copy_lds(b, layout, work.block, true);
    b.op(Op::Barrier);
  }
  layout.run(b, hs, work, [&](Value, const ir::Inst& inst) -> std::optional<Value> {
    if (inst.op != Op::GroupThreads) return std::nullopt;
    return b.mul(count, inst.imm == 0 ? state.input_points : state.output_points);
  });
  b.op(Op::Barrier);
  if (!state.off_chip) copy_lds(b, layout, work.block, false);
  count_primitives(b, layout, work.block, count);
  b.end_if();
  return b.finish_pass(hs);
}

}  // namespace relane::routes
