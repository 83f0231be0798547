// Guest code to IR in its wave form: control flow is the whole wave's, exactly as the hardware has
// it, and EXEC appears as predicates and selects.
//
// It finds the targets of jumps (jumps/jump_targets.hpp) and the basic blocks
// (flow/flow_graph.hpp), nests the blocks (flow/structurize.hpp), and then builds SSA in one walk
// (flow/walk.hpp).
#pragma once

#include <memory>
#include <vector>

#include "analysis/truth.hpp"
#include "ir/function.hpp"
#include "isa/launch/launch.hpp"
#include "lift/flow/code_map.hpp"
#include "lift/placement.hpp"
#include "lift/probe.hpp"

namespace relane::lift {

struct LiftOptions {
  /// For code that is called through user data.
  const GuestMemory* memory = nullptr;
  /// For barriers that waves may reach in different places, or not at all.
  bool gather_barriers = false;
  const inspect::Probe* probe = nullptr;
  Placement placement;
};

struct Lifted {
  ir::Function function;
  /// The part of the shader's own bytes that holds its instructions.
  u32 code_begin = 0;
  u32 code_end = 0;
  std::vector<CalledCode> called;
  /// What the lifter found out about its masks. Call `follow` with the moved function before use.
  std::unique_ptr<analysis::Truth> truth;
  /// Loops nested so deep that some became trips of the one around them.
  bool merged_loops = false;
};

Result<Lifted> lift(const Shader& shader, const isa::Launch& launch,
                    const LiftOptions& options = {});

}  // namespace relane::lift
