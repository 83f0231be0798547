#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/compile_many.hpp"
#include "cli/ir_dump.hpp"
#include "cli/reflection.hpp"
#include "cli/usc.hpp"

namespace relane::cli {
namespace {

struct Compiled {
  container::StoredShader program;
  runner::CompiledShader shader;
  std::vector<std::filesystem::path> inputs;
};

Compiled compile_from_bytes(Bytes contents, const CompileCommand& command,
                            const runner::CompileOptions& options) {
  const Input input(command.files[0], contents, command.input);
  container::StoredShader program = input.program();
  runner::CompiledShader shader =
      input.compile(program, command.host.host, command.host.layout, options);
  return {std::move(program), std::move(shader), input.files()};
}

}  // namespace

Status compile(Session& session, const CompileCommand& command) {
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
  const auto [program, shader, inputs] = compile_from_bytes(contents, command, dump.options());
  dump.check_names();

  runner::OutputFiles files(inputs);
  files.add(command.output, std::as_bytes(std::span(shader.module.spirv)));
  if (!command.reflect.empty()) files.add(command.reflect, json_text(reflect(program, shader)));
  files.commit();
  return Status::Done;
}

}  // namespace relane::cli
