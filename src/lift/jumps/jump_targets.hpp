// Finds where each call and indirect jump goes, before anything is lifted.
//
// Requires: only the code and its launch state. Code in guest memory needs the user data too.
// Guarantees: a jump that is marked `proved` always goes to its one target. Any other's targets are
// only candidates: the shader compares the real address with each, and reports a fault if none
// matches. So a wrong guess here can cause a fault or a refusal, but no silent jump elsewhere.
//
// It is an abstract interpretation. Each register holds a Term (terms.hpp), which is a small
// expression over code addresses, numbers and table indices. States are joined where paths meet,
// until nothing changes. Calls are inlined, so each has a frame with states of its own. An address
// that goes where terms can't follow has "escaped", and is a candidate for any jump whose own
// address is unknown. target_lister.hpp turns a term into candidates.
#pragma once

#include <map>

#include "isa/launch/launch.hpp"
#include "lift/flow/code_map.hpp"

namespace relane::lift {

inline constexpr u32 kMaxInstructions = 1U << 18;
inline constexpr u32 kMaxCallDepth = 32;

/// An instruction in one inlined copy of its function. The shader's own frame is 0.
struct CodePlace {
  u32 frame = 0;
  u32 offset = 0;

  auto operator<=>(const CodePlace&) const = default;
};

struct JumpTargets {
  /// The frame of each, by its offset.
  std::map<u32, u32> frames;
  /// There is one, and the jump is sure to go there.
  bool proved = false;
};

/// For each call and indirect jump that can be reached.
using Jumps = std::map<CodePlace, JumpTargets>;

Result<Jumps> find_jump_targets(CodeMap& code, const Shader& shader, const isa::Launch& launch);

Error too_many_instructions();

}  // namespace relane::lift
