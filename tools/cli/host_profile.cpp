#include "cli/host_profile.hpp"

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "cli/reflection.hpp"
#include "container/hex_text.hpp"
#include "runner/failure.hpp"
#include "runner/json_value.hpp"

namespace relane::cli {
namespace {

using runner::JsonValue;

struct HostNumber {
  std::string_view key;
  u32 Host::* field;
  u32 least = 0;
  u32 most = ~0U;
  bool is_power_of_two = false;
};

constexpr u32 kWidestAlignment = 1U << 16;
constexpr HostNumber kHostNumbers[] = {
    {"subgroup_size", &Host::subgroup_size, 1, 128, true},
    {"shared_memory_bytes", &Host::shared_memory_bytes},
    {"max_workgroup_invocations", &Host::max_workgroup_invocations, 1},
    {"max_uniform_buffer_bytes", &Host::max_uniform_buffer_bytes},
    {"max_storage_buffer_bytes", &Host::max_storage_buffer_bytes},
    {"buffer_offset_alignment", &Host::buffer_offset_alignment, 1, kWidestAlignment, true},
    {"uniform_offset_alignment", &Host::uniform_offset_alignment, 0, kWidestAlignment, true},
    {"uniform_bounds_granularity", &Host::uniform_bounds_granularity, 0, kWidestAlignment, true},
    {"max_table_entries", &Host::max_table_entries, 1},
    {"private_memory_bytes", &Host::private_memory_bytes},
};
constexpr std::string_view kWorkgroupSizeKey = "max_workgroup_size";
constexpr std::string_view kMissingFormatsKey = "missing_formats";
constexpr std::string_view kFeaturesKey = "features";
constexpr u32 kFormatCount = 8 * sizeof(FormatSet);
static_assert(sizeof(Host) == 88, "a profile has a key for each field");

constexpr std::pair<std::string_view, Host Hosts::*> kHostKinds[] = {
    {"graphics", &Hosts::graphics}, {"compute", &Hosts::compute}, {"mesh", &Hosts::mesh}};

std::vector<std::string_view> limit_keys() {
  std::vector<std::string_view> keys{kWorkgroupSizeKey, kMissingFormatsKey};
  for (const HostNumber& number : kHostNumbers) keys.push_back(number.key);
  return keys;
}

void read_host(const JsonValue& object, Host& host) {
  for (const HostNumber& number : kHostNumbers) {
    const auto given = object.find(number.key);
    if (!given) continue;
    host.*number.field = given->word(number.least, number.most);
    if (number.is_power_of_two && std::popcount(host.*number.field) > 1)
      given->reject("expected a power of two");
  }
  if (const auto size = object.find(kWorkgroupSizeKey)) {
    if (!size->is_array() || size->elements().size() != 3) size->reject("expected three numbers");
    host.max_workgroup_size = size->extent();
  }
  if (const auto formats = object.find(kMissingFormatsKey)) {
    host.missing_formats = {};
    for (const JsonValue& each : formats->elements()) {
      const u32 format = each.word(1, kFormatCount - 1);
      host.missing_formats[format / 64] |= u64{1} << format % 64;
    }
  }
  if (const auto features = object.find(kFeaturesKey)) {
    std::vector<std::string_view> names;
    for (const Feature feature : all_features()) names.push_back(feature_name(feature));
    host.features = {};
    for (const JsonValue& each : features->elements())
      host.features.add(all_features()[each.choice(names)]);
  }
}

Hosts read_hosts(const JsonValue& root) {
  std::vector<std::string_view> host_keys = limit_keys();
  host_keys.push_back(kFeaturesKey);
  std::vector<std::string_view> root_keys = host_keys;
  root_keys.insert(root_keys.end(), {"version", "device", "graphics", "compute", "mesh"});
  root.allow_keys(root_keys);
  if (const auto version = root.find("version"); version && version->number() != 1)
    version->reject("this relane reads version 1");
  Hosts hosts;
  for (const auto& [key, kind] : kHostKinds) {
    read_host(root, hosts.*kind);
    if (const auto own = root.find(key)) {
      own->allow_keys(host_keys);
      read_host(*own, hosts.*kind);
    }
  }
  return hosts;
}

nlohmann::ordered_json host_json(const Host& host) {
  nlohmann::ordered_json object;
  auto& features = object[kFeaturesKey] = nlohmann::ordered_json::array();
  for (const Feature feature : all_features()) {
    if (host.features.has(feature)) features.push_back(feature_name(feature));
  }
  for (const HostNumber& number : kHostNumbers) object[number.key] = host.*number.field;
  object[kWorkgroupSizeKey] = host.max_workgroup_size;
  auto& formats = object[kMissingFormatsKey] = nlohmann::ordered_json::array();
  for (u32 format = 0; format < kFormatCount; ++format) {
    if (test_bit(host.missing_formats[format / 64], format % 64)) formats.push_back(format);
  }
  return object;
}

}  // namespace

Hosts read_host_profile(const std::filesystem::path& path) {
  constexpr u64 kMostBytes = 1U << 20;
  const runner::ByteVector contents = runner::read_file(path, kMostBytes);
  auto hosts = runner::catching([&] {
    const std::optional<std::string> text = container::read_text(contents);
    if (!text) runner::refuse("a host profile is JSON text");
    const nlohmann::json root = runner::parse_json(*text);
    runner::JobFolder no_files({}, runner::JobPaths::Trusted);
    return read_hosts({root, no_files});
  });
  if (!hosts) hosts.error().message.insert(0, path.string() + ": ");
  return runner::must(std::move(hosts));
}

void set_host_limit(Host& host, std::string_view assignment) {
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) throw std::invalid_argument("expected NAME=VALUE");
  const std::string_view key = assignment.substr(0, equals);
  const std::string_view value = assignment.substr(equals + 1);
  const bool is_list = key == kWorkgroupSizeKey || key == kMissingFormatsKey;
  nlohmann::json root;
  // What does not parse is left as text, for the reader to take as hexadecimal or to refuse.
  const std::string text = is_list ? fmt::format("[{}]", value) : std::string(value);
  const auto parsed = nlohmann::json::parse(text, nullptr, false);
  root[key] = parsed.is_discarded() ? nlohmann::json(value) : parsed;
  const auto done = runner::catching([&] {
    runner::JobFolder no_files({}, runner::JobPaths::Trusted);
    const JsonValue object(root, no_files);
    object.allow_keys(limit_keys());
    read_host(object, host);
  });
  if (!done) throw std::invalid_argument(done.error().message);
}

std::string host_profile_text(const Hosts& hosts, const std::string& device_name) {
  nlohmann::ordered_json profile{{"version", 1}, {"device", device_name}};
  const nlohmann::ordered_json shared = host_json(hosts.graphics);
  profile.update(shared);
  for (const auto& [key, kind] : kHostKinds) {
    const nlohmann::ordered_json own = host_json(hosts.*kind);
    for (const auto& item : own.items()) {
      if (item.value() != shared[item.key()]) profile[key][item.key()] = item.value();
    }
  }
  return json_text(profile);
}

}  // namespace relane::cli
