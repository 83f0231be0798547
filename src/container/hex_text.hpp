#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "relane/error.hpp"

namespace relane::container {

/// Whether the file is text of any kind, as opposed to machine code.
bool is_text(std::span<const std::byte> file);

/// Reads hexadecimal bytes or 32-bit words, as editors, debuggers and C arrays hold them.
Result<std::vector<std::byte>> parse_hex_text(std::span<const std::byte> file);

}  // namespace relane::container
