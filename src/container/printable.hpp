#pragma once

#include <string>
#include <string_view>

namespace relane::container {

/// A name from a file, with '?' for whatever could break a line or steer a terminal.
inline std::string printable(std::string_view name) {
  std::string text(name);
  for (char& c : text) {
    if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') c = '?';
  }
  return text;
}

}  // namespace relane::container
