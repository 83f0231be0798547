#include "passes/narrow_barriers.hpp"

#include <algorithm>

#include "ir/access.hpp"

namespace relane::passes {
namespace {

bool writes_outside_the_group(const ir::Inst& inst) {
  if (!has(inst.op, ir::kEffect) || !has(inst.op, ir::kPredicated)) return false;
  if (inst.op != ir::Op::Store && inst.op != ir::Op::Atomic) return true;
  const ir::Space space = ir::Access::unpack(inst.imm).space;
  return space != ir::Space::Shared && space != ir::Space::Scratch;
}

}  // namespace

void narrow_barriers(ir::Function& function) {
  if (!function.uses(ir::Op::Barrier)) return;
  // Up to the first such write, or to the outermost loop that holds it.
  u32 end = 1;
  for (u32 id = 1, loop_end = 0; id < function.size(); ++id) {
    const ir::Inst& inst = function.code[id];
    if (writes_outside_the_group(inst)) break;
    if (inst.op == ir::Op::Loop) loop_end = std::max(loop_end, inst.imm);
    if (id >= loop_end) end = id + 1;
  }
  for (u32 id = 1; id < end; ++id) {
    if (function.code[id].op == ir::Op::Barrier) function.code[id].imm = ir::kOrdersSharedOnly;
  }
}

}  // namespace relane::passes
