#include "cli/commands.hpp"
#include "cli/usc.hpp"
#include "runner/failure.hpp"

namespace relane::cli {

Status disasm(Session& session, const InspectCommand& command) {
  if (command.usc && !command.input.kernel.empty()) {
    throw UsageError("PowerVR code has no kernels or stages to choose among");
  }
  if (command.usc) return disassemble_usc(session, command);
  const Input input(command.file, command.input);
  for (const container::Container& each : input.chosen_containers()) {
    session.print(container::list_code(each));
    runner::must(container::check_code(each));
  }
  return Status::Done;
}

}  // namespace relane::cli
