#include <fmt/core.h>

#include "cli/commands.hpp"
#include "runner/coverage.hpp"

namespace relane::cli {

Status opcodes(Session& session, const OpcodesCommand& command) {
  const std::vector<runner::OpcodeCoverage> survey = runner::survey_opcodes(command.arch);
  std::string text;
  size_t refused = 0;
  for (const auto& [opcode, refusal] : survey) {
    text += fmt::format("{:<34}{}\n", isa::mnemonic(opcode, command.arch),
                        refusal ? "refused: " + *refusal : "translated");
    if (refusal) ++refused;
  }
  session.print(text +
                fmt::format("{} translated, {} refused\n", survey.size() - refused, refused));
  return Status::Done;
}

}  // namespace relane::cli
