// The commands, for the PowerVR back end.
#pragma once

#include "cli/commands.hpp"

namespace relane::cli {

/// From ID=VALUE. Throws std::invalid_argument.
usc::Constant parse_constant(std::string_view text);

Status disassemble_usc(Session& session, const InspectCommand& command);
Status compile_to_usc(Session& session, const CompileCommand& command);
/// Runs the job, and adds what --reflect asks for to `files`.
void run_on_simulator(Session& session, const RunCommand& command, runner::Job& job,
                      runner::OutputFiles& files);

}  // namespace relane::cli
