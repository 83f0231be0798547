#include "end_to_end/differ/grammar.hpp"

#include <algorithm>

#include "harness/case_file.hpp"

namespace relane::test {

bool Alternative::has(std::string_view flag) const {
  return std::find(flags.begin(), flags.end(), flag) != flags.end();
}

Grammar parse_grammar(std::string_view text) {
  Grammar grammar;
  Alternative* open = nullptr;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with('=')) {
      const std::size_t colon = std::min(line.find(':'), line.size());
      const auto words = split(line.substr(0, colon), ' ');
      open = &grammar[std::string(words.at(1))].emplace_back();
      open->weight = std::stoul(std::string(words.at(2)));
      open->flags.assign(words.begin() + 3, words.end());
      open->text = line.substr(std::min(colon + 2, line.size()));
    } else if (!line.starts_with('#') && open != nullptr) {
      open->text.append(open->text.empty() ? "" : "\n").append(line);
    }
  }
  return grammar;
}

}  // namespace relane::test
