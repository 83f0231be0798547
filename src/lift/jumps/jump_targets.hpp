// Finds where each call and indirect jump goes, before anything is lifted.
//
// It follows code addresses through the guest's instructions until nothing changes, with a frame
// for each inlined call. A target that it proves costs nothing. Every other is only a candidate,
// which the shader compares with the real address.
#pragma once

#include <map>
#include <vector>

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
