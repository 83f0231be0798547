// Arithmetic: the handlers that families.cpp calls, and the parts that they are made of.
#pragma once

#include "lift/alu/operands.hpp"

namespace relane::lift {

void lift_scalar_alu(Context& context, const isa::Instruction& instruction);
void lift_scalar_compare(Context& context, const isa::Instruction& instruction);
void lift_vector_alu(Context& context, const isa::Instruction& instruction);
/// What that comes to for a plain instruction, once the context has its lanes.
void lift_plain_alu(Context& context, const isa::Instruction& instruction);
void lift_vector_compare(Context& context, const isa::Instruction& instruction);

// Each gives what is to be written to `dst`, or one half of it for a packed operation; or nothing
// if the opcode belongs to another.
ir::Value integer_result(Operands& operands);
/// Operations on the bytes, nibbles or halves of a dword.
ir::Value media_result(Operands& operands);
ir::Value halves_result(Operands& operands);
ir::Value float_result(Operands& operands);
ir::Value conversion_result(Operands& operands);
ir::Value transcendental_result(Operands& operands);
ir::Value division_result(Operands& operands);

/// Whether the float `bits`, of `type`, is in one of the classes that `classes` lists.
ir::Value is_in_class(ir::Builder& b, isa::Type type, ir::Value bits, ir::Value classes);

}  // namespace relane::lift
