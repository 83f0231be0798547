#pragma once

#include "cli/commands.hpp"

namespace relane::cli {

/// Runs the job on Vulkan, and adds what --reflect and --save-spirv ask for to `files`.
void run_on_device(Session& session, const RunCommand& command, runner::Job& job,
                   runner::OutputFiles& files);

}  // namespace relane::cli
