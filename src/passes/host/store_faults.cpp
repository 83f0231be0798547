#include "passes/host/store_faults.hpp"

#include "ir/memory.hpp"
#include "ir/rewriter.hpp"
#include "relane/faults.hpp"

namespace relane::passes {

ir::Function store_faults(ir::Function function) {
  if (!function.uses(ir::Op::Fault)) return function;
  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  return rewriter.run_past_arithmetic([&](ir::Value old, const ir::Inst& inst) {
    if (inst.op != ir::Op::Fault) return rewriter.keep(old, inst);
    const ir::Access access{
        .space = ir::Space::Storage, .align_log2 = 2, .buffer = ir::kFaultsBuffer};
    const auto [predicate, low, high, unused] = inst.args;
    u32 at = inst.imm * static_cast<u32>(sizeof(Fault));
    const ir::Value record = b.constant(at);
    const ir::Value owner = ir::atomic(b, access, predicate, record, b.constant(inst.imm));
    const ir::Value is_first = b.bit_and(predicate, b.eq(owner, 0));
    for (const ir::Value field : {b.constant(b.offset()), low, high}) {
      at += 4;
      ir::store(b, access, is_first, b.constant(at), field);
    }
    return ir::Value{};
  });
}

}  // namespace relane::passes
