#include "support/error.hpp"

namespace relane {

std::string describe(const Error& error) {
  std::string text = error.message;
  if (error.offset) {
    text += fmt::format(" (at offset {:#x}{}{})", *error.offset,
                        error.instruction.empty() ? "" : ": ", error.instruction);
  }
  if (!error.approximation.empty()) {
    text += fmt::format("; the approximation {} would allow it", error.approximation);
  }
  return text;
}

}  // namespace relane
