#include "spirv/core_ops.hpp"

namespace relane::spirv {
namespace {

using ir::Op;

Id builtin_axis(Emitter& e, spv::BuiltIn builtin, u32 axis) {
  return e.writer.op(spv::OpCompositeExtract, e.uint_type(),
                     {e.load_builtin(builtin, e.uint_type(3)), axis});
}

void use_subgroups(Emitter& e, spv::Capability capability) {
  e.require(capability == spv::CapabilityGroupNonUniformQuad         ? Feature::SubgroupQuads
            : capability == spv::CapabilityGroupNonUniformArithmetic ? Feature::SubgroupArithmetic
                                                                     : Feature::Subgroups);
  if (e.function.header.stage == ir::HostStage::Fragment) e.require(Feature::PixelSubgroups);
  e.writer.capability(spv::CapabilityGroupNonUniform);
  e.writer.capability(capability);
}

Id subgroup_op(Emitter& e, spv::Capability capability, spv::Op op, Id type, Words operands) {
  use_subgroups(e, capability);
  return e.writer.op(op, type, {e.uint_constant(spv::ScopeSubgroup)}, operands);
}

Id subgroup_builtin(Emitter& e, spv::BuiltIn builtin) {
  use_subgroups(e, spv::CapabilityGroupNonUniform);
  return e.load_builtin(builtin, e.uint_type());
}

spv::Op combining_opcode(Op op) {
  switch (op) {
    case Op::And: return spv::OpGroupNonUniformBitwiseAnd;
    case Op::Or: return spv::OpGroupNonUniformBitwiseOr;
    case Op::Xor: return spv::OpGroupNonUniformBitwiseXor;
    case Op::MinU: return spv::OpGroupNonUniformUMin;
    case Op::MaxU: return spv::OpGroupNonUniformUMax;
    case Op::MinS: return spv::OpGroupNonUniformSMin;
    case Op::MaxS: return spv::OpGroupNonUniformSMax;
    default: return spv::OpGroupNonUniformIAdd;
  }
}

Id emit_vote_or_id(Emitter& e, const ir::Inst& inst) {
  switch (inst.op) {
    case Op::GroupId: return builtin_axis(e, spv::BuiltInWorkgroupId, inst.imm);
    case Op::GroupCount: return builtin_axis(e, spv::BuiltInNumWorkgroups, inst.imm);
    case Op::LocalId: return builtin_axis(e, spv::BuiltInLocalInvocationId, inst.imm);
    case Op::LocalIndex:
      return e.load_builtin(ir::is_dispatched(e.function.header.stage)
                                ? spv::BuiltInLocalInvocationIndex
                                : spv::BuiltInInvocationId,
                            e.uint_type());
    case Op::LaneId: return subgroup_lane(e);
    case Op::WaveId: return subgroup_builtin(e, spv::BuiltInSubgroupId);
    case Op::Any:
      return subgroup_op(e, spv::CapabilityGroupNonUniformVote, spv::OpGroupNonUniformAny,
                         e.bool_type(), {e.get(inst.args[0])});
    case Op::Ballot: {
      const Id words =
          subgroup_op(e, spv::CapabilityGroupNonUniformBallot, spv::OpGroupNonUniformBallot,
                      e.uint_type(4), {e.get(inst.args[0])});
      return e.writer.op(spv::OpCompositeExtract, e.uint_type(), {words, inst.imm});
    }
    case Op::Reduce:
    case Op::Scan: {
      const spv::GroupOperation kind =
          inst.op == Op::Reduce ? spv::GroupOperationReduce : spv::GroupOperationInclusiveScan;
      return subgroup_op(e, spv::CapabilityGroupNonUniformArithmetic,
                         combining_opcode(static_cast<Op>(inst.imm)), e.uint_type(),
                         {static_cast<u32>(kind), e.get(inst.args[0])});
    }
    case Op::Clock:
      e.require(Feature::ShaderClock);
      e.writer.extension("SPV_KHR_shader_clock");
      e.writer.capability(spv::CapabilityShaderClockKHR);
      return e.writer.op(spv::OpReadClockKHR, e.uint_type(2),
                         {e.uint_constant(spv::ScopeSubgroup)});
    default:
      e.refuse(std::string(info(inst.op).name) + " reached the emitter", ErrorKind::Internal);
      return e.uint_constant(0);
  }
}

void emit_lane_move(Emitter& e, ir::Value value, const ir::Inst& inst) {
  const View view = e.own_view(inst.args[0]).value_or(View::Uint);
  const Id type = e.type(inst.type, view);
  const Id source = e.get(inst.args[0], view);
  Id result = 0;
  if (inst.op == Op::QuadRead || inst.op == Op::QuadSwap) {
    const bool swap = inst.op == Op::QuadSwap;
    result =
        subgroup_op(e, spv::CapabilityGroupNonUniformQuad,
                    swap ? spv::OpGroupNonUniformQuadSwap : spv::OpGroupNonUniformQuadBroadcast,
                    type, {source, e.uint_constant(swap ? inst.imm - 1 : inst.imm)});
  } else if (const ir::Inst& lane = e.function[inst.args[1]];
             lane.op == Op::Xor && e.function[lane.args[0]].op == Op::LaneId) {
    result = subgroup_op(e, spv::CapabilityGroupNonUniformShuffle, spv::OpGroupNonUniformShuffleXor,
                         type, {source, e.get(lane.args[1])});
  } else {
    result = subgroup_op(e, spv::CapabilityGroupNonUniformShuffle, spv::OpGroupNonUniformShuffle,
                         type, {source, e.get(inst.args[1])});
  }
  e.define(value, result, view);
}

/// A subgroup's invocations have all got as far as a vote by the time that one has its result.
void emit_meeting_by_vote(Emitter& e, u32 semantics) {
  Writer& writer = e.writer;
  const auto order = [&] {
    writer.effect(spv::OpMemoryBarrier,
                  {e.uint_constant(spv::ScopeSubgroup), e.uint_constant(semantics)});
  };
  order();
  const Id is_first =
      writer.binary(spv::OpIEqual, e.bool_type(), subgroup_lane(e), e.uint_constant(0));
  const Id met = subgroup_op(e, spv::CapabilityGroupNonUniformVote, spv::OpGroupNonUniformAny,
                             e.bool_type(), {is_first});
  const Id then = writer.new_id();
  const Id merge = writer.new_id();
  writer.effect(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
  writer.effect(spv::OpBranchConditional, {met, then, merge});
  e.label(then);
  order();
  writer.effect(spv::OpBranch, {merge});
  e.label(merge);
}

void emit_barrier(Emitter& e, const ir::Inst& inst) {
  if (e.function.header.stage == ir::HostStage::TessControl && inst.op == Op::Barrier) {
    // It orders the stage's outputs by itself, and may name no other memory.
    if (inst.imm != ir::kOrdersSharedOnly && e.module.features.has(Feature::VertexStores))
      emit_barrier(e, {.op = Op::Fence});
    return e.writer.effect(spv::OpControlBarrier,
                           {e.uint_constant(spv::ScopeWorkgroup),
                            e.uint_constant(spv::ScopeInvocation), e.uint_constant(0)});
  }
  const bool is_for_memory = inst.op == Op::Fence || inst.op == Op::WaveBarrier;
  if (is_for_memory && e.rely_on(Feature::InOrderMemory)) return;
  const bool compute = ir::is_dispatched(e.function.header.stage);
  u32 semantics = spv::MemorySemanticsAcquireReleaseMask;
  if (compute && inst.op != Op::Fence) semantics |= spv::MemorySemanticsWorkgroupMemoryMask;
  if (inst.imm != ir::kOrdersSharedOnly || !compute) {
    semantics |= spv::MemorySemanticsUniformMemoryMask;
    if (e.function.uses_any({Op::ImageStore, Op::ImageAtomic}) ||
        (inst.op == Op::Fence && e.function.uses(Op::ImageLoad))) {
      semantics |= spv::MemorySemanticsImageMemoryMask;
    }
  }
  if (inst.op == Op::WaveBarrier && !e.rely_on(Feature::SubgroupBarriers)) {
    const bool is_whole_group = e.function.header.thread_count() == e.module.subgroup_size;
    if (compute && is_whole_group && !e.has_many_wave_barriers())
      return emit_barrier(e, {.op = Op::Barrier, .imm = inst.imm});
    return emit_meeting_by_vote(e, semantics);
  }
  if (inst.op == Op::Fence) {
    return e.writer.effect(spv::OpMemoryBarrier,
                           {e.uint_constant(spv::ScopeDevice), e.uint_constant(semantics)});
  }
  if (inst.op == Op::WaveBarrier) use_subgroups(e, spv::CapabilityGroupNonUniform);
  const Id scope =
      e.uint_constant(inst.op == Op::Barrier ? spv::ScopeWorkgroup : spv::ScopeSubgroup);
  e.writer.effect(spv::OpControlBarrier, {scope, scope, e.uint_constant(semantics)});
}

/// All clear a word of shared memory, meet, set it if they agree, and meet again.
Id emit_group_vote(Emitter& e, const ir::Inst& inst) {
  if (e.vote_word == 0) e.vote_word = e.writer.variable(spv::StorageClassWorkgroup, e.uint_type());
  const Id word = e.vote_word;
  const Id zero = e.uint_constant(0);
  const Id scope = e.uint_constant(spv::ScopeWorkgroup);
  const Id own =
      e.writer.op(spv::OpSelect, e.uint_type(), {e.get(inst.args[0]), e.uint_constant(1), zero});
  emit_barrier(e, {.op = Op::Barrier});
  e.writer.effect(spv::OpAtomicStore, {word, scope, zero, zero});
  emit_barrier(e, {.op = Op::Barrier, .imm = ir::kOrdersSharedOnly});
  e.writer.op(spv::OpAtomicOr, e.uint_type(), {word, scope, zero, own});
  emit_barrier(e, {.op = Op::Barrier, .imm = ir::kOrdersSharedOnly});
  return e.writer.op(spv::OpINotEqual, e.bool_type(),
                     {e.writer.op(spv::OpLoad, e.uint_type(), {word}), zero});
}

}  // namespace

Id subgroup_lane(Emitter& e) { return subgroup_builtin(e, spv::BuiltInSubgroupLocalInvocationId); }

void emit_invocation_op(Emitter& e, ir::Value value) {
  const ir::Inst& inst = e.function[value];
  switch (inst.op) {
    case Op::ReadLane:
    case Op::Shuffle:
    case Op::QuadRead:
    case Op::QuadSwap: return emit_lane_move(e, value, inst);
    case Op::GroupAny: return e.define(value, emit_group_vote(e, inst));
    case Op::Barrier:
    case Op::WaveBarrier:
    case Op::Fence: return emit_barrier(e, inst);
    default:
      return e.define(value, emit_vote_or_id(e, inst),
                      inst.op == Op::Clock ? View::Pair : View::Uint);
  }
}

}  // namespace relane::spirv
