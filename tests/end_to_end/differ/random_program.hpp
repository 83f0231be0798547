#pragma once

#include <string>
#include <vector>

#include "end_to_end/differ/grammar.hpp"
#include "isa/traits.hpp"
#include "support/bits.hpp"
#include "support/bytes.hpp"

namespace relane::test {

struct ProgramLine {
  std::string text;
  /// Numbers the statement that the line belongs to. Lines of 0 belong to every program.
  u32 statement = 0;
  /// About how many times it stands in the program once calls are inlined.
  u64 inlined = 1;
};

struct RandomProgram {
  std::vector<ProgramLine> lines;

  /// As a case file.
  std::string text() const;
};

/// Seeds take the targets in turn.
constexpr u32 kRandomTargets = 4;
isa::Dialect random_target(u32 seed);

/// The same seed gives the same program on every machine. Its labels are its own.
RandomProgram generate_program(const Grammar& grammar, u32 seed);

/// A program that may use the grammar's `large` alternatives, and is not meant to be run. Each
/// choice takes a byte of `choices`, or is the first once they run out. `seed` gives the target.
RandomProgram generate_large_program(const Grammar& grammar, u32 seed, Bytes choices);

}  // namespace relane::test
