// Types and constants.
#include <algorithm>

#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {
namespace {

Type number_type(Context& c, const Instruction& inst) {
  const bool is_float = inst.opcode == spv::Op::OpTypeFloat;
  if (inst[0] != 32 && (is_float || (inst[0] != 8 && inst[0] != 64))) {
    c.refuse(fmt::format("{}-bit {}", inst[0], is_float ? "floats" : "integers"));
  }
  return {.kind = inst.opcode,
          .scalar = inst[0] == 64 ? ir::kB64 : ir::kB32,
          .is_float = is_float,
          .is_signed = inst[1] != 0,
          .is_byte = inst[0] == 8,
          .size = 1};
}

u32 capped_size(u64 size) { return size == 0 || size > kMaxScalars ? Type{}.size : u32(size); }

Type sequence_type(Context& c, const Instruction& inst, u32 count) {
  const Type& element = c.type(inst[0]);
  if (inst.opcode == spv::Op::OpTypeVector || inst.opcode == spv::Op::OpTypeMatrix) {
    const bool fits = inst.opcode == spv::Op::OpTypeVector ? element.is_scalar()
                                                           : element.kind == spv::Op::OpTypeVector;
    c.require(fits && count >= 2 && count <= 4, "a vector or a matrix has an impossible shape");
  }
  return {.kind = inst.opcode,
          .element = inst[0],
          .count = count,
          .size = capped_size(u64{count} * element.size),
          .depth = element.depth + 1};
}

Type struct_type(Context& c, const Instruction& inst) {
  Type type{.kind = inst.opcode, .count = inst.size(), .members = inst.operands};
  u64 size = 0;
  for (const Id member : inst.operands) {
    size += c.type(member).size;
    type.depth = std::max(type.depth, c.type(member).depth + 1);
  }
  type.size = capped_size(size);
  return type;
}

std::optional<Type> declared_type(Context& c, const Instruction& inst) {
  using enum spv::Op;
  switch (inst.opcode) {
    case OpTypeBool: return Type{.kind = inst.opcode, .scalar = ir::kBool, .size = 1};
    case OpTypeInt:
    case OpTypeFloat: return number_type(c, inst);
    case OpTypeVector:
    case OpTypeMatrix: return sequence_type(c, inst, inst[1]);
    case OpTypeArray: return sequence_type(c, inst, c.constant(inst[1]));
    case OpTypeRuntimeArray: return sequence_type(c, inst, 0);
    case OpTypeStruct: return struct_type(c, inst);
    case OpTypePointer: return Type{.kind = inst.opcode, .element = inst[1]};
    case OpTypeVoid:
    case OpTypeFunction: return Type{.kind = inst.opcode};
    default: return std::nullopt;
  }
}

Value constant_of(Context& c, ir::Type type, u64 bits) {
  if (type == ir::kBool) return ir::Builder::boolean(bits != 0);
  return type == ir::kB64 ? c.b.constant64(bits) : c.b.constant(low_half(bits));
}

void read_specialised_operation(Context& c, Instruction inst) {
  if (!c.require(inst.size() > 0, "a constant's operation is missing")) return;
  inst.opcode = static_cast<spv::Op>(inst[0]);
  inst.operands = inst.operands.subspan(1);
  c.require(read_arithmetic(c, inst) || read_composite(c, inst),
            "a constant's operation is unknown");
}

}  // namespace

bool read_declaration(Context& c, const Instruction& inst) {
  using enum spv::Op;
  if (const std::optional<Type> type = declared_type(c, inst)) {
    c.define_type(inst.result, *type);
    return true;
  }
  switch (inst.opcode) {
    case OpUndef: c.define(c.undefined(inst.type)); break;
    case OpConstantTrue:
    case OpSpecConstantTrue: c.define({ir::Builder::kTrue}); break;
    case OpConstantFalse:
    case OpSpecConstantFalse: c.define({ir::Builder::kFalse}); break;
    case OpConstant:
    case OpSpecConstant:
      c.define({constant_of(c, c.type(inst.type).scalar, join_halves(inst[0], inst[1]))});
      break;
    case OpConstantNull: {
      Values zeroes;
      for (const ir::Type type : c.scalars_of(inst.type)) zeroes.push_back(constant_of(c, type, 0));
      c.define(zeroes);
      break;
    }
    case OpSpecConstantOp: read_specialised_operation(c, inst); break;
    default: return false;
  }
  return true;
}

}  // namespace relane::spirv_reader
