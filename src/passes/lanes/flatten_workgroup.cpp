#include "passes/lanes/flatten_workgroup.hpp"

#include "ir/rewriter.hpp"

namespace relane::passes {

ir::Function flatten_workgroup(ir::Function function, const Host& host) {
  const std::array<u32, 3> size = function.header.workgroup_size;
  if (size[1] <= host.max_workgroup_size[1] && size[2] <= host.max_workgroup_size[2]) {
    return function;
  }
  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  b.header().workgroup_size = {function.header.thread_count(), 1, 1};
  const std::array<u32, 3> strides{1, size[0], size[0] * size[1]};
  return rewriter.run([&](ir::Value old, const ir::Inst& inst) {
    if (inst.op != ir::Op::LocalId) return rewriter.keep(old, inst);
    const ir::Value quotient =
        b.op(ir::Op::DivU, b.op(ir::Op::LocalIndex), b.constant(strides[inst.imm]));
    return b.op(ir::Op::RemU, quotient, b.constant(size[inst.imm]));
  });
}

}  // namespace relane::passes
