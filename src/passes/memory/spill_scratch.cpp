#include "passes/memory/spill_scratch.hpp"

#include "ir/memory.hpp"
#include "ir/rewriter.hpp"

namespace relane::passes {

ir::Function spill_scratch(ir::Function function, const Host& host) {
  const ir::Header& header = function.header;
  if (header.stage != ir::HostStage::Compute || header.scratch_bytes <= host.private_memory_bytes) {
    return function;
  }
  const u32 stride = align_up(header.scratch_bytes, 16U);
  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  b.header().scratch_bytes = 0;
  b.header().spilled_scratch_bytes = stride * header.thread_count();
  return rewriter.run_past_arithmetic([&](ir::Value old, ir::Inst inst) {
    auto access = ir::Access::unpack(inst.imm);
    if (!has(inst.op, ir::kAccess) || access.space != ir::Space::Scratch) {
      return rewriter.keep(old, inst);
    }
    const ir::Value first = b.mul(ir::group_number(b), header.thread_count());
    const ir::Value thread = b.add(first, b.op(ir::Op::LocalIndex));
    inst.args[1] = b.add(b.mul(thread, stride), inst.args[1]);
    access.space = ir::Space::Storage;
    access.buffer = ir::kScratchSpillBuffer;
    inst.imm = access.pack();
    return b.make(inst);
  });
}

}  // namespace relane::passes
