#pragma once

#include <span>
#include <string>
#include <string_view>

#include "support/bytes.hpp"

namespace relane::fuzz {

/// Refusing an input is always right. A crash, a hang or a `fault` never is.
struct Outcome {
  bool accepted = false;
  std::string fault;
};

struct Target {
  std::string_view name;
  Outcome (*run)(Bytes input);
};

std::span<const Target> all_targets();
/// Null if there is none of that name.
const Target* find_target(std::string_view name);

}  // namespace relane::fuzz
