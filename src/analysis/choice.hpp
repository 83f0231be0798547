// Selects and phis, seen alike.
#pragma once

#include "ir/function.hpp"

namespace relane::analysis {

struct Choice {
  ir::Value condition;
  ir::Value if_true;
  ir::Value if_false;
};

inline bool is_choice(const ir::Inst& inst) {
  return inst.op == ir::Op::Select || inst.op == ir::Op::Phi;
}

inline Choice sides_of(const ir::Function& function, ir::Value choice) {
  const ir::Inst& inst = function[choice];
  if (inst.op == ir::Op::Select) return {inst.args[0], inst.args[1], inst.args[2]};
  return {function[ir::Value{inst.imm}].args[0], inst.args[0], inst.args[1]};
}

/// Calls `visit` with each `op` that follows `marker` at once: its Phis, LoopPhis or Exits.
template <typename Visit>
void for_each_result(const ir::Function& function, ir::Value marker, ir::Op op, Visit visit) {
  for (ir::Value value{marker.id + 1}; value.id < function.size(); ++value.id) {
    const ir::Op found = function[value].op;
    if (found != op && !ir::is_constant(found)) break;
    if (found == op) visit(value);
  }
}

}  // namespace relane::analysis
