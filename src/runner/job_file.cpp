#include "runner/job_file.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "isa/launch.hpp"
#include "isa/register_names.hpp"
#include "runner/draw_job.hpp"
#include "runner/failure.hpp"
#include "runner/job_picture.hpp"
#include "runner/job_registers.hpp"
#include "runner/source_job.hpp"

namespace relane::runner {
namespace {

constexpr u64 kJobVersion = 1;
constexpr int kMaxJsonDepth = 16;

// In the order of Arch.
constexpr std::string_view kArchNames[] = {"gfx700", "gfx1013", "gfx1030", "ps4", "ps4pro", "ps5"};
constexpr std::string_view kStageNames[] = {"compute", "vertex", "pixel", "draw"};  // Stages first.
constexpr std::string_view kShaderKeys[] = {
    "code",      "kernel",          "code_address", "entry",         "wave",  "registers",
    "user_data", "user_sgpr_count", "lds_bytes",    "scratch_bytes", "floats"};
constexpr std::string_view kFloatPolicyNames[] = {"default", "strict"};
constexpr std::string_view kDispatchKeys[] = {"version", "arch",   "stage",  "workgroup_size",
                                              "groups",  "memory", "source", "target_swizzles"};

/// As JSON, but with comments, and without the duplicate keys that would hide one another.
nlohmann::json parse_json(std::string_view text) {
  using Event = nlohmann::json::parse_event_t;
  std::vector<std::set<std::string>> open_objects;
  const auto inspect = [&](int depth, Event event, const nlohmann::json& value) {
    if (depth > kMaxJsonDepth) refuse("nested more than {} deep", kMaxJsonDepth);
    if (event == Event::object_start) open_objects.emplace_back();
    if (event == Event::object_end) open_objects.pop_back();
    if (event == Event::key && !open_objects.back().insert(value.get<std::string>()).second) {
      refuse("the key {} appears twice", value.dump());
    }
    return true;
  };
  try {
    return nlohmann::json::parse(text, inspect, true, true);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    refuse("not valid JSON: {}", message.substr(message.find("] ") + 2));
  }
}

container::Program read_code(const JsonValue& object, Arch arch) {
  container::Options options{.arch = arch};
  if (const auto wave = object.find("wave")) {
    options.wave_size = wave->word();
    if (options.wave_size != 32 && options.wave_size != 64) wave->reject("expected 32 or 64");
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

void read_range(const JsonValue& range, Job& job) {
  range.allow_keys({"address", "file", "size", "repeat", "image", "save"});
  const u64 address = range["address"].number();
  const auto file = range.find("file");
  const auto size = range.find("size");
  const auto image = range.find("image");
  if (!file && !size && !image) range.reject(R"(a range needs a "file" or a "size")");

  Picture picture = image ? read_picture(*image) : Picture();
  ByteVector bytes;
  if (file) bytes = is_png(file->path()) ? read_png(*file, picture) : file->file_contents();
  if (!size && bytes.size() < picture.bytes()) bytes.resize(picture.bytes());
  if (size) {
    const u64 wanted = size->number(1, kMaxJobBytes);
    if (wanted < bytes.size()) size->reject(fmt::format("the file has {} bytes", bytes.size()));
    const u64 period = bytes.size();
    bytes.resize(wanted);
    const auto repeat = range.find("repeat");
    for (u64 at = period; period != 0 && at < wanted && repeat && repeat->boolean(); at += period) {
      std::copy_n(bytes.begin(), std::min(period, wanted - at), &bytes[at]);
    }
  }
  if (const auto save = range.find("save")) {
    Save& saved = job.saves.emplace_back(Save{address, bytes.size(), save->path()});
    if (is_png(saved.path)) {
      if (picture.bytes() == 0) save->reject(R"(a PNG needs the range's "image")");
      saved.encode = [picture](auto texels) { return encode_png(texels, picture); };
    }
  }
  const Result<void> mapped = catching([&] { job.map(address, std::move(bytes)); });
  if (!mapped) range.reject(mapped.error().message);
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
  if (const auto memory = root.find("memory")) {
    for (const JsonValue& range : memory->elements()) read_range(range, job);
  }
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

Result<Job> parse_job(std::string_view text, const std::filesystem::path& folder) {
  return catching([&] {
    const nlohmann::json document = parse_json(text);
    return read_job(JsonValue(document, folder));
  });
}

}  // namespace relane::runner
