#include "cli/usc.hpp"

#include <charconv>
#include <cstring>
#include <nlohmann/json.hpp>

#include "cli/ir_dump.hpp"
#include "cli/many_files.hpp"
#include "cli/reflection.hpp"
#include "cli/usc_reports.hpp"
#include "runner/failure.hpp"
#include "runner/usc_shader.hpp"

namespace relane::cli {
namespace {

usc::Options with_compiler_flags(usc::Options options, const IrDump& dump) {
  options.ir_listener = dump.options().ir_listener;
  options.allowed_approximations = dump.options().allowed_approximations;
  return options;
}

/// Adds to `inputs` the files that a job names.
usc::Program compile_bytes_to_usc(const std::filesystem::path& file, Bytes contents,
                                  const CompileCommand& command, const IrDump& dump,
                                  std::vector<std::filesystem::path>& inputs) {
  constexpr u32 kSpirvMagic = 0x07230203;
  if (contents.size() >= sizeof(u32) && load_le<u32>(contents, 0) == kSpirvMagic) {
    if (contents.size() % sizeof(u32) != 0) runner::refuse("the SPIR-V module ends inside a word");
    std::vector<u32> words(contents.size() / sizeof(u32));
    std::memcpy(words.data(), contents.data(), contents.size());
    usc::Options options = with_compiler_flags(command.usc, dump);
    options.entry_point = command.input.kernel;
    return runner::must(usc::compile(words, options));
  }
  const Input input(file, contents, command.input);
  inputs = input.files();
  const runner::UscRunOptions options{with_compiler_flags(command.usc, dump),
                                      command.compiler.options.float_policy};
  runner::GuestShader guest{input.program()};
  const std::optional<runner::Job>& job = input.job_file();
  for (size_t i = 0; job && i < job->shaders.size(); ++i) {
    if (job->shaders[i].program.stage == guest.program.stage) guest = job->shaders[i];
  }
  return runner::compile_guest_to_usc(guest, job ? &job->memory : nullptr, options).first;
}

void add_program(runner::OutputFiles& files, const usc::Program& program,
                 std::filesystem::path output, const std::filesystem::path& listing) {
  files.add(output, program.code);
  if (!program.preamble.code.empty()) files.add(output += ".preamble", program.preamble.code);
  if (!listing.empty()) files.add(listing, runner::must(usc::annotated_listing(program)));
}

Status compile_many_to_usc(Session& session, const CompileCommand& command) {
  if (command.repeat != 1 || !command.compiler.dump_ir.empty()) {
    throw UsageError("--repeat and --dump-ir take one shader at a time");
  }
  const auto sources = list_sources(command);
  const IrDump dump(session, command.compiler);
  std::vector<UscOutcome> outcomes(sources.size());
  std::vector<std::vector<std::filesystem::path>> inputs(sources.size());
  share_out(sources.size(), thread_count(command), [&](size_t index) {
    const auto& [name, file] = sources[index];
    UscOutcome& outcome = outcomes[index];
    outcome.name = name.generic_string();
    try {
      outcome.program = compile_bytes_to_usc(
          file, runner::read_file(file, runner::kMaxCodeFileBytes), command, dump, inputs[index]);
    } catch (const runner::Failure& failure) {
      outcome.cause = failure.error().message;  // Without its offset, so that like causes meet.
    } catch (const std::exception& error) {
      outcome.cause = error.what();
    }
  });

  runner::OutputFiles files;
  for (size_t index = 0; index < sources.size(); ++index) {
    files.protect({&sources[index].second, 1});
    files.protect(inputs[index]);
  }
  auto reflections = nlohmann::ordered_json::object();
  for (const auto& [name, program, cause] : outcomes) {
    if (!program) continue;
    const auto within = [&stem = name](const std::filesystem::path& folder,
                                       std::string_view ending) {
      if (folder.empty()) return folder;
      std::filesystem::path path = folder / stem;
      std::filesystem::create_directories(path.parent_path());
      return path += ending;
    };
    add_program(files, *program, within(command.output, ".usc"), within(command.listing, ".txt"));
    files.commit();
    reflections[name + ".usc"] = describe_usc(*program);
  }
  if (!command.reflect.empty()) files.add(command.reflect, json_text(reflections));
  files.commit();
  session.print(tabulate(outcomes));
  session.note(fmt::format("{} compiled, {} failed", reflections.size(),
                           outcomes.size() - reflections.size()));
  return reflections.size() == outcomes.size() ? Status::Done : Status::Refused;
}

}  // namespace

usc::Constant parse_constant(std::string_view text) {
  const auto parse = [](std::string_view digits, auto& number, auto... base) {
    const char* const end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, number, base...);
    return error == std::errc() && stop == end;
  };
  const size_t sign = text.find('=');
  const std::string_view value = sign == std::string_view::npos ? "" : text.substr(sign + 1);
  u32 id = 0;
  u64 bits = 0;
  double number = 0;
  if (parse(text.substr(0, sign), id)) {
    if (value == "true" || value == "false") return {id, value == "true" ? 1.0 : 0.0};
    if (value.starts_with("0x") && parse(value.substr(2), bits, 16)) return {id, bits};
    if (parse(value, number)) return {id, number};
  }
  throw std::invalid_argument(
      fmt::format("\"{}\" is not ID=VALUE, with a number, true, false or 0xHEX", text));
}

Status disassemble_usc(Session& session, const InspectCommand& command) {
  session.print(
      runner::must(usc::listing(runner::read_file(command.file, runner::kMaxCodeFileBytes))));
  return Status::Done;
}

Status compile_to_usc(Session& session, const CompileCommand& command) {
  if (command.all_kernels) throw UsageError("--target usc compiles one shader from each file");
  const std::filesystem::path& file = command.files[0];
  if (command.files.size() > 1 || std::filesystem::is_directory(file)) {
    return compile_many_to_usc(session, command);
  }
  const runner::ByteVector contents = runner::read_file(file, runner::kMaxCodeFileBytes);
  const IrDump dump(session, command.compiler);
  std::vector<std::filesystem::path> inputs;
  for (u32 round = 1; round < command.repeat; ++round)
    compile_bytes_to_usc(file, contents, command, dump, inputs);
  const usc::Program program = compile_bytes_to_usc(file, contents, command, dump, inputs);
  dump.check_names();

  runner::OutputFiles files(command.files);
  files.protect(inputs);
  add_program(files, program, command.output, command.listing);
  if (!command.reflect.empty()) files.add(command.reflect, json_text(describe_usc(program)));
  files.commit();
  session.note(fmt::format("{} groups, {} bytes, {} temporaries", program.groups,
                           program.code.size(), program.temporaries));
  return Status::Done;
}

void run_on_simulator(Session& session, const RunCommand& command, runner::Job& job,
                      runner::OutputFiles& files) {
  if (!command.save_spirv.empty() || command.timed_runs != 0) {
    throw UsageError("--save-spirv and --time need --on vulkan");
  }
  session.note("Running on the USC simulator");
  const IrDump dump(session, command.compiler);
  nlohmann::ordered_json reflection;
  for (const usc::Program& program : runner::must(runner::run_on_usc_simulator(
           job, {with_compiler_flags(command.usc, dump), command.compiler.options.float_policy,
                 command.step_limit, command.through_spirv}))) {
    reflection["shaders"].push_back(describe_usc(program));
  }
  dump.check_names();
  if (!command.reflect.empty()) files.add(command.reflect, json_text(reflection));
}

}  // namespace relane::cli
