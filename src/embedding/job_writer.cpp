// The JSON is formatted with fmt, so that embedders need no JSON library. Each string in it is one
// of relane's own names or a number, so none needs escaping.
#include "embedding/job_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <type_traits>

#include "embedding/job_format.hpp"
#include "embedding/names.hpp"
#include "embedding/shader_state.hpp"
#include "embedding/whole_file.hpp"
#include "isa/launch/given_registers.hpp"
#include "support/error.hpp"

namespace relane::embedding {
namespace {

std::string json_string(std::string_view text) { return fmt::format(R"("{}")", text); }
std::string json_hex(u64 number) { return fmt::format(R"("{:#x}")", number); }

std::string json_member(std::string_view key, std::string_view value) {
  return fmt::format(R"("{}": {})", key, value);
}

template <typename Items, typename Format>
std::string json_list(const Items& items, Format format, std::string_view separator = ", ") {
  std::vector<std::string> elements(items.size());
  std::transform(items.begin(), items.end(), elements.begin(), format);
  return fmt::format("[{}]", fmt::join(elements, separator));
}

/// A number, an enumerator or an array of those.
template <typename T>
std::string json_value(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_enum_v<T>) {
    return json_string(name_of(value));
  } else if constexpr (std::is_same_v<T, TargetSwizzle>) {
    return json_value(value.channels);
  } else {
    return json_list(value, json_value<typename T::value_type>);
  }
}

/// The last value of each register. One without a name means nothing to relane, and is left out.
std::string registers_json(std::span<const RegisterValue> registers) {
  std::map<std::string, u32> named;
  for (const auto [address, value] : registers) named[register_name(address)] = value;
  named.erase("");
  std::vector<std::string> members;
  for (const auto& [name, value] : named) members.push_back(json_member(name, json_hex(value)));
  return fmt::format("{{{}}}", fmt::join(members, ",\n    "));
}

class JsonObject {
 public:
  JsonObject& add(std::string_view key, std::string_view value) {
    members_.push_back(json_member(key, value));
    return *this;
  }
  std::string text(std::string_view separator = ", ") const {
    return fmt::format("{{{}}}", fmt::join(members_, separator));
  }
  std::string document() const {
    return fmt::format("{{\n  {}\n}}\n", fmt::join(members_, ",\n  "));
  }

 private:
  std::vector<std::string> members_;
};

/// Gathers a job's keys and the files that they name. What it is given must outlive it.
class JobWriter {
 public:
  explicit JobWriter(std::span<const Excerpt> memory) {
    root.add(job_key::kVersion, json_value(kJobVersion));
    for (const Excerpt& range : memory) {
      const std::string file = add_file(fmt::format("{:x}.bin", range.address), range.bytes);
      ranges_.push_back(at_address(range.address).add(job_key::kFile, file));
    }
  }

  static JsonObject at_address(u64 address) {
    return JsonObject().add(job_key::kAddress, json_hex(address));
  }

  void add_shader(JsonObject& object, const Shader& shader, const Draw& draw, std::string file) {
    const Shader defaults;
    for_each_setting(
        [&](const Setting& setting, const auto& value, const auto& default_value) {
          if (setting.stage && setting.stage != shader.stage) return;
          if (setting.default_is_unset && value == default_value) return;
          const bool is_the_jobs =
              setting.job_key == job_key::kArch || setting.job_key == job_key::kStage;
          if (!is_the_jobs || &object == &root) object.add(setting.job_key, json_value(value));
        },
        shader, defaults);
    object.add(job_key::kCode, add_file(std::move(file), shader.code));
    object.add(job_key::kCodeFormat, json_string(kRawCodeFormat));
    if (draw.code_address != 0) object.add(job_key::kCodeAddress, json_hex(draw.code_address));
    const size_t user_sgprs = std::min<size_t>(draw.user_data.size(), isa::kMaxUserSgprs);
    object.add(job_key::kUserData, json_list(draw.user_data.first(user_sgprs), json_hex));
    std::vector<RegisterValue> registers(shader.registers.begin(), shader.registers.end());
    registers.insert(registers.end(), draw.registers.begin(), draw.registers.end());
    object.add(job_key::kRegisters, registers_json(registers));
  }

  /// `relane run` saves it as `name`-after, which is a picture where the format allows.
  JsonObject add_target(const CapturedTarget& target, const std::array<u32, 3>& size,
                        const std::string& name) {
    JsonObject& range = ranges_.emplace_back(at_address(target.address));
    range.add("size", json_value(target.size));
    if (!target.texels.empty()) range.add(job_key::kFile, add_file(name + ".bin", target.texels));
    const bool is_picture =
        size[2] == 1 && (target.format == "8_8_8_8_unorm" || target.format == "8_8_8_8_srgb");
    if (is_picture) {
      range.add(
          "image",
          JsonObject().add("width", json_value(size[0])).add("height", json_value(size[1])).text());
    }
    range.add("save", json_string(name + (is_picture ? "-after.png" : "-after.bin")));
    return at_address(target.address);
  }

  /// job.json comes last, so that it never names a file which is not there.
  Result<void> write(const std::filesystem::path& folder) {
    const auto line = [](const JsonObject& range) { return "\n    " + range.text(); };
    root.add(job_key::kMemory, json_list(ranges_, line, ","));
    std::error_code reported_by_the_first_write;
    std::filesystem::create_directories(folder, reported_by_the_first_write);
    for (const auto& [name, bytes] : files_) {
      if (auto written = replace_file(folder / name, bytes); !written) return written;
    }
    return replace_file(folder / "job.json", bytes_of(root.document()));
  }

  JsonObject root;

 private:
  std::string add_file(std::string name, std::span<const std::byte> bytes) {
    return json_string(files_.emplace_back(std::move(name), bytes).first);
  }

  std::vector<JsonObject> ranges_;
  std::vector<std::pair<std::string, std::span<const std::byte>>> files_;
};

void add_draw_command(JsonObject& root, const Draw& command) {
  const bool is_indirect = command.indirect_address != 0;
  if (is_indirect) {
    root.add(job_key::kIndirect,
             JobWriter::at_address(command.indirect_address)
                 .add(job_key::kBaseVertexLocation, json_hex(command.base_vertex_location))
                 .add(job_key::kStartInstanceLocation, json_hex(command.start_instance_location))
                 .text());
  } else {
    root.add("count", json_value(command.count)).add("instances", json_value(command.instances));
  }
  root.add("base_vertex", json_value(command.base_vertex));
  if (command.index_bytes == 0) return;
  const u64 skipped = is_indirect ? 0 : u64{command.first_index} * command.index_bytes;
  root.add("indices", JobWriter::at_address(command.index_address + skipped)
                          .add("bits", json_value(8 * command.index_bytes))
                          .text());
}

void add_targets(JobWriter& job, const CapturedTargets& targets) {
  job.root.add("size", json_value(targets.size)).add("samples", json_value(targets.samples));
  std::vector<JsonObject> colours;
  for (const CapturedTarget& target : targets.colours) {
    JsonObject object =
        job.add_target(target, targets.size, fmt::format("target{}", colours.size()));
    colours.push_back(object.add("format", json_string(target.format)));
  }
  job.root.add("targets", json_list(colours, [](const JsonObject& each) { return each.text(); }));
  if (!targets.depth) return;
  JsonObject depth = job.add_target(*targets.depth, targets.size, "depth");
  const std::string_view compare = kCompareNames[targets.depth_compare];
  depth.add("compare", json_string(compare));
  if (targets.depth->texels.empty()) depth.add("clear", compare.starts_with("greater") ? "0" : "1");
  job.root.add("depth", depth.text());
}

}  // namespace

Result<void> write_job(const std::filesystem::path& folder, const Shader& shader, const Draw& draw,
                       const std::array<u32, 3>& groups, std::span<const Excerpt> memory) {
  using isa::fields::COMPUTE_DISPATCH_INITIATOR::USE_THREAD_DIMENSIONS;
  JobWriter job(memory);
  job.add_shader(job.root, shader, draw, "code.bin");
  if (shader.stage != Stage::Compute) return job.write(folder);
  if (draw.indirect_address != 0) {
    job.root.add(job_key::kIndirect, JobWriter::at_address(draw.indirect_address).text());
  } else if (isa::is_known(shader.arch) &&
             isa::GivenRegisters(shader).is_set(USE_THREAD_DIMENSIONS)) {
    job.root.add(job_key::kThreads, json_value(draw.dimensions));
  } else {
    job.root.add(job_key::kGroups, json_value(groups));
  }
  return job.write(folder);
}

Result<void> write_draw_job(const std::filesystem::path& folder, std::span<const Shader> parts,
                            std::span<const Draw> draws, const CapturedTargets& targets,
                            std::span<const Excerpt> memory) {
  JobWriter job(memory);
  job.root.add(job_key::kArch, json_value(parts[0].arch))
      .add(job_key::kStage, json_string(kDrawStage))
      .add(job_key::kHostState, json_string(kHostStates[1]));
  const auto add_stage = [&](const Shader& shader, const Draw& draw) {
    JsonObject stage;
    job.add_shader(stage, shader, draw, fmt::format("{}.bin", name_of(shader.stage)));
    job.root.add(name_of(shader.stage), stage.text(",\n    "));
  };
  for (size_t i = 0; i < parts.size(); ++i) add_stage(parts[i], draws[i]);
  if (std::ranges::count(parts, Stage::Pixel, &Shader::stage) == 0) {
    // A job needs a pixel shader, and this is s_endpgm on every architecture.
    static constexpr u32 kOnlyEnds[] = {0xbf810000};
    add_stage(
        {.arch = parts[0].arch, .stage = Stage::Pixel, .code = std::as_bytes(std::span(kOnlyEnds))},
        {});
  }
  add_draw_command(job.root, draws[0]);
  add_targets(job, targets);
  return job.write(folder);
}

}  // namespace relane::embedding
