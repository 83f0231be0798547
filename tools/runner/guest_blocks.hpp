#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "container/container.hpp"
#include "isa/instruction.hpp"

namespace relane::runner {

struct GuestBlock {
  std::vector<isa::Instruction> instructions;
  /// The offsets at which the blocks that may run next begin.
  std::vector<u32> successors;
};

/// The code that direct branches reach from the entry and from `more_roots`, in order of offset.
/// Unlike the lifter's graph it is the code as written, and ends quietly at what does not decode.
std::vector<GuestBlock> find_guest_blocks(const container::StoredShader& program,
                                          std::span<const u32> more_roots = {},
                                          size_t most_instructions = SIZE_MAX);

}  // namespace relane::runner
