// SMEM: accesses that a wave makes once, whatever EXEC holds, and the control of caches.
#include "ir/memory.hpp"
#include "lift/memory.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;

Value scalar_pointer(Context& context, const isa::Instruction& instruction) {
  constexpr u32 kScratchOffsetShift = 6;
  ir::Builder& b = context.b;
  Value pointer = context.read64(instruction, instruction.resource());
  if (instruction.scalar_offset().present()) {
    Value offset = ir::zero_extend(b, context.read(instruction, instruction.scalar_offset()));
    if (instruction.info().space == isa::Space::ScalarScratch) {
      offset = b.shl(offset, kScratchOffsetShift);
    }
    pointer = b.add(pointer, offset);
  }
  // Only gfx10's immediate is signed.
  const auto unsigned_immediate = static_cast<u32>(instruction.immediate);
  return ir::advance(b, pointer,
                     instruction.gfx10 ? i64{instruction.immediate} : unsigned_immediate);
}

Value scalar_access(Context& context, const isa::Instruction& instruction, Value predicate,
                    Value data) {
  ir::Builder& b = context.b;
  const isa::OpcodeInfo& info = instruction.info();
  const bool atomic = info.family == isa::Family::Atomic;
  const ir::Type type = atomic ? b.type_of(data).element()
                        : data ? ir::kVoid
                               : ir::vector_of(ir::kB32, info.bytes / 4);
  const bool coherent = instruction.glc && !atomic;
  if (info.space == isa::Space::ScalarBuffer) {
    Value offset = b.constant(static_cast<u32>(instruction.immediate));
    if (instruction.scalar_offset().present()) {
      offset = b.add(context.read(instruction, instruction.scalar_offset()), offset);
    }
    const Value descriptor = read_buffer_descriptor(context, instruction);
    const Value place = b.compose(std::array{b.constant(0), offset, b.constant(0)});
    const ir::BufferAccess access{
        .coherent = coherent, .atomic = atomic_in_ir(info.atomic), .scalar = true};
    return b.make({.op = atomic ? Op::BufferAtomic
                         : data ? Op::BufferStore
                                : Op::ScalarBufferLoad,
                   .type = type,
                   .imm = access.pack(),
                   .args = {predicate, descriptor, place, data}});
  }

  const Value pointer = scalar_pointer(context, instruction);
  const ir::Access access{.space = data ? ir::Space::Global : ir::Space::Constant,
                          .coherent = coherent,
                          .atomic = atomic_in_ir(info.atomic),
                          .align_log2 = 2};
  if (!data) return ir::load(b, access, type, predicate, pointer);
  if (!atomic) {
    ir::store(b, access, predicate, pointer, data);
    return {};
  }
  const Value first = b.component(data, 0);
  return ir::atomic(b, access, predicate, pointer, first,
                    b.type_of(data).count > 1 ? b.component(data, 1) : Value{});
}

}  // namespace

void lift_scalar_memory(Context& context, const isa::Instruction& instruction) {
  ir::Builder& b = context.b;
  const isa::Operand& dst = instruction.dst;
  if (instruction.info().family == isa::Family::Load) {
    const Value loaded = scalar_access(context, instruction, ir::Builder::kTrue, {});
    for (u32 i = 0; i < dst.size; ++i) context.write(dst, b.component(loaded, i), i);
    return;
  }

  const Value first_lane = b.eq(b.op(Op::LaneId), 0);
  b.op(Op::WaveBarrier);
  const Value old =
      scalar_access(context, instruction, first_lane, read_memory_data(context, instruction));
  b.op(Op::WaveBarrier);
  b.op(Op::ForgetScalars);
  if (!old || !dst.present()) return;
  const auto broadcast = [&](Value word) { return b.op(Op::ReadLane, word, b.constant(0)); };
  context.write(dst, broadcast(ir::low_word(b, old)), 0);
  if (b.type_of(old) == ir::kB64) context.write(dst, broadcast(b.high(old)), 1);
}

void lift_cache_control(Context& context, const isa::Instruction& instruction) {
  switch (instruction.opcode) {
    case isa::Opcode::s_dcache_inv:
    case isa::Opcode::s_dcache_inv_vol: context.b.op(Op::ForgetScalars); break;
    // These acquire from the whole device. buffer_gl0_inv goes no further than the workgroup, whose
    // memory its barrier orders.
    case isa::Opcode::s_gl1_inv:
    case isa::Opcode::buffer_gl1_inv:
    case isa::Opcode::buffer_wbinvl1:
    case isa::Opcode::buffer_wbinvl1_vol: context.b.op(Op::Fence); break;
    default: break;
  }
}

}  // namespace relane::lift
