#include "cli/commands.hpp"

namespace relane::cli {

Status info(Session& session, const InspectCommand& command) {
  const Input input(command.file, command.input);
  for (const container::Container& each : input.chosen_containers()) {
    session.print(container::summarise(each));
  }
  return Status::Done;
}

}  // namespace relane::cli
