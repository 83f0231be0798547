// Finds the sequences that could be routines, and sorts them by their pattern.
#pragma once

#include <vector>

#include "ir/known_bits/alignment.hpp"
#include "ir/liveness.hpp"
#include "relane/relane.hpp"

namespace relane::passes {

/// Below this many instructions, a sequence is no longer than a call of it.
inline constexpr u32 kShortestSequence = 10;

bool is_shareable_access(const ir::Inst& inst);
/// Whether it may be part of a sequence of arithmetic.
bool is_shareable_arithmetic(const ir::Function& function, ir::Value value);

struct Sequence {
  /// In order. An access is the only member of its sequence.
  std::vector<ir::Value> members;
  /// What arithmetic takes from outside, in the order of first use. For an access, the operands
  /// after its predicate, but for a store's mask.
  std::vector<ir::Value> inputs;
  /// The arithmetic that is used outside.
  std::vector<ir::Value> outputs;
  u32 pattern = 0;
};

/// What sequences have in common that differ only in their inputs.
struct SequencePattern {
  /// The first that has it.
  u32 example = 0;
  u32 count = 0;
  /// How many instructions a call saves.
  u32 saving = 0;
  /// For each input, the constant that it is in all of them, if it is one.
  std::vector<ir::Value> constants;
};

struct Sequences {
  /// In the order of their last members.
  std::vector<Sequence> all;
  std::vector<SequencePattern> patterns;
};

Sequences find_sequences(const ir::Function& function, const ir::Liveness& live,
                         const ir::ValueMap<ir::Alignment>& alignments, const Host& host,
                         const Layout& layout);

}  // namespace relane::passes
