// The groups that we emit: only those that Mesa's PCO emits, since a simulator accepts wirings that
// hardware may not.
#pragma once

#include "relane/error.hpp"
#include "usc/isa.hpp"

namespace relane::usc {

/// A group's wiring. Each leaves one operation open, and its comment says what goes in each source.
enum class Shape : u8 {
  Arithmetic,        ///< s0, s1, s2
  MultiplyWide,      ///< s0 * s1 + {s2, s3}, low word first
  CopyPair,          ///< s0 and s3
  CopySpecial,       ///< s1
  Pack,              ///< s2
  Compare,           ///< All ones if s0 and s3 pass the test, else zero
  Choose,            ///< s0 if s1 passes the test, else s3
  Extreme,           ///< s0 if s0 and s3 pass the test, else s3
  TestZero,          ///< Sets the predicate if s0 is zero
  RefreshPredicate,  ///< Sets the predicate to itself
  Export,            ///< s0
  BackEnd,           ///< As the operation says
  Immediate,
  Count,    ///< s2, into the second result
  Logic,    ///< s2 and s3
  Shift,    ///< s1 by s4
  Extract,  ///< s0 bits of s2, from bit s1 and s4
  Insert,   ///< s0 bits of s2 into s3, at bit s1
  Control,
  // Atomics on shared memory. The first two put its old value in w0 and its new in w1; the others,
  // and Logic when it is one, do the reverse.
  AtomicAdd,       ///< s0 and s3 are the memory, s2 the value
  AtomicExchange,  ///< s0 into s3
  AtomicExtreme,   ///< s0 into s3, if they pass the test
  AtomicCompare,   ///< s1 into s3, if that equals s0
};

struct Sources {
  std::optional<Register> s0, s1, s2, s3, s4;
};

/// `operation` goes in the shape's open place, on top of the fields that the shape sets there.
Group make_group(Shape shape, const Operation& operation, const Sources& sources,
                 std::optional<Register> first_result = std::nullopt,
                 std::optional<Register> second_result = std::nullopt);

Group copy_group(Register target, Register source);
/// Stores the `count` words that follow the two of the address.
Group store_group(Register address, u32 count);
/// A plain copy of one register, whatever its bank.
bool is_copy(const Group& group);

/// Whether the source at `position` can read `reg`.
bool reaches(u32 position, Register reg);

/// Fails unless the group has one of the shapes, and operands that its source positions reach.
Result<void> validate(const Group& group);

}  // namespace relane::usc
