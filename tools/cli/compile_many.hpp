#pragma once

#include "cli/commands.hpp"

namespace relane::cli {

/// Compiles every program of every file, on all cores, into the folder `command.output`. A failure
/// is reported and the rest go on.
Status compile_many(Session& session, const CompileCommand& command);

}  // namespace relane::cli
