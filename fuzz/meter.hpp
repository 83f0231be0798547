#pragma once

#include <string>

#include "support/bits.hpp"

namespace relane::fuzz {

struct Cost {
  /// Loads from memory, which no loop does without.
  u64 work = 0;
  u64 heap_bytes = 0;
};

/// What this thread has spent since the meter was made. Unlike time, that is the same in every run.
/// The libFuzzer program feeds it; in any other it reads zero.
class Meter {
 public:
  Meter();

  Cost read() const;
  /// Says how it exceeds `fixed` plus `each` for each of `bytes`, or is empty.
  std::string excess(Cost fixed, Cost each, u64 bytes) const;

  static constinit inline thread_local u64 loads = 0;
  /// Negative for a release.
  static void allocate(i64 bytes);

 private:
  u64 first_load_;
};

}  // namespace relane::fuzz
