#pragma once

#include <string>
#include <string_view>

namespace relane::container {

/// Text from a file, without anything that could break a line or steer a terminal. ASCII's control
/// characters become '?'. Unicode's, and bytes that are not UTF-8, become escapes such as "\x9b".
std::string printable(std::string_view text);

/// The same, except that line ends are kept.
std::string printable_lines(std::string_view text);

}  // namespace relane::container
