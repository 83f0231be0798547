// A host profile is Hosts as JSON. docs/command-line.md has the format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "relane/host.hpp"

namespace relane::cli {

/// What the file leaves out is as in `Host{}`. Throws a Failure.
Hosts read_host_profile(const std::filesystem::path& path);

/// Takes "subgroup_size=64" or "max_workgroup_size=256,256,64". Throws std::invalid_argument.
void set_host_limit(Host& host, std::string_view assignment);

std::string host_profile_text(const Hosts& hosts, const std::string& device_name);

}  // namespace relane::cli
