#pragma once

#include <optional>
#include <string>
#include <vector>

#include "isa/opcodes.hpp"

namespace relane::runner {

struct OpcodeCoverage {
  isa::Opcode opcode;
  /// Why it is not translated; none if it is.
  std::optional<std::string> refusal;
};

/// Every opcode of `arch`, in the table's order. Each is really compiled, with plain operands, in
/// each stage until one takes it.
std::vector<OpcodeCoverage> survey_opcodes(Arch arch);

}  // namespace relane::runner
