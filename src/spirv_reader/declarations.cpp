// Types and constants.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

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
          .size = 1,
          .words = inst[0] == 64 ? 2U : 1U};
}

u32 capped_size(u64 size) { return size == 0 || size > kMaxScalars ? Type{}.size : u32(size); }
u32 capped_words(u64 words) {
  return words == 0 || words > Type{}.words ? Type{}.words : u32(words);
}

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
          .depth = element.depth + 1,
          .words = capped_words(u64{count} * element.words)};
}

Type struct_type(Context& c, const Instruction& inst) {
  Type type{.kind = inst.opcode, .count = inst.size(), .members = inst.operands};
  u64 size = 0;
  u64 words = 0;
  for (const Id member : inst.operands) {
    size += c.type(member).size;
    words += c.type(member).words;
    type.depth = std::max(type.depth, c.type(member).depth + 1);
  }
  type.size = capped_size(size);
  type.words = capped_words(words);
  return type;
}

Type pointer_type(const Instruction& inst) {
  if (spv::StorageClass(inst[0]) != spv::StorageClass::PhysicalStorageBuffer) {
    return {.kind = inst.opcode, .element = inst[1]};
  }
  return {.kind = inst.opcode, .scalar = ir::kB64, .element = inst[1], .size = 1, .words = 2};
}

u32 array_length(Context& c, Id id) {
  const std::optional<u64> wide = c.b.function().constant64(c.values(id)[0]);
  return wide ? low_half(std::min<u64>(*wide, ~0U)) : c.constant(id);
}

std::optional<Type> declared_type(Context& c, const Instruction& inst) {
  using enum spv::Op;
  switch (inst.opcode) {
    case OpTypeBool: return Type{.kind = inst.opcode, .scalar = ir::kBool, .size = 1, .words = 1};
    case OpTypeImage:
    case OpTypeSampler: return Type{.kind = inst.opcode, .scalar = ir::kB32, .size = 1, .words = 1};
    // Its image, then its sampler.
    case OpTypeSampledImage:
      c.require(c.type(inst[0]).kind == OpTypeImage, "a sampled image has no image");
      return sequence_type(c, inst, 2);
    case OpTypeInt:
    case OpTypeFloat: return number_type(c, inst);
    case OpTypeVector:
    case OpTypeMatrix: return sequence_type(c, inst, inst[1]);
    case OpTypeArray: return sequence_type(c, inst, array_length(c, inst[1]));
    case OpTypeRuntimeArray: return sequence_type(c, inst, 0);
    case OpTypeStruct: return struct_type(c, inst);
    case OpTypePointer: return pointer_type(inst);
    case OpTypeVoid:
    case OpTypeFunction: return Type{.kind = inst.opcode};
    default: return std::nullopt;
  }
}

Value constant_of(Context& c, ir::Type type, u64 bits) {
  if (type == ir::kBool) return ir::Builder::boolean(bits != 0);
  return type == ir::kB64 ? c.b.constant64(bits) : c.b.constant(low_half(bits));
}

u64 bits_of_number(Context& c, const Type& type, u32 id, double number) {
  if (type.scalar == ir::kBool) return number != 0 ? 1 : 0;
  const int width = type.scalar == ir::kB64 ? 64 : type.is_byte ? 8 : 32;
  // Either sign will do, as it does for the bits.
  const bool fits = type.is_float ? std::abs(number) <= std::numeric_limits<float>::max()
                                  : number == std::trunc(number) && number < std::ldexp(1, width) &&
                                        number >= -std::ldexp(1, width - 1);
  if (!fits) {
    c.fail(ErrorKind::InvalidInput, "specialisation constant {} is a {}-bit {}, which cannot be {}",
           id, width, type.is_float ? "float" : "integer", number);
    return 0;
  }
  if (type.is_float) return std::bit_cast<u32>(static_cast<float>(number));
  return number < 0 ? static_cast<u64>(static_cast<i64>(number)) : static_cast<u64>(number);
}

/// The caller's last word on it replaces `bits`.
void define_constant(Context& c, const Instruction& inst, u64 bits) {
  const Type& type = c.type(inst.type);
  const std::optional<u32> id = c.module.decoration(inst.result, spv::Decoration::SpecId);
  if (id) c.spend(c.options.constants.size());
  for (size_t i = 0; id && i < c.options.constants.size(); ++i) {
    const auto& [given_id, value] = c.options.constants[i];
    if (given_id != *id) continue;
    const double* number = std::get_if<double>(&value);
    bits = number != nullptr ? bits_of_number(c, type, *id, *number) : std::get<u64>(value);
  }
  c.define({constant_of(c, type.scalar, bits)});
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
  if (inst.opcode == OpTypeForwardPointer) {
    const Instruction& pointer = c.module.definition(inst[0]);
    if (c.require(pointer.opcode == OpTypePointer, "a forward pointer has no type")) {
      c.define_type(inst[0], pointer_type(pointer));
    }
    return true;
  }
  if (inst.opcode == OpTypePointer && c.has_type(inst.result)) return true;
  if (const std::optional<Type> type = declared_type(c, inst)) {
    c.define_type(inst.result, *type);
    return true;
  }
  switch (inst.opcode) {
    case OpUndef: c.define(c.undefined(inst.type)); break;
    case OpConstantTrue:
    case OpSpecConstantTrue: define_constant(c, inst, 1); break;
    case OpConstantFalse:
    case OpSpecConstantFalse: define_constant(c, inst, 0); break;
    case OpConstant:
    case OpSpecConstant: define_constant(c, inst, join_halves(inst[0], inst[1])); break;
    case OpConstantNull: {
      // One that is too large for a value may still be what a variable in memory starts as.
      if (c.type(inst.type).size > kMaxScalars) break;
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
