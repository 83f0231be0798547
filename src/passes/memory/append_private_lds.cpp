#include "passes/memory/append_private_lds.hpp"

#include "ir/rewriter.hpp"
#include "passes/memory/checked_access.hpp"

namespace relane::passes {

ir::Function append_private_lds(const ir::Function& function) {
  const u32 guest_bytes = function.header.scratch_bytes;
  const u32 first = align_up(guest_bytes, 16U);
  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  b.header().scratch_bytes = first + function.header.private_lds_bytes;
  b.header().private_lds_bytes = 0;
  return rewriter.run_past_arithmetic([&](ir::Value old, ir::Inst inst) {
    auto access = ir::Access::unpack(inst.imm);
    if (!has(inst.op, ir::kAccess) || access.space != ir::Space::Scratch) {
      return rewriter.keep(old, inst);
    }
    if (access.buffer != ir::kPrivateLdsMark)
      return make_checked(b, inst, inst.args[1], guest_bytes);
    access.buffer = 0;
    inst.imm = access.pack();
    inst.args[1] = b.add(inst.args[1], first);
    return b.make(inst);
  });
}

}  // namespace relane::passes
