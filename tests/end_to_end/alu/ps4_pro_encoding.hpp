// No assembler knows the PS4 Pro's additions, so they are assembled for gfx1013 and re-encoded.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace relane::test {

/// The line that gfx1013 has in its place, with the same operands.
std::string gfx10_twin(std::string line);

/// For lines that write v0 or no VGPR: `.long` lines, in which `@` stands for that register's
/// number.
std::vector<std::string> encode_for_ps4_pro(std::span<const std::string> lines);

}  // namespace relane::test
