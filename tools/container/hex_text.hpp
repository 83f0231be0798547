#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "relane/error.hpp"

namespace relane::container {

/// The file's text without any byte-order mark, or nothing if it is binary. UTF-16 becomes UTF-8.
std::optional<std::string> read_text(std::span<const std::byte> file);

/// Reads hexadecimal bytes or 32-bit words, as editors, debuggers and C arrays hold them.
Result<std::vector<std::byte>> parse_hex_text(std::string_view text);

}  // namespace relane::container
