#include "pipeline/usc_bindings.hpp"

#include <algorithm>

#include "ir/liveness.hpp"
#include "ir/memory.hpp"
#include "support/error.hpp"
#include "usc/register_map.hpp"

namespace relane::usc {
namespace {

/// No buffer has this number.
constexpr u32 kGdsNumber = 1 << 16;

u32 buffer_number_of(ir::Space space, u32 buffer) {
  return space == ir::Space::Gds ? kGdsNumber : buffer;
}

std::optional<Binding> binding_for_buffer(const ir::Header& header, u32 number) {
  switch (number) {
    case kGdsNumber: return Binding{.kind = BindingKind::Gds, .bytes = ir::kGdsBytes};
    case ir::kConstantsBuffer: return Binding{.kind = BindingKind::Constants};
    case ir::kFaultsBuffer: return Binding{.kind = BindingKind::Faults, .bytes = kFaultBufferBytes};
    case ir::kDescriptorMapBuffer: return Binding{.kind = BindingKind::DescriptorMap};
    case ir::kLdsSpillBuffer:
      return Binding{.kind = BindingKind::LdsSpill, .bytes = ir::spill_bytes(header)};
    default:
      if (number >= ir::kFirstSpecialBuffer) return std::nullopt;
      return Binding{.kind = BindingKind::StorageBuffer, .index = number};
  }
}

}  // namespace

Result<GuestBuffers> GuestBuffers::bind(const ir::Function& function,
                                        std::vector<Binding>& bindings) {
  GuestBuffers buffers;
  const ir::Liveness live = ir::find_live(function);
  for (ir::Value value{1}; value.id < function.size(); ++value.id) {
    const ir::Inst& inst = function[value];
    const bool accesses = has(inst.op, ir::kAccess);
    if (live[value] == 0 || (!accesses && inst.op != ir::Op::BufferSize)) continue;
    const ir::Access access =
        accesses ? ir::Access::unpack(inst.imm)
                 : ir::Access{.space = ir::Space::Storage, .buffer = u16(inst.imm)};
    const u32 end =
        accesses ? function.constant(inst.args[1]).value_or(0) + ir::span_of(function, inst) : 0;
    if (access.space == ir::Space::PushConstant) {
      buffers.push_constant_bytes_ = std::max(buffers.push_constant_bytes_, end);
      continue;
    }
    if (access.space > ir::Space::Storage && access.space != ir::Space::Gds) continue;

    const u32 number = buffer_number_of(access.space, access.buffer);
    const auto [place, is_new] = buffers.bindings_.try_emplace(number, u32(bindings.size()));
    if (is_new) {
      const std::optional<Binding> binding = binding_for_buffer(function.header, number);
      if (!binding) {
        return fail(ErrorKind::Unsupported,
                    "the USC back end does not support descriptor heaps, or rings between stages");
      }
      bindings.emplace_back(*binding).binding = place->second;
    }
    Binding& binding = bindings[place->second];
    binding.read |= accesses && inst.op != ir::Op::Store;
    binding.written |= accesses && inst.op != ir::Op::Load;
    if (binding.kind == BindingKind::Constants) binding.bytes = std::max(binding.bytes, end);
  }
  return buffers;
}

Placement GuestBuffers::operator()(ir::Space space, u32 buffer) const {
  Placement placement = descriptor_placement(Content::Buffer);
  placement.binding = bindings_.at(buffer_number_of(space, buffer));
  return placement;
}

}  // namespace relane::usc
