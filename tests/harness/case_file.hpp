#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/launch/launch.hpp"
#include "isa/traits.hpp"
#include "relane/relane.hpp"

// A case is assembly whose comments say how to run it and what it leaves in registers and memory.
// docs/differential-tests.md lists the directives.
namespace relane::test {

struct Observation {
  /// A 32-bit register, as the assembler spells it.
  std::string name;
  /// Empty if the interpreter's answer is the only one.
  std::string expected;
};

struct Case {
  std::string text;
  std::vector<isa::Dialect> targets;
  /// One wave, if left out.
  std::optional<std::array<u32, 3>> threads;
  u32 groups = 1;
  u32 lds_bytes = 0;
  u32 scratch_bytes = 0;
  /// As RSRC1 declares them, or zero if it does not.
  u32 vgprs = 0;
  isa::Mode mode;
  FloatPolicy policy = FloatPolicy::Default;
  std::vector<Feature> without;
  bool compact = false;

  /// The dwords of the data buffer before and after, as expressions of their index.
  std::string data = "0";
  std::string expected_data;
  std::vector<Observation> observations;
  std::optional<Lowering> lowering;
  /// Part of the error with which the compiler must refuse it.
  std::string refusal;

  std::array<u32, 3> workgroup_size(isa::Dialect target) const {
    return threads.value_or(std::array<u32, 3>{target.wave_size, 1, 1});
  }
};

Result<Case> parse_case(std::string text);

/// The case between code that numbers the threads and code that stores what is observed.
std::string case_source(const Case& test, isa::Dialect target);

/// As `targets` spells it: "gfx1030/32".
std::string target_name(isa::Dialect target);

/// The pieces between separators, less empty ones and surrounding spaces.
std::vector<std::string_view> split(std::string_view text, char separator);

}  // namespace relane::test
