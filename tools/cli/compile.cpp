#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/compile_many.hpp"
#include "cli/ir_dump.hpp"
#include "cli/reflection.hpp"
#include "cli/usc.hpp"

namespace relane::cli {
namespace {

struct Compiled {
  std::vector<container::StoredShader> parts;
  runner::CompiledProgram program;
  std::vector<std::filesystem::path> inputs;
};

Compiled compile_from_bytes(Bytes contents, const CompileCommand& command,
                            const runner::CompileOptions& options) {
  const Input input(command.files[0], contents, command.input);
  auto parts = input.is_whole_draw() ? input.programs() : input.group_of(input.program());
  runner::CompiledProgram program = input.compile(parts, command.host.target(), options);
  return {std::move(parts), std::move(program), input.files()};
}

}  // namespace

Status compile(Session& session, const CompileCommand& command) {
  if (command.target == Target::Usc && !command.host.files.empty()) {
    throw UsageError("--host describes a Vulkan device, so it needs --target spirv");
  }
  if (command.target == Target::Usc) return compile_to_usc(session, command);
  if (!command.listing.empty()) throw UsageError("--listing needs --target usc");
  if (command.files.size() > 1 || command.all_kernels ||
      std::filesystem::is_directory(command.files[0])) {
    return compile_many(session, command);
  }
  const runner::ByteVector contents =
      runner::read_file(command.files[0], runner::kMaxCodeFileBytes);
  for (u32 round = 1; round < command.repeat; ++round) {
    compile_from_bytes(contents, command, command.compiler.options);
  }
  IrDump dump(session, command.compiler);
  const auto [parts, program, inputs] = compile_from_bytes(contents, command, dump.options());
  dump.check_names();

  runner::OutputFiles files(inputs);
  files.protect(command.host.files);
  for (const auto& [path, bytes] : module_files(program, command.output)) files.add(path, bytes);
  if (!command.reflect.empty())
    files.add(command.reflect, json_text(reflect_modules(parts, program)));
  session.report_route(program.program);
  files.commit();
  return Status::Done;
}

}  // namespace relane::cli
