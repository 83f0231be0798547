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
#include "support/error.hpp"

namespace relane::embedding {
namespace {

constexpr std::string_view kCodeFileName = "code.bin";

std::string memory_file_name(const Excerpt& range) {
  return fmt::format("{:x}.bin", range.address);
}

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

std::string range_json(const Excerpt& range) {
  return fmt::format("\n    {{{}, {}}}", json_member(job_key::kAddress, json_hex(range.address)),
                     json_member(job_key::kFile, json_string(memory_file_name(range))));
}

std::string job_json(const Shader& shader, const Draw& draw, const std::array<u32, 3>& groups,
                     std::span<const Excerpt> memory) {
  std::vector<std::string> members;
  const auto add = [&](std::string_view key, std::string_view value) {
    members.push_back(json_member(key, value));
  };
  add(job_key::kVersion, json_value(kJobVersion));
  const Shader defaults;
  for_each_setting(
      [&](const Setting& setting, const auto& value, const auto& default_value) {
        if (setting.stage && setting.stage != shader.stage) return;
        if (setting.default_is_unset && value == default_value) return;
        add(setting.job_key, json_value(value));
      },
      shader, defaults);
  add(job_key::kCode, json_string(kCodeFileName));
  add(job_key::kCodeFormat, json_string(kRawCodeFormat));
  if (draw.code_address != 0) add(job_key::kCodeAddress, json_hex(draw.code_address));
  const size_t user_sgprs = std::min<size_t>(draw.user_data.size(), isa::kMaxUserSgprs);
  add(job_key::kUserData, json_list(draw.user_data.first(user_sgprs), json_hex));
  std::vector<RegisterValue> registers(shader.registers.begin(), shader.registers.end());
  registers.insert(registers.end(), draw.registers.begin(), draw.registers.end());
  add(job_key::kRegisters, registers_json(registers));
  if (shader.stage == Stage::Compute) add(job_key::kGroups, json_value(groups));
  add(job_key::kMemory, json_list(memory, range_json, ","));
  return fmt::format("{{\n  {}\n}}\n", fmt::join(members, ",\n  "));
}

}  // namespace

Result<void> write_job(const std::filesystem::path& folder, const Shader& shader, const Draw& draw,
                       const std::array<u32, 3>& groups, std::span<const Excerpt> memory) {
  std::error_code reported_by_the_first_write;
  std::filesystem::create_directories(folder, reported_by_the_first_write);
  if (auto written = replace_file(folder / kCodeFileName, shader.code); !written) return written;
  for (const Excerpt& range : memory) {
    if (auto written = replace_file(folder / memory_file_name(range), range.bytes); !written) {
      return written;
    }
  }
  return replace_file(folder / "job.json", bytes_of(job_json(shader, draw, groups, memory)));
}

}  // namespace relane::embedding
