#include "cli/run.hpp"

#include <nlohmann/json.hpp>

#include "cli/ir_dump.hpp"
#include "cli/reflection.hpp"
#include "cli/usc.hpp"
#include "embedding/names.hpp"
#include "runner/failure.hpp"

namespace relane::cli {

void run_on_device(Session& session, const RunCommand& command, runner::Job& job,
                   runner::OutputFiles& files) {
  IrDump dump(session, command.compiler);
  const runner::RunReport report =
      runner::must(runner::run_on_vulkan(session.device(command.device), job,
                                         {.compile = dump.options(),
                                          .addressing = command.addressing,
                                          .timed_runs = command.timed_runs}));
  dump.check_names();

  nlohmann::ordered_json reflection = {{"pipeline_seconds", report.pipeline_seconds}};
  if (command.timed_runs != 0) {
    reflection["run_seconds"] = report.run_seconds;
    session.print(fmt::format("{:.4f} ms, the fastest of {} runs\n", report.run_seconds * 1e3,
                              command.timed_runs));
  }
  for (const Fault& fault : report.unmapped) {
    reflection["unmapped"].push_back({{"offset", fault.offset}, {"address", fault.value}});
  }
  for (size_t index = 0; index < report.shaders.size(); ++index) {
    const container::StoredShader& program = job.shaders[index].program;
    const runner::CompiledShader& shader = report.shaders[index];
    reflection["shaders"].push_back(reflect(program, shader));
    if (command.save_spirv.empty()) continue;
    files.add(
        fmt::format("{}.{}.spv", command.save_spirv.string(), embedding::name_of(program.stage)),
        std::as_bytes(std::span(shader.module.spirv)));
  }
  if (!command.reflect.empty()) files.add(command.reflect, json_text(reflection));
}

Status run(Session& session, const RunCommand& command) {
  runner::Job job = Input(command.file, command.input).job(command.launch);
  runner::OutputFiles files(job.inputs);
  if (command.on == Executor::Vulkan) {
    run_on_device(session, command, job, files);
  } else if (command.on == Executor::UscSimulator) {
    run_on_simulator(session, command, job, files);
  } else {
    if (!command.reflect.empty() || !command.save_spirv.empty() || command.timed_runs != 0) {
      throw UsageError("--reflect, --save-spirv and --time need --on vulkan");
    }
    session.note("Running on the interpreter");
    runner::must(runner::run_on_interpreter(job, command.step_limit));
  }
  job.write_saves(files);
  files.commit();
  return Status::Done;
}

}  // namespace relane::cli
