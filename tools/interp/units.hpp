#pragma once

#include <optional>

#include "interp/machine.hpp"

// One function for each family of instructions. When it is called, the program counter already
// points past the instruction.
namespace relane::interp {

void execute_control(Wave& wave, const isa::Instruction& instruction);
Result<void> execute_system(Machine& machine, Wave& wave, const isa::Instruction& instruction);

void execute_scalar_alu(Wave& wave, const isa::Instruction& instruction);
void execute_scalar_compare(Wave& wave, const isa::Instruction& instruction);
void execute_save_exec(Wave& wave, const isa::Instruction& instruction);

void execute_vector_alu(const Machine& machine, Wave& wave, const isa::Instruction& instruction);
void execute_vector_compare(Wave& wave, const isa::Instruction& instruction);

void execute_cross_lane(Machine& machine, Wave& wave, const isa::Instruction& instruction);
/// What DPP or DPP8 gives a lane as src0; nothing if the lane is not to be written.
std::optional<u32> read_through_dpp(const Wave& wave, const isa::Instruction& instruction,
                                    u32 lane);

Result<void> execute_ray_intersection(Machine& machine, Wave& wave,
                                      const isa::Instruction& instruction);

/// Loads, stores and atomics, but for those on images.
Result<void> execute_memory(Machine& machine, Wave& wave, const isa::Instruction& instruction);

}  // namespace relane::interp
