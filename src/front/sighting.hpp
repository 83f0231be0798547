// What one thread remembers of the programs that it has drawn with.
#pragma once

#include <unordered_map>

#include "front/known_programs.hpp"

namespace relane::front {

/// One thread's state for one program, wherever its code lies.
struct LocalProgram {
  KnownProgram* known = nullptr;
  const Program* program = nullptr;
  std::vector<Resolution> resolutions;
  std::vector<RegisterValue> constants;
  Variant* last = nullptr;
  /// By a hash of their keys.
  std::unordered_multimap<u64, Variant*> variants;
};

/// Some bits of one bank's register.
struct Condition {
  u32 index = 0;
  u32 mask = 0;
  u32 value = 0;
};

/// What must hold for a draw with given code addresses to run one program.
struct Sighting {
  std::array<size_t, 3> bank_sizes{};
  std::array<std::vector<Condition>, 3> conditions;
  std::vector<StageSlot> slots;
  u32 indirect = 0;
  std::vector<FoundCode> code;
  /// Of each part's code, when it was last compared.
  std::array<u64, StageSlots::kMost> versions{};
  const GuestMemory* versions_of = nullptr;
  LocalProgram* local = nullptr;
  std::optional<Error> failure;
};

}  // namespace relane::front
