#include "container/printable.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace relane::container {

std::string printable_lines(std::string_view text) {
  const auto is_ascii = [](char letter) { return static_cast<unsigned char>(letter) < 0x80; };
  std::string shown;
  shown.reserve(text.size());
  for (auto at = text.begin(); at != text.end();) {
    if (is_ascii(*at)) {
      shown += (*at < ' ' && *at != '\n') || *at == '\x7f' ? '?' : *at;
      ++at;
      continue;
    }
    const auto end = std::find_if(at, text.end(), is_ascii);
    const std::string quoted = fmt::format("{:?}", std::string(at, end));
    shown.append(quoted, 1, quoted.size() - 2);
    at = end;
  }
  return shown;
}

std::string printable(std::string_view text) {
  std::string shown = printable_lines(text);
  std::ranges::replace(shown, '\n', '?');
  return shown;
}

}  // namespace relane::container
