// What scalar and vector memory instructions read alike.
#include <algorithm>

#include "lift/memory/memory.hpp"

namespace relane::lift {

ir::AtomicOp atomic_in_ir(isa::AtomicOp op) {
  switch (op) {
    case isa::AtomicOp::Swap:
    case isa::AtomicOp::ConditionalSwap: break;
    case isa::AtomicOp::CompareSwap: return ir::AtomicOp::CompareSwap;
    case isa::AtomicOp::Add: return ir::AtomicOp::Add;
    case isa::AtomicOp::Sub: return ir::AtomicOp::Sub;
    case isa::AtomicOp::ReverseSub: return ir::AtomicOp::ReverseSub;
    case isa::AtomicOp::ClampedSub: return ir::AtomicOp::ClampedSub;
    case isa::AtomicOp::SMin: return ir::AtomicOp::MinS;
    case isa::AtomicOp::UMin: return ir::AtomicOp::MinU;
    case isa::AtomicOp::SMax: return ir::AtomicOp::MaxS;
    case isa::AtomicOp::UMax: return ir::AtomicOp::MaxU;
    case isa::AtomicOp::And: return ir::AtomicOp::And;
    case isa::AtomicOp::Or: return ir::AtomicOp::Or;
    case isa::AtomicOp::Xor: return ir::AtomicOp::Xor;
    case isa::AtomicOp::Inc: return ir::AtomicOp::Increment;
    case isa::AtomicOp::Dec: return ir::AtomicOp::Decrement;
    case isa::AtomicOp::MaskOr: return ir::AtomicOp::MaskOr;
    case isa::AtomicOp::Wrap: return ir::AtomicOp::Wrap;
    case isa::AtomicOp::FCompareSwap: return ir::AtomicOp::FCompareSwap;
    case isa::AtomicOp::FAdd: return ir::AtomicOp::FAdd;
    case isa::AtomicOp::FMin: return ir::AtomicOp::FMin;
    case isa::AtomicOp::FMax: return ir::AtomicOp::FMax;
  }
  return ir::AtomicOp::Swap;
}

void check_atomic_mode(Context& context, const isa::Instruction& instruction) {
  const ir::AtomicOp op = atomic_in_ir(instruction.info().atomic);
  if (op < ir::AtomicOp::FCompareSwap) return;
  const isa::Mode now = context.mode();
  const isa::Mode entry = context.launch.mode;
  if (now.keeps_input_denormals32() != entry.keeps_input_denormals32() ||
      now.keeps_output_denormals32() != entry.keeps_output_denormals32() ||
      now.keeps_input_denormals16_64() != entry.keeps_input_denormals16_64()) {
    context.refuse("a float atomic under another denormal mode than the shader started in");
  }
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
  return b.compose(std::span(values).first(count));
}

ir::Value read_buffer_descriptor(Context& context, const isa::Instruction& instruction) {
  std::array<ir::Value, 4> words;
  for (u32 i = 0; i < words.size(); ++i)
    words[i] = context.read(instruction, instruction.resource(), i);
  return context.b.compose(words);
}

}  // namespace relane::lift
