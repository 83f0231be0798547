#include "cli/usc.hpp"

#include <cstring>
#include <nlohmann/json.hpp>

#include "cli/ir_dump.hpp"
#include "cli/reflection.hpp"
#include "embedding/names.hpp"
#include "runner/failure.hpp"
#include "runner/usc_shader.hpp"

namespace relane::cli {
namespace {

nlohmann::ordered_json describe_placement(const usc::Placement& placement) {
  using usc::Content;
  // Each in the order of its enumeration.
  constexpr std::array kFiles{"vertex_input", "coefficient", "shared", "vertex_output",
                              "pixel_output"};
  constexpr std::array kContents{"attribute",
                                 "vertex_index",
                                 "instance_index",
                                 "base_vertex",
                                 "base_instance",
                                 "draw_index",
                                 "local_invocation_index",
                                 "workgroup_id",
                                 "workgroup_count",
                                 "depth_plane",
                                 "w_plane",
                                 "smooth_varying",
                                 "linear_varying",
                                 "flat_varying",
                                 "push_constants",
                                 "buffer",
                                 "position",
                                 "point_size",
                                 "varying",
                                 "colour"};
  const Content content = placement.content;
  nlohmann::ordered_json json = {{"file", kFiles[static_cast<u32>(placement.file)]},
                                 {"first", placement.first},
                                 {"count", placement.count},
                                 {"holds", kContents[static_cast<u32>(content)]}};
  const bool planes = content >= Content::SmoothVarying && content <= Content::FlatVarying;
  if (planes || content == Content::Attribute || content >= Content::Varying) {
    json["location"] = placement.location;
    json["component"] = placement.component;
  } else if (content == Content::Buffer) {
    json["set"] = placement.set;
    json["binding"] = placement.binding;
    json["element"] = placement.element;
  }
  return json;
}

nlohmann::ordered_json describe_usc(const usc::Program& program) {
  nlohmann::ordered_json json = {{"stage", embedding::name_of(program.stage)},
                                 {"bytes", program.code.size()},
                                 {"groups", program.groups},
                                 {"temporaries", program.temporaries}};
  if (program.stage == Stage::Compute) json["workgroup_size"] = program.workgroup_size;
  if (program.stage == Stage::Pixel) {
    json["discards"] = program.discards;
    json["writes_depth"] = program.writes_depth;
    json["early_tests"] = program.early_tests;
    json["per_sample"] = program.per_sample;
  }
  json["layout"] = nlohmann::ordered_json::array();
  for (const usc::Placement& each : program.layout)
    json["layout"].push_back(describe_placement(each));
  for (const Binding& binding : program.bindings)
    json["bindings"].push_back(reflect_binding(binding));
  json["approximations"] = program.approximations;
  return json;
}

usc::Options with_compiler_flags(usc::Options options, const IrDump& dump) {
  options.ir_listener = dump.options().ir_listener;
  options.allowed_approximations = dump.options().allowed_approximations;
  return options;
}

usc::Program compile_bytes_to_usc(Bytes contents, const CompileCommand& command, const IrDump& dump,
                                  runner::OutputFiles& files) {
  constexpr u32 kSpirvMagic = 0x07230203;
  if (contents.size() >= sizeof(u32) && load_le<u32>(contents, 0) == kSpirvMagic) {
    if (contents.size() % sizeof(u32) != 0) runner::refuse("the SPIR-V module ends inside a word");
    std::vector<u32> words(contents.size() / sizeof(u32));
    std::memcpy(words.data(), contents.data(), contents.size());
    usc::Options options = with_compiler_flags(command.usc, dump);
    options.entry_point = command.input.kernel;
    return runner::must(usc::compile(words, options));
  }
  const Input input(command.files[0], contents, command.input);
  files.protect(input.files());
  const runner::UscRunOptions options{with_compiler_flags(command.usc, dump),
                                      command.compiler.options.float_policy};
  runner::GuestShader guest{input.program()};
  const std::optional<runner::Job>& job = input.job_file();
  for (size_t i = 0; job && i < job->shaders.size(); ++i) {
    if (job->shaders[i].program.stage == guest.program.stage) guest = job->shaders[i];
  }
  return runner::compile_guest_to_usc(guest, job ? &job->memory : nullptr, options).first;
}

}  // namespace

Status disassemble_usc(Session& session, const InspectCommand& command) {
  session.print(
      runner::must(usc::listing(runner::read_file(command.file, runner::kMaxCodeFileBytes))));
  return Status::Done;
}

Status compile_to_usc(Session& session, const CompileCommand& command) {
  if (command.files.size() > 1 || command.all_kernels) {
    throw UsageError("--target usc compiles one shader at a time");
  }
  const runner::ByteVector contents =
      runner::read_file(command.files[0], runner::kMaxCodeFileBytes);
  runner::OutputFiles files(command.files);
  const IrDump dump(session, command.compiler);
  for (u32 round = 1; round < command.repeat; ++round)
    compile_bytes_to_usc(contents, command, dump, files);
  const usc::Program program = compile_bytes_to_usc(contents, command, dump, files);
  dump.check_names();

  files.add(command.output, program.code);
  if (!command.listing.empty())
    files.add(command.listing, runner::must(usc::listing(program.code)));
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
