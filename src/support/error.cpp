#include "support/error.hpp"

namespace relane {

std::string describe(const Error& error) {
  if (!error.offset) return error.message;
  if (error.instruction.empty()) {
    return fmt::format("{} (at offset {:#x})", error.message, *error.offset);
  }
  return fmt::format("{} (at offset {:#x}: {})", error.message, *error.offset, error.instruction);
}

}  // namespace relane
