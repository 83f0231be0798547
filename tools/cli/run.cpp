#include "cli/run.hpp"

#include <nlohmann/json.hpp>

#include "cli/ir_dump.hpp"
#include "cli/reflection.hpp"
#include "cli/usc.hpp"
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
  session.report_route(report.program);

  nlohmann::ordered_json reflection = {{"pipeline_seconds", report.pipeline_seconds}};
  if (command.timed_runs != 0) {
    reflection["run_seconds"] = report.run_seconds;
    session.print(fmt::format("{:.4f} ms, the fastest of {} runs\n", report.run_seconds * 1e3,
                              command.timed_runs));
  }
  for (const Fault& fault : report.notes) {
    if (fault.kind != FaultKind::UnmappedPage) continue;
    reflection["unmapped"].push_back({{"offset", fault.offset}, {"address", fault.value}});
  }
  if (report.ring_bytes != 0) reflection["ring_bytes"] = report.ring_bytes;
  for (size_t stream = 0; stream < report.streams.size(); ++stream) {
    if (const std::optional<StreamCounts>& counts = report.streams[stream]) {
      reflection["streams"].push_back({{"stream", stream},
                                       {"primitives_needed", counts->primitives_needed},
                                       {"primitives_written", counts->primitives_written}});
    }
  }
  std::vector<container::StoredShader> parts;
  for (const runner::GuestShader& shader : job.shaders) parts.push_back(shader.program);
  if (!job.source) reflection.update(reflect_program(parts, report));
  for (size_t index = 0; index < report.shaders.size() && !command.save_spirv.empty(); ++index) {
    files.add(
        fmt::format("{}.{}.spv", command.save_spirv.string(), module_name(report.program, index)),
        std::as_bytes(std::span(report.shaders[index].module.spirv)));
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
