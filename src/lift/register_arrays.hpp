// A register file as a private array, for a shader with many moves indexed by M0.
//
// Registers stay SSA values, and the array is a copy that is brought up to date before each indexed
// move and at the end of each block. An indexed write goes to the array alone, and leaves the
// registers that it may have hit stale: each is loaded when an instruction next names it.
#pragma once

#include <optional>
#include <vector>

#include "ir/private_array.hpp"
#include "isa/launch/register_files.hpp"
#include "lift/flow/flow_facts.hpp"
#include "lift/flow/flow_graph.hpp"

namespace relane::lift {

class Context;

/// Which registers have a copy in an array.
struct ArrayPlan {
  isa::RegisterFiles files;
  /// Those that an index may name, and those of them that it may write.
  isa::RegisterSet copied;
  isa::RegisterSet written_by_index;
};

/// None where choosing among registers takes few selects, which are faster on a GPU than memory.
std::optional<ArrayPlan> plan_register_arrays(const FlowGraph& graph, const isa::Launch& launch);

class RegisterArrays {
 public:
  /// Once the wave has been started.
  RegisterArrays(Context& context, const ArrayPlan& plan);

  /// The walk calls these around what it lifts.
  void begin_instruction(const isa::Instruction& instruction);
  void end_block();
  void begin_if() { other_arms_.push_back(stale_); }
  void begin_else() { std::swap(stale_, other_arms_.back()); }
  void end_if();
  /// Gives the facts less the registers that are stale at the header, which need no phi.
  LoopFacts begin_loop(LoopFacts facts);

  /// An indexed move calls these for itself. Registers are numbered as in an isa::RegisterSet.
  void will_read(u32 reg);
  void will_write(u32 reg);
  bool holds(const isa::Operand& operand) const;
  ir::Value read(const isa::Operand& operand, ir::Value distance, u32 dword);
  void write(const isa::Operand& operand, ir::Value distance, u32 dword, ir::Value value);

  /// For a cross-lane read, which sees inactive lanes too.
  ir::Value read_in_all_lanes(u32 reg);

 private:
  ir::PrivateArray array_of(u32 reg) const;
  ir::Value load(u32 reg, ir::Value lanes);
  void follow_exec();
  void flush();

  Context& context_;
  ir::Builder& b_;
  ArrayPlan plan_;
  /// Those whose value is only in the array.
  isa::RegisterSet stale_;
  std::vector<isa::RegisterSet> other_arms_;

  /// The EXEC that the next two speak of.
  ir::Value lanes_;
  /// Stale VGPRs that are right in those lanes.
  isa::RegisterSet loaded_;
  /// Those that the array has yet to get, and those of them that changed in other lanes too.
  isa::RegisterSet unsaved_;
  isa::RegisterSet unsaved_in_all_lanes_;
};

}  // namespace relane::lift
