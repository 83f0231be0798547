// How far an index in M0 can reach.
#pragma once

#include "isa/instruction.hpp"
#include "isa/launch/launch.hpp"

namespace relane::isa {

struct RegisterFiles {
  u32 sgprs = kVccLo;
  u32 vgprs = kVectorRegisters;

  u32 size_for(const Operand& operand) const { return operand.is_vgpr() ? vgprs : sgprs; }
  /// How many distances, from 0 up, keep `operand` inside its file. With any other, a source is
  /// the file's first register and a destination is not written.
  u32 reach_of(const Operand& operand) const {
    const u32 end = u32{operand.index} + operand.size;
    return end <= size_for(operand) ? size_for(operand) - end + 1 : 1;
  }
};

RegisterFiles register_files_of(const Launch& launch);

}  // namespace relane::isa
