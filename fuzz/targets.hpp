#pragma once

#include <span>
#include <string>
#include <string_view>

#include "relane/relane.hpp"
#include "support/bytes.hpp"

namespace relane::fuzz {

/// Refusing an input is always right. A crash, a hang or a `fault` never is.
struct Outcome {
  bool accepted = false;
  std::string fault;
};

Outcome refusal(const Error& error);
/// A module must pass spirv-val.
Outcome judge_module(const Result<Module>& module);

/// The targets that have files of their own.
Outcome fuzz_program(Bytes input);
Outcome fuzz_capture(Bytes bytes);
Outcome fuzz_spirv(Bytes input);

struct Target {
  std::string_view name;
  Outcome (*run)(Bytes input);
};

std::span<const Target> all_targets();
/// Null if there is none of that name.
const Target* find_target(std::string_view name);

}  // namespace relane::fuzz
