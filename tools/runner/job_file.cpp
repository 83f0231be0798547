#include "runner/job_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "embedding/names.hpp"
#include "embedding/shader_state.hpp"
#include "isa/launch/launch.hpp"
#include "isa/launch/register_names.hpp"
#include "runner/draw_job.hpp"
#include "runner/failure.hpp"
#include "runner/job_command.hpp"
#include "runner/job_memory.hpp"
#include "runner/job_registers.hpp"
#include "runner/source_job.hpp"

namespace relane::runner {
namespace {

namespace job_key = embedding::job_key;
using embedding::Setting;

constexpr u64 kMaxJobTextBytes = 64U << 20;

constexpr std::string_view kCodeFormats[] = {"any", embedding::kRawCodeFormat};

/// What a job of one shader may have, and a draw's stages may not.
constexpr std::string_view kLoneShaderKeys[] = {
    job_key::kVersion, job_key::kArch,    job_key::kStage, job_key::kWorkgroupSize,
    job_key::kGroups,  job_key::kMemory,  "source",        job_key::kTargetSwizzles,
    job_key::kThreads, job_key::kIndirect};

/// These settings decide how the code is loaded, so they are read before the others.
constexpr std::string_view kLoadingKeys[] = {job_key::kArch, job_key::kStage, job_key::kWave};

bool is_among(std::string_view key, std::span<const std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

/// The keys that any shader may have, then `others`.
std::vector<std::string_view> shader_keys(std::span<const std::string_view> others) {
  std::vector<std::string_view> keys{
      job_key::kCode,        job_key::kCodeFormat, "kernel",
      job_key::kCodeAddress, job_key::kRegisters,  job_key::kUserData};
  embedding::for_each_setting([&](const Setting& setting) {
    if (!is_among(setting.job_key, kLoneShaderKeys)) keys.push_back(setting.job_key);
  });
  keys.insert(keys.end(), others.begin(), others.end());
  return keys;
}

container::StoredShader read_code(const JsonValue& object, container::Options options) {
  if (const auto wave = object.find(job_key::kWave)) {
    options.wave_size = wave->word();
    if (options.wave_size != 32 && options.wave_size != 64) wave->reject("expected 32 or 64");
  }
  if (const auto format = object.find(job_key::kCodeFormat)) {
    options.is_raw = kCodeFormats[format->choice(kCodeFormats)] == embedding::kRawCodeFormat;
  }
  const JsonValue code = object[job_key::kCode];
  const auto kernel = object.find("kernel");
  Result<container::StoredShader> program =
      container::load(code.file_contents(), options).and_then([&](const auto& loaded) {
        return container::select_shader(loaded, kernel ? kernel->text() : "");
      });
  if (!program) code.reject(describe(program.error()));
  return *std::move(program);
}

void read_swizzles(const JsonValue& list, std::span<TargetSwizzle> swizzles) {
  const auto targets = list.elements();
  if (targets.size() > swizzles.size()) list.reject("there are only 8 targets");
  for (size_t target = 0; target < targets.size(); ++target) {
    const auto channels = targets[target].elements();
    if (channels.size() != 4) targets[target].reject("expected four channels");
    for (size_t i = 0; i < channels.size(); ++i) {
      swizzles[target].channels[i] = static_cast<u8>(channels[i].word(0, 3));
    }
  }
}

template <typename T>
void read_setting(const JsonValue& value, const Setting& setting, T& field) {
  if constexpr (std::is_enum_v<T>) {
    field = static_cast<T>(value.choice(embedding::names_of<T>()));
  } else if constexpr (std::is_same_v<T, u32>) {
    field = value.word(0, setting.most);
  } else if constexpr (std::is_same_v<T, std::array<u32, 3>>) {
    field = value.extent();
  } else {
    read_swizzles(value, field);
  }
}

void read_settings(const JsonValue& object, container::StoredShader& program) {
  embedding::for_each_setting(
      [&](const Setting& setting, auto& field) {
        if (is_among(setting.job_key, kLoadingKeys)) return;
        if (const auto value = object.find(setting.job_key)) read_setting(*value, setting, field);
      },
      program);
}

/// None for a draw, which has several stages.
std::optional<Stage> read_stage(const JsonValue& root) {
  const auto given = root.find(job_key::kStage);
  if (!given) return Stage::Compute;
  const auto stages = embedding::names_of<Stage>();
  std::vector<std::string_view> choices(stages.begin(), stages.end());
  choices.push_back(embedding::kDrawStage);
  const size_t index = given->choice(choices);
  return index < stages.size() ? std::optional(static_cast<Stage>(index)) : std::nullopt;
}

/// A dispatch, or a captured graphics shader, which can be compiled but not run.
void read_lone_shader(const JsonValue& root, Arch arch, Stage stage, Job& job) {
  GuestShader shader = read_shader(root, arch, stage, kLoneShaderKeys);
  read_dispatch_size(root, shader, job);
  job.add_shader(std::move(shader));
}

/// A key that must be there. If it is not, a misspelling of it is the likelier fault.
JsonValue require_first(const JsonValue& root, std::string_view key) {
  if (!root.find(key)) root.allow_keys(shader_keys(kLoneShaderKeys));
  return root[key];
}

Job read_job(const JsonValue& root) {
  const JsonValue version = require_first(root, job_key::kVersion);
  if (version.number() != embedding::kJobVersion) {
    version.reject(fmt::format("this relane reads version {} only", embedding::kJobVersion));
  }
  const auto arch =
      static_cast<Arch>(require_first(root, job_key::kArch).choice(embedding::names_of<Arch>()));

  Job job;
  if (const auto memory = root.find(job_key::kMemory)) read_memory(*memory, job);
  if (const std::optional<Stage> stage = read_stage(root)) {
    read_lone_shader(root, arch, *stage, job);
  } else {
    read_draw(root, arch, job);
  }
  if (const auto source = root.find("source")) read_source(*source, job);
  return job;
}

}  // namespace

void read_registers(const JsonValue& registers, container::StoredShader& program) {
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
  object.allow_keys(shader_keys(other_keys));

  GuestShader shader{.program = read_code(object, {.arch = arch})};
  container::StoredShader& program = shader.program;
  program.stage = stage;
  if (stage != Stage::Compute) program.name = embedding::name_of(stage);
  if (const auto user_data = object.find(job_key::kUserData)) {
    shader.user_data = user_data->words();
    if (shader.user_data.size() > isa::kMaxUserSgprs) {
      user_data->reject(fmt::format("there are only {} user SGPRs", isa::kMaxUserSgprs));
    }
  }
  // Unless the job gives a count, or RSRC2 does.
  program.user_sgpr_count = static_cast<u32>(shader.user_data.size());
  read_settings(object, program);
  if (const auto address = object.find(job_key::kCodeAddress))
    shader.code_address = address->number(1);
  if (const auto registers = object.find(job_key::kRegisters)) read_registers(*registers, program);
  return shader;
}

void read_back_half(const JsonValue& object, container::StoredShader& front, Job& job) {
  constexpr u32 kAddressShift = 8;
  if (!isa::traits_of(front.arch).merges_stages || front.stage == Stage::Pixel ||
      front.stage == Stage::Copy) {
    object.reject("only a merged stage has halves");
  }
  object.allow_keys({job_key::kCode, job_key::kCodeFormat, job_key::kCodeAddress});
  const container::StoredShader back =
      read_code(object, {.arch = front.arch, .wave_size = front.wave_size});
  const auto given = object.find(job_key::kCodeAddress);
  const u64 entry = job.map_code(back, given ? given->number(1) : 0) + back.entry;
  if (entry % (1U << kAddressShift) != 0) object.reject("it must start at a multiple of 256");
  // Later values count.
  front.registers.insert(front.registers.begin(), back.registers.begin(), back.registers.end());
  const Register low =
      front.stage == Stage::Hull ? Register::SpiShaderPgmLoHs : Register::SpiShaderPgmLoGs;
  front.registers.push_back({low, low_half(entry >> kAddressShift)});
  front.registers.push_back({isa::register_after(low, 1), high_half(entry >> kAddressShift)});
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
