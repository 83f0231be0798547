#pragma once

#include <optional>

#include "embedding/cache_file.hpp"
#include "front/find_code.hpp"
#include "front/stage_slots.hpp"

namespace relane::front {

struct FoundProgram {
  /// One for each part that was reached.
  std::vector<FoundCode> code;
  std::vector<RegisterBits> read_bits;
  /// With only the bits that were read, so that it is the same for every draw of its identity.
  embedding::CachedShader stored;
  u64 identity = 0;
  std::optional<Error> failure;
};

Result<void> check_arch(Arch arch);

FoundProgram find_program(Arch arch, FloatPolicy floats, const StageSlots& slots,
                          const RegisterFile& file, const GuestMemory& memory);

/// `command`, as one part's draw.
inline Draw draw_of(const StageSlot& slot, Draw command, std::span<const RegisterValue> constants) {
  command.user_data = slot.user_data;
  command.code_address = slot.code_address;
  command.registers = constants;
  return command;
}

}  // namespace relane::front
