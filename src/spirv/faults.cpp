#include "spirv/faults.hpp"

#include <algorithm>
#include <array>

namespace relane::spirv {

void Faults::emit(ir::Value fault) {
  const ir::Inst& inst = e_.function[fault];
  const Id low = e_.get(inst.args[1]);
  record(FaultKind{inst.imm}, fault, low, e_.get(inst.args[2]));
}

Id Faults::buffer() {
  if (buffer_ != 0) return buffer_;
  e_.require_stores();
  Writer& writer = e_.writer;
  const Id words = writer.distinct_type(spv::OpTypeRuntimeArray, {e_.uint_type()});
  writer.decorate(words, spv::DecorationArrayStride, {4});
  const Id block = writer.distinct_type(spv::OpTypeStruct, {words});
  writer.decorate(block, spv::DecorationBlock);
  writer.decorate_member(block, 0, spv::DecorationOffset, {0});
  function_ = writer.new_id();
  return buffer_ = writer.variable(spv::StorageClassStorageBuffer, block);
}

void Faults::record(FaultKind kind, ir::Value cause, Id low, Id high) {
  buffer();
  e_.writer.op(
      spv::OpFunctionCall, e_.type(ir::kVoid),
      {function_, e_.uint_constant(static_cast<u32>(kind)), e_.guest_offset(cause), low, high});
}

// Drivers compile many checks very slowly, so later loops share the one at the end.
void Faults::after_loop(ir::Value loop) {
  if (checks_left_ > 0) {
    --checks_left_;
    check_loop(loop);
  } else if (!first_unchecked_) {
    first_unchecked_ = loop;
  }
}

void Faults::check_other_loops() {
  if (first_unchecked_) check_loop(first_unchecked_);
}

// Such a host has one allowance of trips for all the loops of a shader, and once that is spent no
// loop goes round again. So this sees whether one still can, by a count that no compiler can know.
void Faults::check_loop(ir::Value loop) {
  // A compiler may move the count a trip ahead, so two would not do.
  constexpr u32 kTestTrips = 4;
  Writer& writer = e_.writer;
  const Id word = e_.uint_type();
  const Id zero = e_.uint_constant(0);
  const Id length = writer.op(spv::OpArrayLength, word, {buffer(), 0});
  const Id extra = writer.binary(spv::OpBitwiseAnd, word, length, e_.uint_constant(1));
  const Id wanted = writer.binary(spv::OpIAdd, word, extra, e_.uint_constant(kTestTrips));
  const Id entry = e_.current_label();
  const Id head = writer.new_id();
  const Id latch = writer.new_id();
  const Id merge = writer.new_id();
  writer.effect(spv::OpBranch, {head});
  e_.label(head);
  const Id before = writer.op(spv::OpPhi, word, {zero, entry, 0, latch});
  const size_t next_operand = writer.code().size() - 2;
  const Id trips = writer.binary(spv::OpIAdd, word, before, e_.uint_constant(1));
  writer.code()[next_operand] = trips;
  const Id repeats = writer.binary(spv::OpULessThan, e_.bool_type(), trips, wanted);
  writer.effect(spv::OpLoopMerge, {merge, latch, spv::LoopControlDontUnrollMask});
  writer.effect(spv::OpBranch, {latch});
  e_.label(latch);
  writer.effect(spv::OpBranchConditional, {repeats, head, merge});
  e_.label(merge);

  const Id was_cut =
      writer.binary(spv::OpULessThan, e_.bool_type(), trips, e_.uint_constant(kTestTrips));
  record_if(was_cut, FaultKind::LoopCutShort, loop, zero);
}

void Faults::check_subgroup(ir::Value operation) {
  if (e_.module.subgroup_size == 0 || checked_block_ == e_.current_label() ||
      e_.host.features.has(Feature::Reconvergence) || e_.rely_on(Feature::ConvergedSubgroups)) {
    return;
  }
  Writer& writer = e_.writer;
  writer.capability(spv::CapabilityGroupNonUniformBallot);
  const Id scope = e_.uint_constant(spv::ScopeSubgroup);
  const Id present = writer.op(spv::OpGroupNonUniformBallot, e_.uint_type(4),
                               {scope, writer.constant(spv::OpConstantTrue, e_.bool_type())});
  const Id count = writer.op(spv::OpGroupNonUniformBallotBitCount, e_.uint_type(),
                             {scope, spv::GroupOperationReduce, present});
  const Id is_split = writer.binary(spv::OpINotEqual, e_.bool_type(), count,
                                    e_.uint_constant(e_.module.subgroup_size));
  record_if(is_split, FaultKind::SplitSubgroup, operation, count);
  checked_block_ = e_.current_label();
}

void Faults::record_if(Id condition, FaultKind kind, ir::Value cause, Id value) {
  Writer& writer = e_.writer;
  const Id then = writer.new_id();
  const Id end = writer.new_id();
  writer.effect(spv::OpSelectionMerge, {end, spv::SelectionControlMaskNone});
  writer.effect(spv::OpBranchConditional, {condition, then, end});
  e_.label(then);
  record(kind, cause, value, e_.uint_constant(0));
  writer.effect(spv::OpBranch, {end});
  e_.label(end);
}

Id Faults::record_index(Id kind, Id low, Id high) {
  Writer& writer = e_.writer;
  const Id word = e_.uint_type();
  const auto with = [&](spv::Op op, Id x, u32 y) {
    return writer.binary(op, word, x, e_.uint_constant(y));
  };
  // Neighbouring pages take neighbouring records, and far ones are scattered.
  const Id page =
      with(spv::OpShiftRightLogical, low, std::min(e_.layout.page_table.page_bits, 31U));
  const Id far = writer.binary(spv::OpIAdd, word, with(spv::OpIMul, high, 61),
                               with(spv::OpUDiv, page, kFaultPageRecords));
  const Id mixed = writer.binary(spv::OpIAdd, word, page, with(spv::OpIMul, far, 633));
  const Id by_page =
      with(spv::OpIAdd, with(spv::OpBitwiseAnd, mixed, kFaultPageRecords - 1), kFaultKindRecords);
  const Id is_page = writer.binary(spv::OpIEqual, e_.bool_type(), kind,
                                   e_.uint_constant(static_cast<u32>(FaultKind::UnmappedPage)));
  return writer.op(spv::OpSelect, word, {is_page, by_page, kind});
}

void Faults::finish() {
  if (buffer_ == 0) return;
  Writer& writer = e_.writer;
  const u32 binding = e_.layout.first_binding + static_cast<u32>(e_.module.bindings.size());
  e_.module.bindings.push_back({.kind = BindingKind::Faults,
                                .binding = binding,
                                .bytes = kFaultBufferBytes,
                                .read = true,
                                .written = true});
  writer.decorate(buffer_, spv::DecorationDescriptorSet, {e_.layout.set});
  writer.decorate(buffer_, spv::DecorationBinding, {binding});

  const Id word = e_.uint_type();
  const Id void_type = e_.type(ir::kVoid);
  writer.effect(spv::OpFunction,
                {void_type, function_, spv::FunctionControlMaskNone,
                 writer.type(spv::OpTypeFunction, {void_type, word, word, word, word})});
  std::array<Id, 4> fields{};
  for (Id& field : fields) field = writer.op(spv::OpFunctionParameter, word, {});
  e_.label(writer.new_id());
  const Id zero = e_.uint_constant(0);
  const Id first = writer.binary(spv::OpIMul, word, record_index(fields[0], fields[2], fields[3]),
                                 e_.uint_constant(4));
  const auto pointer_to = [&](u32 field) {
    const Id index = writer.binary(spv::OpIAdd, word, first, e_.uint_constant(field));
    return writer.op(spv::OpAccessChain, writer.pointer(spv::StorageClassStorageBuffer, word),
                     {buffer_, zero, index});
  };
  // A record only ever holds one kind, so a swap loses nothing.
  const Id owner = writer.op(spv::OpAtomicExchange, word,
                             {pointer_to(0), e_.uint_constant(spv::ScopeDevice), zero, fields[0]});
  const Id was_empty = writer.binary(spv::OpIEqual, e_.bool_type(), owner, zero);
  const Id fill = writer.new_id();
  const Id end = writer.new_id();
  writer.effect(spv::OpSelectionMerge, {end, spv::SelectionControlMaskNone});
  writer.effect(spv::OpBranchConditional, {was_empty, fill, end});
  e_.label(fill);
  for (u32 i = 1; i < fields.size(); ++i) writer.effect(spv::OpStore, {pointer_to(i), fields[i]});
  writer.effect(spv::OpBranch, {end});
  e_.label(end);
  writer.effect(spv::OpReturn, {});
  writer.effect(spv::OpFunctionEnd, {});
}

}  // namespace relane::spirv
