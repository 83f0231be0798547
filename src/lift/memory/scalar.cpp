// SMEM: accesses that a wave makes once, whatever EXEC holds, and the control of caches.
#include <algorithm>

#include "ir/memory.hpp"
#include "lift/memory/memory.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;

/// Each part of the address loses its low two bits: the last one's go when the sum is rounded down.
Value scalar_pointer(Context& context, const isa::Instruction& instruction) {
  constexpr u32 kScratchOffsetShift = 6;
  ir::Builder& b = context.b;
  Value pointer = context.read64(instruction, instruction.resource());
  if (instruction.scalar_offset().present()) {
    const Value offset = context.read(instruction, instruction.scalar_offset());
    if (instruction.info().space == isa::Space::ScalarScratch) {
      pointer = b.add(pointer, b.shl(ir::zero_extend(b, offset), kScratchOffsetShift));
    } else if (const auto known = b.function().constant(offset)) {
      pointer = ir::advance(b, pointer, *known & ~3U);
    } else {
      const Value start = ir::round_down(b, pointer, 4);
      pointer = b.add(start, ir::zero_extend(b, offset));
    }
  }
  const i32 immediate = instruction.immediate & ~3;
  return ir::advance(
      b, pointer,
      instruction.traits().signed_scalar_offsets ? i64{immediate} : static_cast<u32>(immediate));
}

/// The index, the offset and the scalar offset. The last is a constant, and zero unless the offset
/// is a variable.
Value scalar_buffer_place(Context& context, const isa::Instruction& instruction) {
  ir::Builder& b = context.b;
  if (instruction.traits().signed_scalar_offsets && instruction.immediate < 0) {
    context.refuse("a negative offset into a scalar buffer is reserved");
  }
  const Value zero = b.constant(0);
  const u32 immediate = static_cast<u32>(instruction.immediate) & ~3U;
  const Value offset = instruction.scalar_offset().present()
                           ? context.read(instruction, instruction.scalar_offset())
                           : zero;
  if (const auto known = b.function().constant(offset)) {
    const u32 sum = std::min(*known, ~immediate) + immediate;
    return b.compose(std::array{zero, b.constant(sum & ~3U), zero});
  }
  return b.compose(std::array{zero, offset, b.constant(immediate)});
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
    const Value descriptor = read_buffer_descriptor(context, instruction);
    const Value place = scalar_buffer_place(context, instruction);
    const ir::BufferAccess access{
        .coherent = coherent, .atomic = ir::atomic_of(info.atomic), .scalar = true};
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
                          .atomic = ir::atomic_of(info.atomic),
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
  const auto wait = [&](u32 kind) { context.b.op_imm(Op::Wait, kind); };
  switch (instruction.opcode) {
    case isa::Opcode::s_dcache_inv:
    case isa::Opcode::s_dcache_inv_vol: context.b.op(Op::ForgetScalars); break;
    case isa::Opcode::s_waitcnt:
      // A count of 15 waits for nothing.
      if (const auto count = instruction.immediate & 15;
          !instruction.traits().counts_stores_apart && count != 15) {
        wait(static_cast<u32>(count));
      }
      break;
    case isa::Opcode::s_waitcnt_vscnt: wait(ir::kWaitsForStores); break;
    case isa::Opcode::buffer_gl0_inv: wait(ir::kEmptiesGroupCache); break;
    // These acquire from the whole device.
    case isa::Opcode::s_gl1_inv:
    case isa::Opcode::buffer_gl1_inv:
    case isa::Opcode::buffer_wbinvl1:
    case isa::Opcode::buffer_wbinvl1_vol: context.b.op(Op::Fence); break;
    default: break;
  }
}

}  // namespace relane::lift
