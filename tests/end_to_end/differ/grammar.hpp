#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/bits.hpp"

namespace relane::test {

struct Alternative {
  u32 weight = 1;
  std::vector<std::string> flags;
  std::string text;

  bool has(std::string_view flag) const;
};

/// Each rule's alternatives, by its name. programs.grammar describes the notation.
using Grammar = std::map<std::string, std::vector<Alternative>, std::less<>>;

Grammar parse_grammar(std::string_view text);

}  // namespace relane::test
