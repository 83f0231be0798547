#include "spirv/memory_variables.hpp"

#include <algorithm>
#include <bit>

#include "ir/memory.hpp"
#include "relane/heap.hpp"

namespace relane::spirv {
namespace {

using ir::Op;
using ir::Space;

bool has_buffers(Space space) { return space == Space::Storage || space == Space::Uniform; }

BindingKind binding_kind(Space space, u16 buffer) {
  if (space == Space::Gds) return BindingKind::Gds;
  if (buffer == ir::kConstantsBuffer) return BindingKind::Constants;
  if (buffer == ir::kPageTableBuffer) return BindingKind::PageTable;
  if (buffer == ir::kDescriptorMapBuffer) return BindingKind::DescriptorMap;
  if (buffer == ir::kDescriptorHeapBuffer) return BindingKind::DescriptorHeap;
  if (buffer == ir::kMissingDescriptorsBuffer) return BindingKind::MissingDescriptors;
  if (buffer == ir::kLdsSpillBuffer) return BindingKind::LdsSpill;
  if (buffer == ir::kScratchSpillBuffer) return BindingKind::ScratchSpill;
  if (buffer == ir::kRingsBuffer) return BindingKind::Rings;
  return space == Space::Uniform ? BindingKind::UniformBuffer : BindingKind::StorageBuffer;
}

/// Nothing up to this instruction can run after a store to memory that a buffer may lie in.
ir::Value first_possible_store(const ir::Function& function) {
  if (function.uses(Op::Called)) return ir::Value{1};
  ir::Value outer_loop;
  for (ir::Value value{1}; value.id < function.size(); ++value.id) {
    const ir::Inst& inst = function[value];
    if (inst.op == Op::Loop && !outer_loop) outer_loop = value;
    if (inst.op == Op::EndLoop && inst.imm == outer_loop.id) outer_loop = {};
    if (!has(inst.op, ir::kEffect) || !has(inst.op, ir::kAccess | ir::kTexelAccess)) continue;
    const Space space =
        has(inst.op, ir::kAccess) ? ir::Access::unpack(inst.imm).space : Space::Global;
    if (space != Space::Shared && space != Space::Scratch) return outer_loop ? outer_loop : value;
  }
  return ir::Value{function.size()};
}

bool meets_after_store(const ir::Function& function) {
  ir::Value last_meeting;
  for (const ir::Value event : function.events) {
    const ir::Inst& inst = function[event];
    const bool is_barrier = inst.op == Op::Barrier || inst.op == Op::WaveBarrier;
    if (inst.op == Op::GroupAny || (is_barrier && inst.imm != ir::kOrdersSharedOnly))
      last_meeting = event;
  }
  return last_meeting && last_meeting.id > first_possible_store(function).id;
}

}  // namespace

Element element_of(const ir::Function& function, const ir::Inst& inst) {
  const u32 bytes_log2 = ir::Access::unpack(inst.imm).bytes_log2;
  if (bytes_log2 == 3) return Element::Qword;
  const ir::Type type = inst.op == Op::Store ? function[inst.args[2]].type : inst.type;
  return static_cast<Element>(bytes_log2 + type.count - 1);
}

MemoryVariables::MemoryVariables(Emitter& emitter, const ir::Liveness& live)
    : e_(emitter), fenced_(emitter.function.uses(Op::Fence)) {
  const ir::Function& function = e_.function;
  for (const ir::Value value : function.events) {
    const ir::Inst& inst = function[value];
    if (has(inst.op, ir::kAccess) && live[value] != 0) note_use(inst);
  }
  // A buffer's size may be wanted even though its only load is not.
  for (ir::Value value{1}; function.uses(Op::BufferSize) && value.id < function.size();
       ++value.id) {
    const ir::Inst& inst = function[value];
    if (inst.op == Op::BufferSize && live[value] != 0) {
      resource(ir::Access{.space = Space::Storage, .buffer = static_cast<u16>(inst.imm)});
    }
  }
  for (Resource& used : resources_) bind(used);
}

spv::StorageClass MemoryVariables::storage_class(Space space) {
  switch (space) {
    case Space::Uniform: return spv::StorageClassUniform;
    case Space::PushConstant: return spv::StorageClassPushConstant;
    case Space::Global:
    case Space::Constant: return spv::StorageClassPhysicalStorageBuffer;
    case Space::Shared: return spv::StorageClassWorkgroup;
    case Space::Scratch: return spv::StorageClassPrivate;
    default: return spv::StorageClassStorageBuffer;
  }
}

MemoryVariables::Resource& MemoryVariables::resource(ir::Access access) {
  const u16 buffer = has_buffers(access.space) ? access.buffer : 0;
  // The guest's buffers are numbered from 0, and there may be a thousand.
  if (access.space == Space::Storage && buffer < ir::kFirstSpecialBuffer) {
    if (buffer >= storage_places_.size()) storage_places_.resize(size_t{buffer} + 1, 0);
    if (storage_places_[buffer] != 0) return resources_[storage_places_[buffer] - 1];
    storage_places_[buffer] = static_cast<u16>(resources_.size() + 1);
  } else {
    for (const u16 place : other_places_) {
      Resource& known = resources_[place];
      if (known.space == access.space && known.buffer == buffer) return known;
    }
    other_places_.push_back(static_cast<u16>(resources_.size()));
  }
  return resources_.push_back(Resource{access.space, buffer});
}

void MemoryVariables::note_use(const ir::Inst& inst) {
  const auto access = ir::Access::unpack(inst.imm);
  if (ir::has_pointers(access.space)) {
    writes_through_pointers_ |= inst.op != Op::Load;
    return;
  }
  const Element element = element_of(e_.function, inst);
  Resource& used = resource(access);
  used.read |= inst.op != Op::Store;
  used.written |= inst.op != Op::Load;
  used.coherent |= is_coherent(access);
  used.aliased |= access.aliased;
  used.views |= 1U << static_cast<u32>(element);
  if (access.space == Space::Uniform || access.space == Space::PushConstant) {
    const auto offset = e_.function.constant(inst.args[1]);
    const u32 end = offset ? (*offset & ~3U) + element_size(element)
                           : std::max(e_.host.max_uniform_buffer_bytes & ~15U, 16U);
    used.bytes = std::max(used.bytes, end);
  }
}

void MemoryVariables::bind(Resource& used) {
  if (used.space == Space::PushConstant) e_.module.push_constant_bytes = used.bytes;
  if (!has_buffers(used.space) && used.space != Space::Gds) return;
  // Lanes that meet at a barrier may pass data through the buffer. A coherent load passes by the
  // nearest cache, which can make it many times slower.
  if (!meets_) meets_ = meets_after_store(e_.function);
  used.coherent |=
      used.space == Space::Gds || (*meets_ && ((used.read && used.written) || used.aliased));
  used.aliased |= used.written && std::popcount(used.views) > 1;

  std::vector<Binding>& bindings = e_.module.bindings;
  used.binding = e_.layout.first_binding + static_cast<u32>(bindings.size());
  Binding binding{.kind = binding_kind(used.space, used.buffer),
                  .binding = used.binding,
                  .read = used.read,
                  .written = used.written};
  switch (binding.kind) {
    case BindingKind::Constants: binding.bytes = used.bytes; break;
    case BindingKind::Gds: binding.bytes = ir::kGdsBytes; break;
    case BindingKind::LdsSpill: binding.bytes = ir::spill_bytes(e_.function.header); break;
    case BindingKind::ScratchSpill: binding.bytes = e_.function.header.spilled_scratch_bytes; break;
    case BindingKind::Rings: e_.rely_on(Feature::RobustBuffers); break;
    case BindingKind::MissingDescriptors:
      binding.bytes = kMissingDescriptorRecords * sizeof(MissingDescriptor);
      break;
    case BindingKind::PageTable: binding.written = writes_through_pointers_; break;
    case BindingKind::DescriptorHeap:
    case BindingKind::DescriptorMap: break;
    default: binding.index = used.buffer; e_.rely_on(Feature::RobustBuffers);
  }
  if (used.bytes > e_.host.max_uniform_buffer_bytes) {
    e_.refuse("the constants do not fit in a uniform buffer", ErrorKind::LimitExceeded);
  }
  bindings.push_back(binding);
}

Id MemoryVariables::variable(ir::Access access, Element element) {
  Resource& used = resource(access);
  Id& id = used.variables[static_cast<u32>(element)];
  return id != 0 ? id : id = declare(used, element);
}

Id MemoryVariables::declare(const Resource& used, Element element) {
  Writer& writer = e_.writer;
  const spv::StorageClass storage = storage_class(used.space);
  const ir::Header& header = e_.function.header;
  Id type = 0;
  switch (used.space) {
    case Space::Shared:
    case Space::Scratch: {
      const u32 bytes = used.space == Space::Shared ? header.shared_bytes : header.scratch_bytes;
      const Id length = e_.uint_constant(divide_up(bytes, 4U));
      return writer.variable(storage, writer.type(spv::OpTypeArray, {e_.uint_type(), length}));
    }
    case Space::PushConstant:
      return writer.variable(
          storage, block(fixed_array(element, used.bytes), e_.layout.push_constant_offset));
    case Space::Uniform: type = block(fixed_array(element, used.bytes), 0); break;
    default:
      Id& shared_type = storage_blocks_[static_cast<u32>(element)];
      if (shared_type == 0) {
        const Id array = writer.distinct_type(spv::OpTypeRuntimeArray, {element_type(element)});
        writer.decorate(array, spv::DecorationArrayStride, {element_size(element)});
        shared_type = block(array, 0);
      }
      type = shared_type;
  }

  const Id id = writer.variable(storage, type);
  writer.decorate(id, spv::DecorationDescriptorSet, {e_.layout.set});
  writer.decorate(id, spv::DecorationBinding, {used.binding});
  if (used.space == Space::Uniform) return id;
  // Mesa moves the loads of a NonWritable buffer past any store, whatever Aliased says.
  if (!used.written && !used.aliased) writer.decorate(id, spv::DecorationNonWritable);
  if (used.coherent) writer.decorate(id, spv::DecorationCoherent);
  if (used.aliased) writer.decorate(id, spv::DecorationAliased);
  return id;
}

Id MemoryVariables::fixed_array(Element element, u32 bytes) {
  const Id member = element_type(element);
  const Id length = e_.uint_constant(divide_up(bytes, element_size(element)));
  const Id array = e_.writer.distinct_type(spv::OpTypeArray, {member, length});
  e_.writer.decorate(array, spv::DecorationArrayStride, {element_size(element)});
  return array;
}

Id MemoryVariables::block(Id member, u32 offset) {
  const Id type = e_.writer.distinct_type(spv::OpTypeStruct, {member});
  e_.writer.decorate(type, spv::DecorationBlock);
  e_.writer.decorate_member(type, 0, spv::DecorationOffset, {offset});
  return type;
}

Id MemoryVariables::coherent_block(Element element) {
  Id& type = coherent_blocks_[static_cast<u32>(element)];
  if (type == 0) {
    type = block(element_type(element), 0);
    e_.writer.decorate_member(type, 0, spv::DecorationCoherent);
  }
  return type;
}

Id MemoryVariables::other_element_type(Element element) {
  switch (element) {
    case Element::Byte:
      e_.require(Feature::Storage8);
      e_.writer.capability(spv::CapabilityStorageBuffer8BitAccess);
      return e_.writer.type(spv::OpTypeInt, {8, 0});
    case Element::Short:
      e_.require(Feature::Storage16);
      e_.writer.capability(spv::CapabilityStorageBuffer16BitAccess);
      return e_.writer.type(spv::OpTypeInt, {16, 0});
    case Element::Qword:
      e_.require(Feature::Int64);
      e_.require(Feature::BufferAtomics64);
      e_.writer.capability(spv::CapabilityInt64Atomics);
      return e_.type(ir::kB64);
    default: return e_.uint_type(element_size(element) / 4);
  }
}

}  // namespace relane::spirv
