// What the command says about programs for the USC.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "relane/usc.hpp"

namespace relane::cli {

nlohmann::ordered_json describe_usc(const usc::Program& program);

struct UscOutcome {
  std::string name;
  std::optional<usc::Program> program;
  /// Why there is no program.
  std::string cause;
};

/// A row for each program, then the rest by their cause.
std::string tabulate(std::span<const UscOutcome> outcomes);

}  // namespace relane::cli
