#include "lift/alu/operands.hpp"

namespace relane::lift {

using ir::Op;
using ir::Value;

Value Operands::part_of(const isa::Operand& source, Value whole) {
  const isa::Select select = high_half ? source.select_hi : source.select;
  const u32 first = isa::select_shift(select);
  const u32 width = isa::select_width(select);
  if (width == 16 && is_narrow(source.type)) return b.shr(whole, first);
  return source.sext ? b.signed_field(whole, first, width) : b.field(whole, first, width);
}

Value Operands::read_selected(u32 i) {
  const isa::Operand& source = instruction.src[i];
  if (source.size == 2) return context.read64(instruction, source);
  const Value whole = context.read(instruction, source);
  return source.select == isa::Select::Dword ? whole : part_of(source, whole);
}

Value Operands::read_integer(u32 i) {
  const isa::Operand& source = instruction.src[i];
  if (!source.present()) return {};
  return source.abs || source.neg || is_narrow(source.type) ? modified(i) : read_selected(i);
}

Value Operands::modified(u32 i) {
  const isa::Operand& source = instruction.src[i];
  const Value bits = selected(i);
  const bool narrow = is_narrow(source.type);
  if (!narrow && !source.abs && !source.neg) return bits;
  const bool wide = source.size == 2;
  const u32 sign = narrow ? 0x8000 : 0x8000'0000;
  Value top = wide ? b.high(bits) : bits;
  if (source.abs) top = b.bit_and(top, ~sign);
  if (negated(i)) top = b.bit_xor(top, sign);
  if (wide) return b.pack(b.low(bits), top);
  if (!narrow) return top;
  return isa::is_signed(source.type) ? b.signed_field(top, 0, 16) : b.bit_and(top, 0xffff);
}

void Operands::write_other(Value result) {
  const isa::Operand& dst = instruction.dst;
  if (dst.size == 2) return context.write64(dst, result);
  if (dst.select == isa::Select::Dword) return context.write(dst, b.bit_and(result, 0xffff));
  const u32 first = isa::select_shift(dst.select);
  const u32 width = isa::select_width(dst.select);
  switch (instruction.unused) {
    case isa::Unused::Zero: result = b.shl(b.field(result, 0, width), first); break;
    case isa::Unused::SignExtend: result = b.shl(b.signed_field(result, 0, width), first); break;
    case isa::Unused::Preserve: {
      const Value old = context.vector(dst.index);
      result = b.op(Op::Insert, old, result, b.constant(first), b.constant(width));
      break;
    }
  }
  context.write(dst, result);
}

}  // namespace relane::lift
