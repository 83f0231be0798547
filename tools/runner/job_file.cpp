#include "runner/job_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "isa/launch/launch.hpp"
#include "isa/launch/register_names.hpp"
#include "runner/draw_job.hpp"
#include "runner/failure.hpp"
#include "runner/job_memory.hpp"
#include "runner/job_registers.hpp"
#include "runner/source_job.hpp"

namespace relane::runner {
namespace {

constexpr u64 kJobVersion = 1;
constexpr u64 kMaxJobTextBytes = 64U << 20;

// In the order of Arch.
constexpr std::string_view kArchNames[] = {"gfx700", "gfx1013", "gfx1030", "ps4", "ps4pro", "ps5"};
constexpr std::string_view kStageNames[] = {"compute", "vertex", "pixel", "draw"};  // Stages first.
constexpr std::string_view kShaderKeys[] = {
    "code",      "kernel",          "code_address", "entry",         "wave",   "registers",
    "user_data", "user_sgpr_count", "lds_bytes",    "scratch_bytes", "floats", "code_format"};
constexpr std::string_view kCodeFormatNames[] = {"any", "raw"};
constexpr std::string_view kFloatPolicyNames[] = {"default", "strict"};
constexpr std::string_view kDispatchKeys[] = {"version", "arch",   "stage",  "workgroup_size",
                                              "groups",  "memory", "source", "target_swizzles"};

container::Program read_code(const JsonValue& object, Arch arch) {
  container::Options options{.arch = arch};
  if (const auto wave = object.find("wave")) {
    options.wave_size = wave->word();
    if (options.wave_size != 32 && options.wave_size != 64) wave->reject("expected 32 or 64");
  }
  if (const auto format = object.find("code_format")) {
    options.is_raw = kCodeFormatNames[format->choice(kCodeFormatNames)] == "raw";
  }
  const JsonValue code = object["code"];
  const auto kernel = object.find("kernel");
  Result<container::Program> program =
      container::load(code.file_contents(), options).and_then([&](const auto& loaded) {
        return container::select_program(loaded, kernel ? kernel->text() : "");
      });
  if (!program) code.reject(describe(program.error()));
  return *std::move(program);
}

void read_swizzles(const JsonValue& list, container::Program& program) {
  const auto targets = list.elements();
  if (targets.size() > program.target_swizzles.size()) list.reject("there are only 8 targets");
  for (size_t target = 0; target < targets.size(); ++target) {
    const auto channels = targets[target].elements();
    if (channels.size() != 4) targets[target].reject("expected four channels");
    for (size_t i = 0; i < channels.size(); ++i) {
      program.target_swizzles[target].channels[i] = static_cast<u8>(channels[i].word(0, 3));
    }
  }
}

/// A dispatch, or a captured vertex or pixel shader, which can be compiled but not run.
void read_lone_shader(const JsonValue& root, Arch arch, Stage stage, Job& job) {
  GuestShader shader = read_shader(root, arch, stage, kDispatchKeys);
  if (const auto size = root.find("workgroup_size")) shader.program.workgroup_size = size->extent();
  if (const auto groups = root.find("groups")) job.groups = groups->extent(0);
  if (const auto swizzles = root.find("target_swizzles")) read_swizzles(*swizzles, shader.program);
  settle_launch(root, shader.program);
  job.add_shader(std::move(shader));
}

/// A key that must be there. If it is not, a misspelling of it is the likelier fault.
JsonValue require_first(const JsonValue& root, std::string_view key) {
  if (!root.find(key)) {
    std::vector<std::string_view> keys(std::begin(kShaderKeys), std::end(kShaderKeys));
    keys.insert(keys.end(), std::begin(kDispatchKeys), std::end(kDispatchKeys));
    root.allow_keys(keys);
  }
  return root[key];
}

Job read_job(const JsonValue& root) {
  const JsonValue version = require_first(root, "version");
  if (version.number() != kJobVersion) {
    version.reject(fmt::format("this relane reads version {} only", kJobVersion));
  }
  const auto arch = static_cast<Arch>(require_first(root, "arch").choice(kArchNames));

  Job job;
  if (const auto memory = root.find("memory")) read_memory(*memory, job);
  const auto stage = root.find("stage");
  const auto kind = stage ? stage->choice(kStageNames) : 0;
  if (kStageNames[kind] == "draw") {
    read_draw(root, arch, job);
  } else {
    read_lone_shader(root, arch, static_cast<Stage>(kind), job);
  }
  if (const auto source = root.find("source")) read_source(*source, job);
  return job;
}

}  // namespace

void read_registers(const JsonValue& registers, container::Program& program) {
  for (const auto& [name, value] : registers.members()) {
    const std::optional<Register> address = find_register(name);
    if (!address) {
      const std::vector<std::string> names = isa::register_names();
      const std::vector<std::string_view> choices(names.begin(), names.end());
      registers.reject(fmt::format("unknown register \"{}\"{}", name, suggest(name, choices)));
    }
    program.registers.push_back({*address, value.word()});
  }
}

GuestShader read_shader(const JsonValue& object, Arch arch, Stage stage,
                        std::span<const std::string_view> other_keys) {
  std::vector<std::string_view> keys(std::begin(kShaderKeys), std::end(kShaderKeys));
  keys.insert(keys.end(), other_keys.begin(), other_keys.end());
  object.allow_keys(keys);

  GuestShader shader{.program = read_code(object, arch)};
  container::Program& program = shader.program;
  program.stage = stage;
  if (stage != Stage::Compute) program.name = stage == Stage::Pixel ? "pixel" : "vertex";
  if (const auto user_data = object.find("user_data")) {
    shader.user_data = user_data->words();
    if (shader.user_data.size() > isa::kMaxUserSgprs) {
      user_data->reject(fmt::format("there are only {} user SGPRs", isa::kMaxUserSgprs));
    }
  }
  // A container's registers have the last word; bare code has as many as it is given.
  program.user_sgpr_count = static_cast<u32>(shader.user_data.size());
  const auto read_word = [&](std::string_view key, u32& field, u32 most) {
    if (const auto value = object.find(key)) field = value->word(0, most);
  };
  read_word("user_sgpr_count", program.user_sgpr_count, isa::kMaxUserSgprs);
  read_word("entry", program.entry, isa::kMaxCodeBytes);
  read_word("lds_bytes", program.lds_bytes, isa::kMaxLdsBytes);
  read_word("scratch_bytes", program.scratch_bytes, isa::kMaxScratchBytes);
  if (const auto floats = object.find("floats")) {
    program.float_policy = static_cast<FloatPolicy>(floats->choice(kFloatPolicyNames));
  }
  if (const auto address = object.find("code_address")) shader.code_address = address->number(1);
  if (const auto registers = object.find("registers")) read_registers(*registers, program);
  return shader;
}

Result<Job> parse_job(std::string_view text, const std::filesystem::path& folder, JobPaths paths) {
  if (text.size() > kMaxJobTextBytes) {
    return fail(ErrorKind::LimitExceeded, "a job file's text is over the limit of {} MiB",
                kMaxJobTextBytes >> 20);
  }
  return catching([&] {
    const nlohmann::json document = parse_json(text);
    JobFolder files(folder, paths);
    Job job = read_job(JsonValue(document, files));
    job.inputs = files.files_read();
    return job;
  });
}

}  // namespace relane::runner
