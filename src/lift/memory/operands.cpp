// What scalar and vector memory instructions read alike.
#include <algorithm>

#include "ir/proviso.hpp"
#include "lift/memory/memory.hpp"

namespace relane::lift {

ir::Value under_launch_mode(Context& context, const isa::Instruction& instruction, ir::Value data) {
  constexpr u32 kDenormalBits = 0x70;
  const isa::OpcodeInfo& info = instruction.info();
  const bool is_plain = info.family != isa::Family::Atomic ||
                        ir::atomic_of(info.atomic) < ir::AtomicOp::FCompareSwap ||
                        context.modes.is_known(context.registers[kModeRegister].value,
                                               kDenormalBits, context.launch.mode.bits);
  return is_plain ? data : ir::with_proviso(context.b, Approximation::HostDenormals, data);
}

ir::Value read_memory_data(Context& context, const isa::Instruction& instruction) {
  ir::Builder& b = context.b;
  const isa::OpcodeInfo& info = instruction.info();
  const isa::Operand& data = instruction.data();
  const auto dword = [&](u32 index) { return context.read(instruction, data, index); };
  std::array<ir::Value, 4> values;
  u32 count = 0;
  if (info.family == isa::Family::Atomic && info.bytes == 8) {
    for (; 2 * count < data.size; ++count) {
      const ir::Value low = dword(2 * count);
      values[count] = b.pack(low, dword(2 * count + 1));
    }
  } else if (info.has(isa::kD16)) {
    // What lies above a half is ignored.
    const u32 first = info.has(isa::kHigh) ? 1 : 0;
    for (; count < std::max<u32>(info.components, 1); ++count) {
      values[count] = b.shr(dword(count / 2), 16 * ((first + count) % 2));
    }
  } else {
    for (; count < data.size; ++count) values[count] = dword(count);
  }
  if (count != 0) values[0] = under_launch_mode(context, instruction, values[0]);
  return b.compose(std::span(values).first(count));
}

ir::Value read_buffer_descriptor(Context& context, const isa::Instruction& instruction) {
  const u32 first = instruction.resource().index;
  return context.b.compose(std::array{context.scalar(first), context.scalar(first + 1),
                                      context.scalar(first + 2), context.scalar(first + 3)});
}

}  // namespace relane::lift
