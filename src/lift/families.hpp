// The handlers of the instruction families. Each lifts one instruction, or refuses it.
#pragma once

#include "isa/instruction.hpp"
#include "lift/context.hpp"

namespace relane::lift {

/// Any instruction that does not change the program counter.
void lift_instruction(Context& context, const isa::Instruction& instruction);

/// Lifts plain instructions from `first` on, with EXEC looked up once. It stops after one that is
/// refused, and returns the last that it lifted.
const isa::Instruction* lift_plain_run(Context& context, const isa::Instruction* first,
                                       const isa::Instruction* end);

/// Moves, selects and bitwise logic, which carry masks. False for any other instruction.
bool lift_scalar_logic(Context& context, const isa::Instruction& instruction);
bool carries_masks(isa::Opcode opcode);
/// A scalar compare of a mask with zero, which is a vote. False for any other compare.
bool lift_mask_test(Context& context, const isa::Instruction& instruction);
void lift_save_exec(Context& context, const isa::Instruction& instruction);
/// The movrel family.
void lift_indexed_move(Context& context, const isa::Instruction& instruction);
void lift_cross_lane(Context& context, const isa::Instruction& instruction);
void lift_count_below(Context& context, const isa::Instruction& instruction);
/// Moves src[0] between lanes, for the handler that follows.
void begin_dpp(Context& context, const isa::Instruction& instruction);
void lift_system(Context& context, const isa::Instruction& instruction);
/// LDS and GDS, ds_append and ds_consume included.
void lift_data_share(Context& context, const isa::Instruction& instruction);
void lift_ordered_count(Context& context, const isa::Instruction& instruction);
/// The `lds_direct` operand.
ir::Value read_lds_directly(Context& context);
void lift_hardware_register(Context& context, const isa::Instruction& instruction);
void lift_ray_intersection(Context& context, const isa::Instruction& instruction);
void lift_image(Context& context, const isa::Instruction& instruction);

/// Sets the registers that a wave starts with, EXEC included.
void start_wave(Context& context);
void set_mode_field(Context& context, ir::Value bits, u32 first, u32 width);
/// A B64.
ir::Value read_clock(Context& context);
/// How many of the wave's lanes have `mask`.
ir::Value count_lanes(Context& context, ir::Value mask);
/// The B64 guest address of an offset in the code.
ir::Value code_address_of(ir::Builder& b, u32 offset);

}  // namespace relane::lift
